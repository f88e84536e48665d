"""A 2 × 2 matrix to drag or type, shown under six topics."""

from .model import LinearMap

__all__ = ["LinearMap"]
