"""Joins the crawler, the index and the ranking. The index numbers its documents in the order of the crawl."""

from collections import Counter

from sims.retrieval import Crawl, InvertedIndex, LinkGraph, parse_pages
from sims.text import split_words

from .settings import MAX_CHARACTERS, MAX_PAGES


class Collection:
    """The pages of one text, with all that does not depend on where a crawl starts."""

    def __init__(self, source: str) -> None:
        if len(source) > MAX_CHARACTERS:
            raise ValueError(f"the documents may have at most {MAX_CHARACTERS:,} characters; got {len(source):,}")
        self.pages, self.preamble = parse_pages(source, MAX_PAGES)
        self.titles = [page.title for page in self.pages]
        self.term_counts = [Counter(split_words(page.text)) for page in self.pages]
        self.graph = LinkGraph([page.links for page in self.pages])


class Engine:
    """A finished crawl from the page `start`, and the index of what it fetched."""

    def __init__(self, collection: Collection, start: int, fetch_unlinked: bool) -> None:
        self.collection, self.start = collection, start
        self.crawl = collection.graph.crawl(start, fetch_unlinked) if collection.pages else Crawl([], {}, [0])
        self.index = InvertedIndex([collection.term_counts[page] for page in self.crawl.order])
        #: The title of each document of the index.
        self.document_titles = [collection.titles[page] for page in self.crawl.order]
        #: The degrees of separation from `start` to each page.
        self.depths: list[int] = collection.graph.distances[start].tolist() if collection.pages else []

    def get_path(self, target: int) -> list[int]:
        """Return the pages by which the crawl reaches `target` from `start`, or none if it does not."""
        path = [target] * (self.depths[target] >= 0)
        while path and path[-1] != self.start:
            path.append(self.crawl.parents[path[-1]])
        return path[::-1]
