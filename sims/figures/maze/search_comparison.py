"""Two complete searches of one grid."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sims.arrays import U8Matrix
from sims.search import BREADTH_FIRST, DEPTH_FIRST, DIJKSTRA, GREEDY, Frontier, Search, a_star, search
from sims.search.grid import build_grid_graph, cell_to_node
from sims.search.heuristics import EUCLIDEAN, MANHATTAN, OCTILE
from sims.toolkit.grid_brush import Cell

from .map_presets import FOREST
from .settings import ALGORITHMS, MazeSettings

HEURISTICS = {"manhattan": MANHATTAN, "euclidean": EUCLIDEAN, "octile": OCTILE}
ALGORITHM_LABELS = {value: name for name, value in ALGORITHMS.items()}
#: In increasing order of their typical number of expansions.
ALGORITHMS_BY_EXPANSIONS = ("greedy", "astar", "depth", "breadth", "dijkstra")
#: The prefix of each run's layers, readouts and tables.
RUN_PREFIXES = ("", "rival_")


class SearchRun(NamedTuple):
    algorithm: str
    result: Search
    #: Why the path may not be optimal. It is empty if optimality is guaranteed.
    suboptimality_reason: str
    #: Whether the search was stopped at the start node, until a drag ends.
    is_deferred: bool

    @property
    def name(self) -> str:
        return ALGORITHM_LABELS[self.algorithm]


class SearchComparison:
    """If `is_preview`, the slower search is deferred, and the other's path is not compared with the optimum."""

    def __init__(self, settings: MazeSettings, ground: U8Matrix, start: Cell, goal: Cell, is_preview: bool) -> None:
        self.ground, self.start, self.goal, self.is_preview = ground, start, goal, is_preview
        self.heuristic, self.weight = HEURISTICS[settings.heuristic], float(settings.weight)
        self.diagonal = settings.neighbours == 8
        self.has_varied_costs = settings.forest_cost > 1 and bool((ground == FOREST).any())
        self.graph = build_grid_graph(np.array([1, settings.forest_cost, 0], np.uint8).take(ground), self.diagonal)
        algorithms = settings.algorithm, settings.rival
        slower_index = int(
            ALGORITHMS_BY_EXPANSIONS.index(settings.rival) >= ALGORITHMS_BY_EXPANSIONS.index(settings.algorithm)
        )
        self.runs = [
            self._run_algorithm(algorithm, is_preview and index == slower_index)
            for index, algorithm in enumerate(algorithms)
        ]
        self.step_count = max(len(run.result) for run in self.runs)

    @cached_property
    def optimal_cost(self) -> float:
        """The cost of the shortest path."""
        optimal_results = [run.result for run in self.runs if not run.suboptimality_reason]
        return (
            optimal_results[0] if optimal_results else self._run_search(a_star(OCTILE if self.diagonal else MANHATTAN))
        ).cost

    def _run_algorithm(self, algorithm: str, is_deferred: bool) -> SearchRun:
        frontier = {
            "breadth": BREADTH_FIRST,
            "depth": DEPTH_FIRST,
            "dijkstra": DIJKSTRA,
            "greedy": GREEDY._replace(heuristic=self.heuristic),
            "astar": a_star(self.heuristic, self.weight),
        }[algorithm]
        return SearchRun(
            algorithm,
            self._run_search(frontier, 0.0 if is_deferred else math.inf),
            self._get_suboptimality_reason(algorithm),
            is_deferred,
        )

    def _run_search(self, frontier: Frontier, limit: float = math.inf) -> Search:
        return search(
            self.graph, cell_to_node(self.graph, self.start), cell_to_node(self.graph, self.goal), frontier, limit
        )

    def _get_suboptimality_reason(self, algorithm: str) -> str:
        if algorithm == "astar":
            # Manhattan distance counts a diagonal move as 2.
            is_inadmissible = self.diagonal and self.heuristic == MANHATTAN
            excess = self.weight * (math.sqrt(2) if is_inadmissible else 1) - 1
            cause = (
                "Manhattan distance overestimates diagonals" if is_inadmissible else "a weight above 1 overestimates"
            )
            return f"{cause}, so it may cost up to {math.ceil(round(100 * excess, 6))}% more" if excess > 0 else ""
        if algorithm == "breadth":
            return "it counts moves, and some cost more than others" if self.diagonal or self.has_varied_costs else ""
        reasons = {"greedy": "it ignores the cost so far", "depth": "it takes the first way that it finds"}
        return reasons.get(algorithm, "")

    def find_entry(self, run: SearchRun, cell: Cell, step_count: int) -> int | None:
        """Return the newest entry for `cell` after `step_count` expansions, or None if it has not been reached."""
        entries = np.flatnonzero(
            run.result.nodes[: run.result.get_entry_count(step_count)] == cell_to_node(self.graph, cell)
        )
        return int(entries[-1]) if len(entries) else None
