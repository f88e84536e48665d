"""Word vectors that train by skip-gram, on a t-SNE map."""

from .model import Embeddings

__all__ = ["Embeddings"]
