"""A spam filter that shows the contribution of each word to its verdict."""

from .model import Spam

__all__ = ["Spam"]
