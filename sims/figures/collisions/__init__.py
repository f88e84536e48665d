"""Hard discs in a box, and three ways to find the ones that touch. A small disc's mass is 1."""

from .model import Collisions

__all__ = ["Collisions"]
