"""A grid as a graph. A cell's move set is a bit mask of its legal moves."""

import numpy as np

from sims.arrays import I32Vector, U8Matrix, U8Vector
from sims.kernels import inline, kernel

from .graph import Graph
from .heuristics import DIAGONAL_COST

#: (row delta, column delta) in bit order: the straight moves, then the diagonals.
MOVES = np.array([(-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (1, -1), (1, 1), (-1, 1)], np.int32)
_IS_ALLOWED = np.arange(256)[:, None] >> np.arange(8) & 1
#: The moves of all 256 move sets, concatenated.
MOVE_STARTS = np.cumsum([0, *_IS_ALLOWED.sum(axis=1)], dtype=np.int32)
ROW_DELTAS, COLUMN_DELTAS = MOVES[np.nonzero(_IS_ALLOWED)[1]].T.copy()
MOVE_LENGTHS = np.where(ROW_DELTAS * COLUMN_DELTAS, DIAGONAL_COST, 1.0)


def build_grid_graph(cell_costs: U8Matrix, diagonal: bool) -> Graph:
    """Build the graph of a grid. `cell_costs` holds the cost of entering each cell, or 0 for a wall."""
    rows, columns = cell_costs.shape
    width = columns + 1
    padded = np.zeros((rows + 2, width), np.uint8)
    padded[1:-1, :-1] = cell_costs
    move_sets = np.empty(padded.size, np.int32)
    compute_move_sets(padded.ravel(), width, diagonal, np.empty(padded.size, np.uint8), move_sets)
    return Graph(move_sets, padded.ravel(), MOVE_STARTS, ROW_DELTAS * width + COLUMN_DELTAS, MOVE_LENGTHS, width)


def cell_to_node(graph: Graph, cell: tuple[int, int]) -> int:
    """The graph pads the grid with walls above, below and to the right, so no move can leave it."""
    return (cell[0] + 1) * graph.width + cell[1]


def nodes_to_cells(graph: Graph, nodes: I32Vector) -> tuple[I32Vector, I32Vector]:
    """Return the rows and the columns of `nodes`."""
    return np.divmod(nodes - graph.width, graph.width)


@kernel(boundscheck=False)
def compute_move_sets(
    node_costs: U8Vector, width: int, diagonal: bool, scratch: U8Vector, move_sets: I32Vector
) -> None:
    """Fill `move_sets` for the free cells. They are computed as bytes in `scratch`, so sixteen fit in one vector."""
    count, mask = len(node_costs) - 2 * width - 2, np.uint8(255 if diagonal else 15)
    nw, north, ne, west, east = node_costs, node_costs[1:], node_costs[2:], node_costs[width:], node_costs[width + 2 :]
    sw, south, se = node_costs[2 * width :], node_costs[2 * width + 1 :], node_costs[2 * width + 2 :]
    # The first cell has no north-west neighbour to read.
    move_sets[width] = mask & _compute_move_set(0, 0, sw[0], west[1], 0, 0, south[0], 0)
    for k in range(count):
        scratch[k] = mask & _compute_move_set(north[k], west[k], south[k], east[k], nw[k], sw[k], se[k], ne[k])
    remaining_move_sets = move_sets[width + 1 :]
    for k in range(count):
        remaining_move_sets[k] = scratch[k]


@inline
def _compute_move_set(north: int, west: int, south: int, east: int, nw: int, sw: int, se: int, ne: int) -> np.uint8:
    """The arguments are the costs of the adjacent cells. A diagonal move needs both cells beside it to be free."""
    n, w, s, e = _get_free_mask(north), _get_free_mask(west), _get_free_mask(south), _get_free_mask(east)
    straight = np.uint8(n & 1 | w & 2 | s & 4 | e & 8)
    westward = np.uint8(w & np.uint8(n & _get_free_mask(nw) & 16 | s & _get_free_mask(sw) & 32))
    eastward = np.uint8(e & np.uint8(s & _get_free_mask(se) & 64 | n & _get_free_mask(ne) & 128))
    return np.uint8(straight | westward | eastward)


@inline
def _get_free_mask(cost: int) -> np.uint8:
    return np.uint8(255 if cost else 0)
