"""Position-based dynamics in two dimensions: particles, and constraints on their positions."""

from .model import Particles

__all__ = ["Particles"]
