"""Two cameras photograph an island, and its shape is recovered from their matching points."""

from .model import Reconstruction

__all__ = ["Reconstruction"]
