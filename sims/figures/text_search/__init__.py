"""A search engine that shows its crawl, its inverted index and the arithmetic of its ranks."""

from .model import TextSearch

__all__ = ["TextSearch"]
