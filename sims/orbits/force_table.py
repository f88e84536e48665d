"""A central force of any law, as piecewise polynomials that a kernel can evaluate.

Each octave of s = r² has 8 equal intervals, so the leading bits of s are the index of its interval, and the rest are
its position t in that interval, from -1 to 1. A row of the table has the polynomials in t of F / r and of the potential
energy. One is the exact derivative of the other, so the interpolation does not show as an error in the energy.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from sims.arrays import F64Matrix, F64Vector
from sims.kernels import inline

from .forces import count_sources, dot, get_relative_vector, get_separation

#: The table covers s from 2 ** -MAX_EXPONENT to 2 ** MAX_EXPONENT, so r from 1e-6 to 1e6. Outside, F / r is constant.
MAX_EXPONENT = 40
INTERVALS_PER_OCTAVE, FRACTION_BITS = 8, 49
FRACTION_MASK = 2**FRACTION_BITS - 1
#: The bits of the first and last float64 in the table.
MIN_BITS, MAX_BITS = (1023 - MAX_EXPONENT) << 52, ((1023 + MAX_EXPONENT) << 52) - 1
#: The coefficients of F / r, lowest degree first. The potential's follow, and number one more.
TERM_COUNT = 8
TABLE_SHAPE = 2 * MAX_EXPONENT * INTERVALS_PER_OCTAVE, 2 * TERM_COUNT + 1
#: An empty table selects the inverse-square law, which has a faster closed form.
INVERSE_SQUARE_TABLE = np.zeros((0, 0))


def tabulate_force(compute_attraction: Callable[[Any], Any]) -> F64Matrix:
    """Return the table for `compute_attraction`, which maps an array of distances to forces between unit masses.

    The potential at r = 1 is -F(1), as it is under the inverse-square law.
    """
    octaves = np.ldexp(1.0, np.arange(-MAX_EXPONENT, MAX_EXPONENT, dtype=np.int32))
    half_widths = octaves.repeat(INTERVALS_PER_OCTAVE) / (2 * INTERVALS_PER_OCTAVE)
    centres = (octaves[:, None] * (1 + np.arange(INTERVALS_PER_OCTAVE) / INTERVALS_PER_OCTAVE)).ravel() + half_widths
    nodes = np.cos(np.pi * (np.arange(TERM_COUNT) + 0.5) / TERM_COUNT)
    distances = np.sqrt(centres + half_widths * nodes[:, None])
    with np.errstate(all="ignore"):
        forces = np.broadcast_to(compute_attraction(distances.flatten()), distances.size).reshape(distances.shape)
        if np.isnan(forces).any():
            raise ValueError(f"the force is NaN at a distance of {distances[np.isnan(forces)].min():.3g}")
        if np.abs(forces * distances**2 - 1).max() < 1e-14:
            return INVERSE_SQUARE_TABLE
        force_terms = np.linalg.inv(np.vander(nodes, increasing=True)) @ (forces / distances)
        # dU = F dr = (F / r) ds / 2
        degrees = np.arange(1, TERM_COUNT + 1)[:, None]
        potential_terms = force_terms / degrees * half_widths / 2
        left, right = (potential_terms * (-1) ** degrees).sum(axis=0), potential_terms.sum(axis=0)
        # Summing outwards from r = 1 keeps the huge values at the ends of the table from swamping the others.
        rises, middle = right - left, len(centres) // 2
        left_potentials = np.r_[-rises[:middle][::-1].cumsum()[::-1], 0, rises[middle:-1].cumsum()]
        constants = left_potentials - left - (force_terms[:, middle] @ (-1.0) ** np.arange(TERM_COUNT))
    return np.ascontiguousarray(np.vstack([force_terms, constants, potential_terms]).T)


@inline
def interpolate_force(table: F64Matrix, dist_sq: float) -> tuple[float, float]:
    """Return F / r and the potential energy of two unit masses."""
    bits = min(max(int(np.float64(dist_sq).view(np.int64)), MIN_BITS), MAX_BITS) - MIN_BITS
    row, t = np.uint32(bits >> FRACTION_BITS), (bits & FRACTION_MASK) * 2.0 ** (1 - FRACTION_BITS) - 1
    force, potential = 0.0, table[row, 2 * TERM_COUNT]
    for degree in range(TERM_COUNT - 1, -1, -1):
        force, potential = force * t + table[row, degree], potential * t + table[row, TERM_COUNT + degree]
    return force, potential


@inline
def compute_tabulated_accelerations(
    acc: F64Vector, pos: F64Vector, shift: Any, gm: F64Vector, softening_sq: float, table: F64Matrix
) -> float:
    """`forces.compute_accelerations` for the law in `table`."""
    n, source_count, energy = np.uint32(len(gm)), count_sources(gm), 0.0
    for i in range(n):
        xi, yi, zi = np.uint32(i), np.uint32(n + i), np.uint32(n + n + i)
        ax = ay = az = 0.0
        for j in range(np.uint32(min(i, source_count))):
            xj, yj, zj = np.uint64(j), np.uint64(n + j), np.uint64(n + n + j)
            dx, dy = get_separation(pos, shift, xi, xj), get_separation(pos, shift, yi, yj)
            dz = get_separation(pos, shift, zi, zj)
            force, potential = interpolate_force(table, dx * dx + dy * dy + dz * dz + softening_sq)
            factor_i, factor_j = force * gm[xj], force * gm[xi]
            ax, ay, az = ax + factor_i * dx, ay + factor_i * dy, az + factor_i * dz
            acc[xj] -= factor_j * dx
            acc[yj] -= factor_j * dy
            acc[zj] -= factor_j * dz
            energy += gm[xi] * gm[xj] * potential
        acc[xi], acc[yi], acc[zi] = ax, ay, az
    return energy


@inline
def find_min_free_fall_time(pos: F64Vector, gm: F64Vector, softening_sq: float, table: F64Matrix) -> float:
    """Return the least √(r / |a|) of any pair, where a is its relative acceleration under the law in `table`."""
    max_rate_sq, source_count = 0.0, count_sources(gm)
    for j in range(len(gm)):
        for i in range(min(j, source_count)):
            r = get_relative_vector(pos, i, j)
            force, _ = interpolate_force(table, dot(r, r) + softening_sq)
            max_rate_sq = max(max_rate_sq, (gm[i] + gm[j]) * abs(force))
    return 1 / np.sqrt(max_rate_sq)
