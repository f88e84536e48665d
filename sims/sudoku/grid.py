"""The 9 x 9 Sudoku grid as a constraint graph. Cells are in row-major order."""

from functools import cache

import numpy as np

from sims.arrays import I32Vector

from .constraints import ConstraintGraph
from .exact_search import find_solutions

CELL_COUNT = 81


@cache
def get_sudoku_graph() -> ConstraintGraph:
    """Return the graph whose units are the 9 rows, 9 columns and 9 boxes."""
    rows = np.arange(CELL_COUNT).reshape(9, 9)
    boxes = rows.reshape(3, 3, 3, 3).swapaxes(1, 2).reshape(9, 9)
    return ConstraintGraph(CELL_COUNT, 9, units=np.concatenate([rows, rows.T, boxes]).tolist())


def parse_puzzle(puzzle: str) -> I32Vector:
    """Convert 81 characters, with "." or "0" for a blank, to an assignment, or raise ValueError."""
    if not isinstance(puzzle, str):
        raise ValueError(f"puzzle must be a string of {CELL_COUNT} characters; got type {type(puzzle).__name__}")
    if len(puzzle) != CELL_COUNT:
        raise ValueError(f"puzzle must have {CELL_COUNT} characters; got length {len(puzzle)}")
    for index, character in enumerate(puzzle):
        if character not in ".0123456789":
            raise ValueError(
                f"puzzle has the invalid character {character!r} at index {index} (row {index // 9 + 1}, "
                f"column {index % 9 + 1}); expected 1 to 9, or '.' or '0' for a blank"
            )
    return np.array([*map(int, puzzle.replace(".", "0"))], np.int32)


def solve_sudoku(puzzle: str) -> str | None:
    """Return a solution of `puzzle` as 81 digits, or None if it has none, as when two clues clash.

    `puzzle` has 81 characters, with "." or "0" for a blank. Any other type, length or character raises ValueError.
    """
    solutions = find_solutions(get_sudoku_graph(), parse_puzzle(puzzle), limit=1)
    return "".join(map(str, solutions[0].tolist())) if len(solutions) else None
