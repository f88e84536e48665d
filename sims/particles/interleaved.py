"""SIMD access to `points`: positions interleaved as x, y, x, y and so on, so that one instruction loads a particle."""

import numpy as np

from sims.arrays import F64Matrix, F64Vector, I32Matrix
from sims.kernels import inline
from sims.lanes import Lanes, lanes, load, store, transpose

#: A particle of each of two constraints. An unsigned index lets compiled code skip the check for a negative index.
IndexPair = tuple[np.uint32, np.uint32]


@inline
def interleave_positions(points: F64Vector, pos_m: F64Matrix) -> None:
    """Copy `pos_m`, which has a row per axis, to `points`."""
    for i in range(pos_m.shape[1]):
        points[2 * i], points[2 * i + 1] = pos_m[0, i], pos_m[1, i]


@inline
def deinterleave_positions(pos_m: F64Matrix, points: F64Vector) -> None:
    """Copy `points` to `pos_m`, which has a row per axis."""
    for i in range(pos_m.shape[1]):
        pos_m[0, i], pos_m[1, i] = points[2 * i], points[2 * i + 1]


@inline
def get_index_pair(constraints: I32Matrix, k: int, member: int) -> IndexPair:
    """Return particle number `member` of constraints `k` and `k` + 1."""
    return np.uint32(constraints[np.uint32(k), member]), np.uint32(constraints[np.uint32(k + 1), member])


@inline
def load_point(points: F64Vector, i: int | np.uint32) -> Lanes:
    return load(points, 2 * i)


@inline
def store_point(points: F64Vector, i: int | np.uint32, point: Lanes) -> None:
    store(points, 2 * i, point)


@inline
def get_offsets(points: F64Vector, start: IndexPair, end: IndexPair) -> tuple[Lanes, Lanes]:
    """Return dx and dy from each particle in `start` to the corresponding one in `end`."""
    return transpose(
        load_point(points, end[0]) - load_point(points, start[0]),
        load_point(points, end[1]) - load_point(points, start[1]),
    )


@inline
def load_inv_masses(inv_mass: F64Vector, i: IndexPair) -> Lanes:
    return lanes(inv_mass[i[0]], inv_mass[i[1]])


@inline
def apply_corrections(points: F64Vector, inv_mass: F64Vector, i: IndexPair, sign: float, x: Lanes, y: Lanes) -> None:
    """Move each of two particles by `sign` times its inverse mass times its lane of (x, y)."""
    first, second = transpose(x, y)
    store_point(points, i[0], load_point(points, i[0]) + sign * (inv_mass[i[0]] * first))
    store_point(points, i[1], load_point(points, i[1]) + sign * (inv_mass[i[1]] * second))
