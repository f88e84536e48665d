"""The figure's problems: a constraint graph with a shape to draw for each variable."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sims.sudoku import ConstraintGraph, get_sudoku_graph

from .maps import RegionMap, build_australia, contains_point, generate_island
from .settings import SudokuSettings

#: Made by removing clues from random solved grids. The last three are edits of "medium", or empty.
PUZZLES = {
    "easy": ".67.31.9...9..43...2.98...759......12.8...4.66......293...67.8...58..2...8.34.17.",
    "medium": "1.......734....1...7..5.349.5..3......19.28......6..7.236.4..9...4....689.......4",
    "hard": "...9.2.7..5...8...21..7.5....2......7..513..9......1....8.9..56...8...4..3.4.5...",
    "several": "1.......734........7..5.349.5..3......19.28......6..7.236.4..9...4....689.......4",
    "impossible": "1.......7345...1...7..5.349.5..3......19.28......6..7.236.4..9...4....689.......4",
    "own": "." * 81,
}


class Problem(NamedTuple):
    #: Identifies the problem in the reader's saved edits.
    key: str
    graph: ConstraintGraph
    #: The clues before any edit, with one character for each variable.
    default_clues: str
    names: list[str]
    #: x + iy for each variable, from 0 to 9 on each axis, from the top left.
    centers: np.ndarray
    #: The regions of a map. A Sudoku has none.
    outlines: list[list[complex]]

    @property
    def is_map(self) -> bool:
        return bool(self.outlines)

    def find_variable(self, point: complex) -> int | None:
        """Return the cell or region that contains `point`, if any."""
        if not (0 <= point.real < 9 and 0 <= point.imag < 9):
            return None
        if not self.is_map:
            return 9 * int(point.imag) + int(point.real)
        nearest_first = np.argsort(abs(self.centers - point)).tolist()
        return next((index for index in nearest_first if contains_point(self.outlines[index], point)), None)

    def find_next_variable(self, variable: int, direction: complex) -> int:
        """Return the nearest variable within about 60 degrees of `direction`, or else `variable` itself."""
        offsets = (self.centers - self.centers[variable]) / direction
        costs = np.where(offsets.real > 0.55 * abs(offsets.imag), offsets.real + 2 * abs(offsets.imag), np.inf)
        return int(costs.argmin()) if np.isfinite(costs.min()) else variable


@lru_cache(maxsize=2)
def get_region_map(key: str) -> RegionMap:
    return build_australia() if key == "australia" else generate_island(int(key.removeprefix("island-")))


def build_problem(settings: SudokuSettings) -> Problem:
    if (key := settings.problem) in PUZZLES:
        rows, columns = np.divmod(np.arange(81), 9)
        names = [f"row {index // 9 + 1}, column {index % 9 + 1}" for index in range(81)]
        return Problem(key, get_sudoku_graph(), PUZZLES[key], names, columns + 0.5 + 1j * (rows + 0.5), [])
    key = f"island-{settings.regions}" if key == "island" else key
    names, outlines, centers, borders = get_region_map(key)
    graph = ConstraintGraph(len(names), settings.colours, borders)
    return Problem(key, graph, "." * len(names), names, np.array(centers), outlines)
