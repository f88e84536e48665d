"""Text normalisation: decoding a sentence, training on a text, and finding its authors' spelling styles."""

from .model import Normalize

__all__ = ["Normalize"]
