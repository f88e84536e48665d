"""The river crossing, played by the reader or by a search."""

from .model import River

__all__ = ["River"]
