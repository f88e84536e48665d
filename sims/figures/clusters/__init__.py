"""k-means, one phase at a time."""

from .model import Clusters

__all__ = ["Clusters"]
