"""A polynomial fitted to points that the reader drags."""

from .model import Regression

__all__ = ["Regression"]
