"""Edges, lines and corners in a picture."""

from .model import Edges

__all__ = ["Edges"]
