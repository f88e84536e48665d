"""Compares two searches on a grid that the reader paints."""

from .model import Maze

__all__ = ["Maze"]
