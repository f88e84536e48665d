"""Paints the cells that a pointer passes over."""

import numpy as np

from sims.arrays import U8Matrix

#: A row and a column.
Cell = tuple[int, int]


def paint_line(grid: U8Matrix, start: Cell, end: Cell, value: int, radius: int = 0) -> None:
    """Set the cells from `start` to `end`, and those within `radius` of them. Those outside `grid` are skipped.

    Each cell shares a side with the one before, so the line is 4-connected.
    """
    rows, columns = grid.shape
    row_delta, column_delta = end[0] - start[0], end[1] - start[1]
    moves = np.arange(abs(row_delta) + abs(column_delta) + 1)
    vertical_moves = np.rint(moves * (abs(row_delta) / max(1, moves[-1]))).astype(np.int32)
    brush_offsets = (
        np.argwhere(np.hypot(*np.ogrid[-radius : radius + 1, -radius : radius + 1]) <= radius + 0.3) - radius
    )
    row = start[0] + np.sign(row_delta) * vertical_moves + brush_offsets[:, :1]
    column = start[1] + np.sign(column_delta) * (moves - vertical_moves) + brush_offsets[:, 1:]
    inside = (row >= 0) & (row < rows) & (column >= 0) & (column < columns)
    grid[row[inside], column[inside]] = value
