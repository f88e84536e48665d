"""The connectivity of a square sheet of particles, and their layout in memory.

Every particle is the first of six constraints: a distance constraint, or edge, along each thread (right and down) and
each diagonal, and a bending constraint along each thread. Particles are stored by row and column modulo 3, in nine
blocks. The particles of any one constraint then lie in different blocks, and the constraints of one kind that start in
one block form a batch. A particle's index in that storage is its slot.
"""

import math

import numpy as np
from numpy.typing import NDArray

from sims.arrays import F32Vector, I32Matrix, I32Vector
from sims.kernels import kernel
from sims.toolkit.layers import freeze

#: The (row, column) offsets of a particle's neighbours. Edges start in the first four directions.
DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1), (0, -1), (-1, 0), (-1, -1), (-1, 1))
RIGHT, DOWN, DOWN_RIGHT, DOWN_LEFT, LEFT, UP = range(6)
SIDE_LENGTH_M = 1.0


class ClothMesh:
    """A grid of `resolution` by `resolution` particles. Arrays are indexed by [row, column] or else by slot."""

    def __init__(self, resolution: int) -> None:
        self.resolution = resolution
        self.spacing_m = SIDE_LENGTH_M / (resolution - 1)
        block_side = math.ceil(resolution / 3)
        row, column = np.indices((resolution, resolution), np.int32)
        # An odd number of 64-byte cache lines between blocks maps them to different cache sets.
        stride = 16 * (math.ceil(block_side * block_side / 16) | 1)
        #: The slot of the particle at [row, column]. A few slots are padding.
        self.slot_grid = (row % 3 * 3 + column % 3) * stride + row // 3 * block_side + column // 3
        self.slot_count = 9 * stride
        #: The row and column of the particle in each slot.
        self.grid_indices = self.reorder_by_slot(np.stack([row, column]), 0)
        #: Whether the edge that starts at [direction, row, column] exists.
        self.intact_edges = self.initial_edges = np.stack([shift_grid(row >= 0, *offset) for offset in DIRECTIONS[:4]])

        # Threads are projected last, so they have the smallest residual.
        edges = [(k, batch) for k in (2, 3, 0, 1) for batch in self._build_batches(k, DIRECTIONS[k], 2)]
        self.distance_batches = np.array([batch for _, batch in edges], np.int32)
        self.rest_m = np.array([math.hypot(*DIRECTIONS[k]) * self.spacing_m for k, _ in edges], np.float32)
        bends = [batch for k in (RIGHT, DOWN) for batch in self._build_batches(4 + k, DIRECTIONS[k], 3)]
        self.bending_batches = np.array(bends, np.int32)
        self.remove_edges(np.zeros_like(self.intact_edges))

    def _build_batches(self, kind: int, offset: tuple[int, int], particle_count: int) -> list[list[int]]:
        """Return the batches of constraints on `particle_count` particles, each `offset` from the previous one."""
        row_offset, column_offset = offset
        span = particle_count - 1
        batches = []
        for top, left in np.ndindex(3, 3):
            rows = range(top, self.resolution - span * row_offset, 3)
            columns = [c for c in range(left, self.resolution, 3) if 0 <= c + span * column_offset < self.resolution]
            members = [(rows[0] + k * row_offset, columns[0] + k * column_offset) for k in range(particle_count)]
            first_slots = [int(self.slot_grid[member]) for member in members]
            count = int(self.slot_grid[rows[-1], columns[-1]]) - first_slots[0] + 1
            batches.append([kind * self.slot_count + first_slots[0], count, *first_slots])
        return batches

    def reorder_by_slot(self, grids: NDArray, fill_value: float) -> NDArray:
        """Convert `grids` from [row, column] to slot order, with `fill_value` in the padding."""
        values = np.full((len(grids), self.slot_count), fill_value, grids.dtype)
        values[:, self.slot_grid] = grids
        return values

    def build_compliances(self, stretch: float, shear: float, bend: float) -> F32Vector:
        """Return the compliance of every constraint. It is infinite where there is none, as across a tear."""
        intact_bends = [self.intact_edges[k] & shift_grid(self.intact_edges[k], *DIRECTIONS[k]) for k in (RIGHT, DOWN)]
        kind_compliances = np.array([stretch, stretch, shear, shear, bend, bend], np.float32)[:, None, None]
        compliances = np.where([*self.intact_edges, *intact_bends], kind_compliances, np.float32(np.inf))
        return self.reorder_by_slot(compliances, np.inf).ravel()

    def remove_edges(self, edges: NDArray[np.bool]) -> None:
        """Remove `edges`, and then any edge that is in no triangle, so that no invisible edge carries load."""
        intact = self.intact_edges & ~edges
        top, bottom = intact[RIGHT, :-1, :-1], intact[RIGHT, 1:, :-1]
        left, right = intact[DOWN, :-1, :-1], intact[DOWN, :-1, 1:]
        diagonal, antidiagonal = intact[DOWN_RIGHT, :-1, :-1], intact[DOWN_LEFT, :-1, 1:]

        # A cell can hold a triangle in each corner. It keeps both halves, or one triangle, or nothing.
        side_count = top.astype(np.int32) + bottom + left + right
        nw, se = (side_count != 3) & antidiagonal & top & left, (side_count != 3) & antidiagonal & bottom & right
        ne, sw = (side_count != 3) & diagonal & top & right, (side_count != 3) & diagonal & bottom & left

        self.intact_edges = np.zeros_like(intact)
        self.intact_edges[RIGHT, :-1, :-1] |= nw | ne
        self.intact_edges[RIGHT, 1:, :-1] |= sw | se
        self.intact_edges[DOWN, :-1, :-1] |= nw | sw
        self.intact_edges[DOWN, :-1, 1:] |= ne | se
        self.intact_edges[DOWN_RIGHT, :-1, :-1] = ne | sw
        self.intact_edges[DOWN_LEFT, :-1, 1:] = nw | se

        indices = np.arange(self.resolution**2, dtype=np.int32).reshape(self.resolution, self.resolution)
        a, b, c, d = indices[:-1, :-1], indices[:-1, 1:], indices[1:, :-1], indices[1:, 1:]
        triangles = [(sw, (a, c, d)), (ne, (a, d, b)), (nw & ~ne, (a, c, b)), (se & ~sw, (b, c, d))]
        faces = np.concatenate([[corner[mask] for corner in corners] for mask, corners in triangles], axis=1)
        #: The first, second and third vertices of the triangles, as row-major particle indices.
        self.faces = tuple(freeze(faces))

        is_connected = [*self.intact_edges, *(shift_grid(self.intact_edges[k], *DIRECTIONS[k + 4]) for k in range(4))]
        adjacent_slots = [shift_grid(self.slot_grid, *offset) for offset in DIRECTIONS]
        #: The slot of the neighbour in each direction, or a particle's own if no edge joins them.
        self.neighbours = np.tile(np.arange(self.slot_count, dtype=np.int32), (8, 1))
        self.neighbours[:, self.slot_grid] = np.where(is_connected, adjacent_slots, self.slot_grid)
        #: The slots of the particles that are still part of some triangle.
        self.active_slots: I32Vector = self.slot_grid[np.any(is_connected, axis=0)]

    def compute_geodesic_distances_m(self, slot: int) -> F32Vector:
        """Return each particle's distance from `slot` along the fabric, or infinity if it is disconnected."""
        path_lengths = np.full(self.slot_count, np.inf, np.float32)
        path_lengths[slot] = 0
        relax_path_lengths(path_lengths, self.neighbours, self.slot_grid.ravel())
        dv, du = np.abs(self.grid_indices - self.grid_indices[:, slot, None]).astype(np.float32)
        # A path along edges zigzags, so it is up to 8% too long. Use it only for the detour that a tear forces.
        detour = np.maximum(path_lengths - np.maximum(dv, du) - (math.sqrt(2) - 1) * np.minimum(dv, du), 0)
        return np.minimum(path_lengths, np.hypot(dv, du) + 2 * detour) * np.float32(self.spacing_m)


def shift_grid(grid: NDArray, row_offset: int, column_offset: int) -> NDArray:
    """Return the value of `grid` at an offset from each particle, or zero beyond the border."""
    size = len(grid)
    padded = np.zeros((size + 2, size + 2), grid.dtype)
    padded[1:-1, 1:-1] = grid
    return padded[1 + row_offset : 1 + row_offset + size, 1 + column_offset : 1 + column_offset + size]


@kernel(boundscheck=False)
def relax_path_lengths(path_lengths: F32Vector, neighbours: I32Matrix, order: I32Vector) -> None:
    """Find shortest paths by Bellman-Ford relaxation, sweeping `order` in both directions until none changes."""
    backwards, sweep_count, changed = False, 0, True
    while changed or sweep_count < 2:
        changed = False
        for k in range(len(order)):
            i = order[len(order) - 1 - k if backwards else k]
            for direction in range(8):
                edge_length = np.float32(1 if direction % 4 < 2 else math.sqrt(2))
                candidate = path_lengths[np.uint32(neighbours[direction, i])] + edge_length
                if candidate < path_lengths[i] - np.float32(1e-3):
                    path_lengths[i], changed = candidate, True
        backwards, sweep_count = not backwards, sweep_count + 1
