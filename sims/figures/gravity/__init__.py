"""An N-body sandbox in the plane. Units are such that G = 1, and a point is the complex number x + iy."""

from .model import Gravity

__all__ = ["Gravity"]
