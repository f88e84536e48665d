"""Breadth-first search over the links between pages: degrees of separation, and the order of a crawl."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sims.search import BREADTH_FIRST, Graph, search

#: The distance to a page that no path reaches.
UNREACHABLE = -1


class Crawl(NamedTuple):
    #: The pages in the order in which they are fetched.
    order: list[int]
    #: For each page that a link led to, the page that has that link.
    parents: dict[int, int]
    #: After n fetches, the queue is `order[n : discovered_counts[n]]`.
    discovered_counts: list[int]

    def get_queue(self, fetch_count: int) -> list[int]:
        return self.order[fetch_count : self.discovered_counts[fetch_count]]


class LinkGraph:
    """A directed graph in which page n links to each of `links[n]`."""

    def __init__(self, links: Sequence[Sequence[int]]) -> None:
        self.links = links
        self._graph = Graph.from_neighbours(links)
        #: The fewest links from the row's page to the column's, or UNREACHABLE.
        self.distances = np.full((len(links), len(links)), UNREACHABLE, np.int32)
        for start in range(len(links)):
            result = search(self._graph, start, None, BREADTH_FIRST)
            self.distances[start, result.nodes] = result.costs

    def find_path(self, start: int, target: int) -> list[int]:
        """Return the pages on a shortest path from `start` to `target`, or none if there is no path."""
        return list(search(self._graph, start, target, BREADTH_FIRST).path.tolist())

    def crawl(self, start: int, fetch_unlinked: bool = False) -> Crawl:
        """Crawl from `start`. With `fetch_unlinked`, an empty queue is seeded with the first page not yet fetched."""
        crawl, visited = Crawl([], {}, []), set[int]()
        for seed in [start, *range(len(self.links) * fetch_unlinked)]:
            if seed in visited:
                continue
            # Every link from a visited page leads to another, so omitting them leaves the rest in breadth-first order.
            result = search(self._graph, seed, None, BREADTH_FIRST)
            nodes, parents = result.nodes.tolist(), result.parents.tolist()
            entries = [entry for entry, page in enumerate(nodes) if page not in visited]
            crawl.parents.update({nodes[entry]: nodes[parents[entry]] for entry in entries[1:]})
            counts_before_fetch = [result.get_entry_count(entry) for entry in entries]
            crawl.discovered_counts.extend((len(visited) + np.searchsorted(entries, counts_before_fetch)).tolist())
            crawl.order.extend(nodes[entry] for entry in entries)
            visited.update(nodes)
        crawl.discovered_counts.append(len(visited))
        return crawl
