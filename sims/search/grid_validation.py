"""Converts each accepted form of grid to text, and reports invalid ones."""

from typing import Any, NoReturn

import numpy as np

from sims.arrays import U8Vector

FREE, WALL, NEWLINE = b".#\n"
MAX_CELLS = 4096 * 4096
FORMAT_MESSAGE = 'grid must be rows of "." and "#", or a 2-D array in which True or 1 is a wall and False or 0 is free'
BYTE = np.dtype(np.uint8)


def grid_to_text(grid: Any) -> tuple[U8Vector, int, int]:
    """Return `grid` as newline-separated bytes, with its row and column counts. The caller validates the characters."""
    if isinstance(grid, str):
        grid = grid.split()
    try:
        rows, columns, is_text = len(grid), len(grid[0]), isinstance(grid[0][0], str)
    except TypeError, LookupError:
        raise ValueError(f"{FORMAT_MESSAGE}, with at least one cell") from None
    if rows * columns > MAX_CELLS:
        raise ValueError(f"grid has {rows * columns:,} cells; the maximum is {MAX_CELLS:,}")
    if not is_text:
        return _array_to_text(grid), rows, columns
    try:
        text = "\n".join(grid if isinstance(grid[0], str) else map("".join, grid)).encode("ascii")
    except TypeError, UnicodeError:
        raise_grid_error(grid)
    if len(text) != rows * (columns + 1) - 1:
        raise_grid_error(grid)
    return np.frombuffer(text, BYTE), rows, columns


def _array_to_text(grid: Any) -> U8Vector:
    try:
        walls = np.asarray(grid)
    except ValueError:
        raise_grid_error(grid)
    if walls.ndim != 2 or walls.dtype.kind not in "biuf":
        raise ValueError(FORMAT_MESSAGE)
    if walls.dtype.kind != "b" and (is_invalid := (walls != 0) & (walls != 1)).any():
        row, column = np.argwhere(is_invalid)[0]
        raise ValueError(f"{FORMAT_MESSAGE}; got {walls[row, column]} at ({row}, {column})")
    text = np.full((len(walls), walls.shape[1] + 1), NEWLINE, BYTE)
    text[:, :-1] = FREE - (FREE - WALL) * walls.astype(BYTE)
    return text.ravel()[:-1]


def raise_grid_error(grid: Any) -> NoReturn:
    """Raise a ValueError that names the first invalid row or cell."""
    grid = grid.split() if isinstance(grid, str) else grid
    for row_index, row in enumerate(grid):
        if not hasattr(row, "__len__") or len(row) != len(grid[0]):
            raise ValueError(f"every row must have {len(grid[0])} cells, as the first has; row {row_index} does not")
        if isinstance(grid[0][0], str):
            for column, cell in enumerate(row):
                if not isinstance(cell, str) or cell not in (".", "#"):
                    raise ValueError(f"{FORMAT_MESSAGE}; got {cell!r:.20} at ({row_index}, {column})")
    raise ValueError(FORMAT_MESSAGE)
