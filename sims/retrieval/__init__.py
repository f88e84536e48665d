"""A search engine's parts: linked pages, a breadth-first crawl, an inverted index, Boolean queries and TF-IDF."""

from .crawling import Crawl, LinkGraph
from .index import InvertedIndex
from .pages import Page, parse_pages
from .query import Query, parse_query
from .ranking import Ranking, TfIdf

__all__ = ["Crawl", "InvertedIndex", "LinkGraph", "Page", "Query", "Ranking", "TfIdf", "parse_pages", "parse_query"]
