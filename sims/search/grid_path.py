"""The shortest path across a grid of walls, in one call."""

import itertools
import math
from collections.abc import Sequence
from functools import cache
from operator import index
from typing import Any

import numpy as np

from sims.arrays import F64Matrix, F64Vector, I32Matrix, I32Vector, U8Vector
from sims.kernels import kernel

from .frontier import HEAP
from .graph_search import COST, EXPANDED, LOG_FULL, NODE, OFFSET, PARENT, allocate_log, expand_nodes
from .grid import COLUMN_DELTAS, MOVE_LENGTHS, MOVE_STARTS, ROW_DELTAS, compute_move_sets
from .grid_validation import FREE, NEWLINE, WALL, grid_to_text, raise_grid_error
from .heuristics import MANHATTAN, OCTILE

Cell = tuple[int, int]
INVALID_GRID = -2
#: Marks a character that is not valid in a grid.
INVALID = 2
#: Up to this side length, allocating the workspace and the path's tuples would take longer than the search. They are
#: therefore cached, keyed by the power of two that the grid fits.
MAX_CACHED_SIDE = 256
_workspace_cache: dict[int, tuple[tuple[Any, ...], np.ndarray | None]] = {}


def shortest_path(
    grid: Sequence[Any] | np.ndarray, start: Sequence[int], goal: Sequence[int], diagonal: bool = False
) -> tuple[list[Cell], float] | None:
    """Return the cells of a shortest path, from `start` to `goal` inclusive, and its cost; or None if none exists.

    `grid` is rows of "." (free) and "#" (wall), or a 2-D array or nested lists in which True or 1 is a wall. A cell is
    (row, column). A straight move costs 1. A diagonal one costs the root of 2, and needs both cells beside it free.
    """
    text, rows, columns = grid_to_text(grid)
    start_node, goal_node = _parse_cell("start", start, rows, columns), _parse_cell("goal", goal, rows, columns)
    side = 1 << ((rows - 1) | (columns - 1)).bit_length()
    is_cacheable = side <= MAX_CACHED_SIDE
    # A workspace leaves the cache while it is in use, so that no two threads use the same one.
    cached = _workspace_cache.pop(side, None)
    workspace, cell_buffer = cached or (
        (_allocate_workspace(side, side), _get_cell_tuples(side).copy())
        if is_cacheable
        else (_allocate_workspace(rows, columns), None)
    )
    stride = side if is_cacheable else columns
    while (
        cell_count := _find_path(text, columns + 1, start_node, goal_node, bool(diagonal), stride, *workspace)
    ) == LOG_FULL:
        workspace = *workspace[:-2], *allocate_log(2 * len(workspace[-1][COST]))
    if cell_count == INVALID_GRID:
        raise_grid_error(grid)
    if not cell_count:
        result = None
    elif cell_buffer is not None:
        # Filling an existing array is a third faster, but only in a mode that cannot raise.
        path = _get_cell_tuples(side).take(workspace[0][-cell_count:], None, cell_buffer[:cell_count], "clip").tolist()
        result = path, workspace[-1].item(0)
    else:
        path = list(zip(*np.array(np.divmod(workspace[0][-cell_count:], stride)).tolist(), strict=True))
        result = path, workspace[-1].item(0)
    if is_cacheable:
        _workspace_cache[side] = workspace, cell_buffer
    return result


@cache
def _get_cell_tuples(side: int) -> np.ndarray:
    return np.fromiter(itertools.product(range(side), repeat=2), object, side * side)


def _parse_cell(name: str, cell: Any, rows: int, columns: int) -> int:
    try:
        row, column = cell
        row, column = index(row), index(column)
    except TypeError, ValueError:
        raise ValueError(f"{name} must be two whole numbers, a row and a column; got {cell!r:.60}") from None
    if 0 <= row < rows and 0 <= column < columns:
        return (row + 1) * (columns + 1) + column
    raise ValueError(f"{name} ({row}, {column}) is outside the grid, which has {rows} rows and {columns} columns")


def _allocate_workspace(rows: int, columns: int) -> tuple[Any, ...]:
    """Return the array arguments of `_find_path`."""
    node_count = (rows + 2) * (columns + 1)
    by_node = np.empty(node_count, np.int32), np.empty(node_count, np.uint8), np.empty(node_count, np.int32)
    moves = MOVE_STARTS, ROW_DELTAS, COLUMN_DELTAS, np.empty_like(ROW_DELTAS), MOVE_LENGTHS
    return *by_node, *moves, *allocate_log(node_count // 2 + 8)


@kernel(boundscheck=False)
def _find_path(
    text: U8Vector,
    width: int,
    start: int,
    goal: int,
    diagonal: bool,
    stride: int,
    move_sets: I32Vector,
    node_costs: U8Vector,
    reached: I32Vector,
    move_starts: I32Vector,
    row_deltas: I32Vector,
    column_deltas: I32Vector,
    move_offsets: I32Vector,
    move_lengths: F64Vector,
    log: I32Matrix,
    float_log: F64Matrix,
) -> int:
    """Run A*, and return the path's cell count. Its cells go at the end of `move_sets`, its cost in `float_log`."""
    node_count = len(text) + 1 + 2 * width
    node_costs, reached = node_costs[:node_count], reached[:node_count]
    if not _parse_grid(text, width, node_costs):
        return INVALID_GRID
    if not (node_costs[start] and node_costs[goal]):
        return 0
    compute_move_sets(node_costs, width, diagonal, reached.view(np.uint8), move_sets)
    for move in range(move_starts[256 if diagonal else 16]):
        move_offsets[move] = row_deltas[move] * width + column_deltas[move]
    graph = move_sets, node_costs, move_starts, move_offsets, move_lengths, width
    frontier = HEAP, 1.0, 1.0, OCTILE if diagonal else MANHATTAN
    query = start, goal, math.inf, 8 if diagonal else 4
    expansion_count = expand_nodes(*(graph + frontier + query + (reached, log, float_log)))
    if expansion_count == LOG_FULL:
        return LOG_FULL
    last_entry = log[EXPANDED, expansion_count - 1]
    if log[NODE, last_entry] != goal:
        return 0
    return _reconstruct_path(log, last_entry, width, stride, move_sets, float_log[COST])


@kernel(boundscheck=False)
def _reconstruct_path(log: I32Matrix, entry: int, width: int, stride: int, path: I32Vector, cost: F64Vector) -> int:
    """Fill `path` from its end with row × stride + column, for each cell back to the start. Return the cell count."""
    row, column = divmod(log[NODE, entry] - width, width)
    path[-1] = row * stride + column
    cell_count, diagonal_count = 1, 0
    while entry:
        offset, node = log[OFFSET, entry], log[NODE, entry]
        row_delta = (offset > 1) - (offset < -1)
        column_delta, entry = offset - row_delta * width, log[PARENT, entry]
        while node != log[NODE, entry]:
            node, row, column = node - offset, row - row_delta, column - column_delta
            path[-1 - cell_count] = row * stride + column
            cell_count, diagonal_count = cell_count + 1, diagonal_count + (row_delta * column_delta != 0)
    # Recompute the cost, since DIAGONAL_COST is rounded.
    cost[0] = cell_count - 1 - diagonal_count + diagonal_count * math.sqrt(2)
    return cell_count


@kernel(boundscheck=False)
def _parse_grid(text: U8Vector, width: int, node_costs: U8Vector) -> bool:
    """Convert `text` to `node_costs`, padded with walls. Return whether every row has only "." and "#"."""
    node_costs[:width] = 0
    node_costs[width + len(text) :] = 0
    interior, combined_bits = node_costs[width : width + len(text)], np.uint8(0)
    for k in range(len(text)):
        interior[k] = 1 if text[k] == FREE else 0 if text[k] == WALL else INVALID
    for k in range(width - 1, len(text), width):
        interior[k] = 0 if text[k] == NEWLINE else INVALID
    for k in range(len(interior)):
        combined_bits = np.uint8(combined_bits | interior[k])
    return bool(combined_bits < INVALID)
