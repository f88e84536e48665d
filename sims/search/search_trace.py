"""Runs a search and records its trace, so that the state after any expansion can be shown."""

import itertools
import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from sims.arrays import F64Matrix, I32Matrix, I32Vector
from sims.kernels import kernel

from .frontier import DEPTH_FIRST, Frontier
from .graph import Graph
from .graph_search import COST, ENTRY_COUNT, EXPANDED, FRONTIER_SIZE, LOG_FULL, NODE, PARENT, allocate_log, expand_nodes


class Search:
    """A finished search. An *entry* is one path to a node."""

    def __init__(self, log: I32Matrix, float_log: F64Matrix, expansion_count: int, goal: int | None) -> None:
        #: For each expansion: its entry, and the number of entries and of frontier nodes afterwards.
        self.expanded_entries, self.entry_counts, self.frontier_sizes = (
            log[EXPANDED, :expansion_count],
            log[ENTRY_COUNT, :expansion_count],
            log[FRONTIER_SIZE, :expansion_count],
        )
        #: For each entry: its node, its parent entry (-1 for the start), and its path cost.
        self.nodes, self.parents = log[NODE, : self.entry_counts[-1]], log[PARENT, : self.entry_counts[-1]]
        self.costs = float_log[COST, : self.entry_counts[-1]]
        self.found_goal = bool(self.nodes[self.expanded_entries[-1]] == goal)

    def __len__(self) -> int:
        """The number of expansions. If the goal was found, it is the last."""
        return len(self.expanded_entries)

    @cached_property
    def order(self) -> I32Vector:
        """The nodes in order of expansion. A node can repeat only under a `limit`."""
        return self.nodes[self.expanded_entries]

    @cached_property
    def path(self) -> I32Vector:
        """The nodes from the start to the goal. It is empty if the goal was not found."""
        return self.get_path_to(self.expanded_entries[-1]) if self.found_goal else self.nodes[:0]

    @property
    def cost(self) -> float:
        """The cost of the path, or infinity."""
        return float(self.costs[self.expanded_entries[-1]]) if self.found_goal else math.inf

    def get_path_to(self, entry: int) -> I32Vector:
        """Return the nodes from the start to `entry`."""
        path = np.empty(len(self.nodes[: entry + 1]), np.int32)
        return path[: _follow_parents(self.nodes, self.parents, len(path) - 1, path)][::-1].copy()

    def get_entry_count(self, expansion_count: int) -> int:
        """Return the number of entries after `expansion_count` expansions. They are numbered in creation order."""
        return int(self.entry_counts[min(expansion_count, len(self)) - 1]) if expansion_count else 1

    def get_frontier(self, expansion_count: int) -> I32Vector:
        """Return the entries in the frontier after `expansion_count` expansions, oldest first."""
        entry_count = self.get_entry_count(expansion_count)
        newest_entries = np.full(self.nodes.max() + 1, -1, np.int32)
        np.maximum.at(newest_entries, self.nodes[:entry_count], np.arange(entry_count, dtype=np.int32))
        is_in_frontier = newest_entries[self.nodes[:entry_count]] == np.arange(entry_count)
        is_in_frontier[self.expanded_entries[:expansion_count]] = False
        return np.flatnonzero(is_in_frontier).astype(np.int32)


@kernel(boundscheck=False)
def _follow_parents(nodes: I32Vector, parents: I32Vector, entry: int, path: I32Vector) -> int:
    """Fill `path` with the nodes from `entry` back to the start, and return their count."""
    count = 0
    while entry >= 0:
        path[count] = nodes[entry]
        entry, count = parents[entry], count + 1
    return count


def search(graph: Graph, start: int, goal: int | None, frontier: Frontier, limit: float = math.inf) -> Search:
    """Search from `start` to `goal`, or exhaustively if that is None, along paths that cost at most `limit`."""
    if not isinstance(frontier, Frontier):
        raise ValueError(f"frontier must be BREADTH_FIRST, DEPTH_FIRST, DIJKSTRA, GREEDY or a_star(); got {frontier!r}")
    node_count = len(graph.move_sets)
    if not 0 <= start < node_count or not (goal is None or 0 <= goal < node_count):
        raise ValueError(f"start and goal must be nodes, from 0 to {node_count - 1}; got {start} and {goal}")
    reached, capacity = np.empty(node_count, np.int32), 2 * node_count + 8
    while True:
        log, float_log = allocate_log(capacity)
        expansion_count = expand_nodes(
            *graph, *frontier, start, -1 if goal is None else goal, limit, 0, reached, log, float_log
        )
        if expansion_count != LOG_FULL:
            return Search(log, float_log, expansion_count, goal)
        capacity *= 2


def deepening(graph: Graph, start: int, goal: int | None) -> Iterator[Search]:
    """Yield depth-first searches to depths 0, 1, 2 and so on (Korf 1985), for a graph whose moves all cost 1.

    The last one either finds `goal` or reaches no new node.
    """
    reached_count = 0
    for depth in itertools.count():
        result = search(graph, start, goal, DEPTH_FIRST, float(depth))
        yield result
        reached_count, previous_count = len(set(result.order.tolist())), reached_count
        if result.found_goal or reached_count == previous_count:
            return
