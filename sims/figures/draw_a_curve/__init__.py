"""A neural network that learns the curve that a reader draws."""

from .model import DrawACurve

__all__ = ["DrawACurve"]
