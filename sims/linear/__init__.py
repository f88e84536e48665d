"""Linear maps of the plane."""

from .algebra import determinant, eigen, principal_axes, solve, svd

__all__ = ["determinant", "eigen", "principal_axes", "solve", "svd"]
