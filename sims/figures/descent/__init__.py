"""Gradient descent: optimizers that run side by side on a loss of two variables."""

from .model import Descent

__all__ = ["Descent"]
