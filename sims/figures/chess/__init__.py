"""A game of chess against an engine that shows its search."""

from .model import Chess

__all__ = ["Chess"]
