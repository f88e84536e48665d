"""The trace of one search of the puzzle. A visit is one node expansion."""

from bisect import bisect_left
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from sims.river.puzzle import Puzzle
from sims.search import BREADTH_FIRST, DEPTH_FIRST, Search, deepening, search

FRONTIERS = {"breadth_first": BREADTH_FIRST, "depth_first": DEPTH_FIRST}


class SearchSnapshot(NamedTuple):
    """The state of a search just after a visit."""

    #: The nodes from the start to the one just visited.
    path: list[int]
    visited: set[int]
    frontier: set[int]
    #: The edges by which the visited nodes were reached.
    tree: list[tuple[int, int]]
    #: For iterative deepening, this equals the depth limit.
    iteration: int


class SearchTrace:
    """Iterative deepening has one iteration for each depth limit. The other algorithms have one in total."""

    def __init__(self, puzzle: Puzzle, algorithm: str) -> None:
        graph, start, goal = puzzle.graph, puzzle.start, puzzle.goal
        if algorithm in FRONTIERS:
            self.iterations = [search(graph, start, goal, FRONTIERS[algorithm])]
        else:
            self.iterations = list(deepening(graph, start, goal))
        self.iteration_ends = list(accumulate(map(len, self.iterations)))
        self.visit_count = self.iteration_ends[-1]
        #: The solution's nodes. It is empty if there is no solution.
        self.path: list[int] = self.iterations[-1].path.tolist()
        #: After each visit: the number of states in the frontier, and in memory, which includes the visited.
        self.frontier_sizes = np.concatenate([result.frontier_sizes for result in self.iterations])
        self.memory_sizes = np.concatenate([*map(_count_reached_states, self.iterations)])
        # Before the first visit, only the start is in memory.
        self._memory_columns = {
            "visits": np.arange(len(self.memory_sizes) + 1),
            "held": np.append(1, self.memory_sizes),
            "waiting": np.append(1, self.frontier_sizes),
        }

    def build_memory_layer(self, visit_count: int) -> dict[str, np.ndarray]:
        """Return the chart's columns up to `visit_count`."""
        return {name: values[: visit_count + 1] for name, values in self._memory_columns.items()}

    def get_snapshot(self, visit_count: int) -> SearchSnapshot:
        iteration = bisect_left(self.iteration_ends, visit_count)
        result = self.iterations[iteration]
        expansion_count = visit_count - self.iteration_ends[iteration] + len(result)
        entries = result.expanded_entries[:expansion_count]
        parents = result.nodes[result.parents[entries[1:]]].tolist()
        return SearchSnapshot(
            result.get_path_to(entries[-1] if expansion_count else 0).tolist(),
            set(result.nodes[entries].tolist()),
            set(result.nodes[result.get_frontier(expansion_count)].tolist()),
            list(zip(parents, result.nodes[entries[1:]].tolist(), strict=True)),
            iteration,
        )


def _count_reached_states(result: Search) -> np.ndarray:
    """Return the number of distinct nodes reached after each expansion."""
    first_entries = np.sort(np.unique(result.nodes, return_index=True)[1])
    return first_entries.searchsorted(result.entry_counts)
