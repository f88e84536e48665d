"""A small GPT that trains in the page, on Pig Latin or on the reader's text."""

from .model import TransformerLab

__all__ = ["TransformerLab"]
