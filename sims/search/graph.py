"""A graph representation that suits both adjacency lists and grids."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sims.arrays import F64Vector, I32Vector, U8Vector


class Graph(NamedTuple):
    """Nodes are numbered from 0, and several may have the same move set.

    Move set k is the moves from `move_starts[k]` up to `move_starts[k + 1]`. Move m leads to `node + move_offsets[m]`,
    and costs `move_lengths[m]` times the `node_costs` of that successor. A grid of any size has at most 256 move sets.
    """

    move_sets: I32Vector
    node_costs: U8Vector
    move_starts: I32Vector
    move_offsets: I32Vector
    move_lengths: F64Vector
    #: For heuristics, a node's row and column are divmod(node, width).
    width: int = 1

    @classmethod
    def from_neighbours(cls, neighbours: Sequence[Sequence[int]]) -> Graph:
        """Build the graph in which node n leads to each of `neighbours[n]` at a cost of 1."""
        node_count = len(neighbours)
        if not all(0 <= neighbour < node_count for adjacent in neighbours for neighbour in adjacent):
            raise ValueError(f"every neighbour must be a node, from 0 to {node_count - 1}")
        move_starts = np.cumsum([0, *map(len, neighbours)], dtype=np.int32)
        move_offsets = np.array(
            [neighbour - node for node, adjacent in enumerate(neighbours) for neighbour in adjacent], np.int32
        )
        return cls(
            np.arange(node_count, dtype=np.int32),
            np.ones(node_count, np.uint8),
            move_starts,
            move_offsets,
            np.ones(len(move_offsets)),
        )
