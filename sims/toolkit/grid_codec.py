"""Encodes a grid as JSON values for a link."""

from typing import Any

import numpy as np

from sims.arrays import U8Matrix


def encode_grid(grid: U8Matrix) -> list[Any]:
    """Return the rows, the columns and a digit for each cell, whose values are 0 to 7.

    A digit is the cell's exclusive or with the one above. That is mostly 0, which the link then compresses well.
    """
    deltas = grid.copy()
    deltas[1:] ^= grid[:-1]
    return [*grid.shape, (deltas + ord("0")).tobytes().decode()]


def decode_grid(encoded: Any, max_side: int, max_value: int) -> U8Matrix:
    """Return the grid, or raise ValueError if it is damaged, too large, or has a cell above `max_value`."""
    match encoded:
        case [int(rows), int(columns), str(digits)] if 0 < min(rows, columns) <= max(rows, columns) <= max_side:
            deltas = np.frombuffer(digits.encode("ascii", "replace"), np.uint8) - ord("0")
            if len(deltas) == rows * columns:
                grid = np.bitwise_xor.accumulate(deltas.reshape(int(rows), int(columns)))
                if grid.max() <= max_value:
                    return grid
    raise ValueError(f"grid must be [rows, columns, digits], with sides up to {max_side} and cells up to {max_value}")
