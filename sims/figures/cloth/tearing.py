"""Measures the strain of the threads, and selects the edges that break."""

import math

import numpy as np
from numpy.typing import NDArray

from sims.arrays import F32Matrix, I32Matrix
from sims.kernels import kernel

from .forces import get_offset
from .mesh import DIRECTIONS, DOWN, RIGHT, ClothMesh, shift_grid

#: A point load strains a sheet as 1 / distance, so a uniform fabric would only ever tear at that point. Within these
#: radii of an anchor, the fabric is reinforced in the same proportion.
PIN_REINFORCEMENT_M, GRAB_REINFORCEMENT_M = 0.5, 0.08
#: How far a tear can propagate in one step.
MAX_TEAR_ADVANCE_M = 0.035


@kernel(boundscheck=False)
def compute_max_strain(pos_m: F32Matrix, neighbours: I32Matrix, spacing_m: float) -> float:
    """Return the maximum strain of any edge along a thread, or NaN if any length is NaN."""
    max_length_sq = np.float32(0)
    for direction in (RIGHT, DOWN):
        for i in range(pos_m.shape[1]):
            dx, dy, dz = get_offset(pos_m, i, neighbours[direction, i])
            length_sq = dx * dx + dy * dy + dz * dz
            if not length_sq <= max_length_sq:
                if math.isnan(length_sq):
                    return math.nan
                max_length_sq = length_sq
    return max(math.sqrt(max_length_sq) / spacing_m - 1, 0.0)


def compute_thread_strains(mesh: ClothMesh, grid_m: NDArray[np.float32]) -> NDArray[np.float32]:
    """Return the strain of the edges that run right and down from each particle, or zero where there is none."""
    strains = np.zeros((2, mesh.resolution, mesh.resolution), np.float32)
    strains[RIGHT, :, :-1] = np.sqrt(np.square(np.diff(grid_m, axis=2)).sum(axis=0)) / mesh.spacing_m - 1
    strains[DOWN, :-1, :] = np.sqrt(np.square(np.diff(grid_m, axis=1)).sum(axis=0)) / mesh.spacing_m - 1
    return strains * mesh.intact_edges[:2]


def compute_particle_strains(mesh: ClothMesh, grid_m: NDArray[np.float32]) -> NDArray[np.float32]:
    """Return the larger strain of the two threads through each particle, averaged over three edges.

    The solver projects a thread's edges in three batches, and leaves its residual in the earlier ones.
    """
    means = []
    for strain, (dv, du) in zip(compute_thread_strains(mesh, grid_m), DIRECTIONS, strict=False):
        means.append((shift_grid(strain, -dv, -du) + strain + shift_grid(strain, dv, du)) / 3)
    return np.maximum(np.maximum(means[0], means[1]), 0)


def find_breaking_edges(mesh: ClothMesh, load: NDArray[np.float32], can_nucleate: bool) -> NDArray[np.bool]:
    """Return a mask of the edges that break, given each edge's `load` as a fraction of its strength.

    Tears propagate from their tips, and only the most loaded edge of a thread breaks, since that relieves the rest. So
    they stay narrow, and the recoil does not shatter the sheet. A new tear starts only if `can_nucleate`.
    """
    breaking = np.zeros_like(mesh.intact_edges)
    for direction, axis, normal in ((RIGHT, 1, (1, 0)), (DOWN, 0, (0, 1))):
        is_near_tear = mesh.initial_edges[direction] & ~mesh.intact_edges[direction]
        for _ in range(max(1, round(MAX_TEAR_ADVANCE_M / mesh.spacing_m))):
            is_near_tear |= shift_grid(is_near_tear, *normal) | shift_grid(is_near_tear, -normal[0], -normal[1])
        tip_load = np.where(is_near_tear, load[direction], 0)
        breaking[direction] = (tip_load > 1) & (tip_load == tip_load.max(axis=axis, keepdims=True))
    if can_nucleate and not breaking.any() and load.max() > 1:
        breaking[np.unravel_index(load.argmax(), load.shape)] = True
    return breaking
