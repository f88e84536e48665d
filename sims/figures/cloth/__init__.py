"""A sheet of fabric, by extended position-based dynamics."""

from .model import Cloth

__all__ = ["Cloth"]
