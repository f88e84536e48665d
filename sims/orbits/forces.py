"""Newtonian gravity by direct summation, and the central body's post-Newtonian correction.

Kernels take a (3, n) array as one flat vector: every x, then every y, then every z.
"""

from typing import Any

import numpy as np

from sims.arrays import F64Vector
from sims.kernels import inline


@inline
def get_relative_vector(flat: Any, i: int, j: int) -> tuple[float, float, float]:
    """Return body j's vector minus body i's."""
    n = len(flat) // 3
    return flat[j] - flat[i], flat[n + j] - flat[n + i], flat[2 * n + j] - flat[2 * n + i]


@inline
def dot(a: tuple[float, float, float], b: tuple[float, float, float]) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inline
def count_sources(gm: Any) -> int:
    """Return the number of bodies up to the last with mass. The rest are test particles, which do not interact."""
    count = len(gm)
    while count > 0 and gm[count - 1] == 0:
        count -= 1
    return count


@inline
def get_separation(pos: Any, shift: Any, i: Any, j: Any) -> Any:
    """Subtract before adding the shifts, to avoid cancellation for a close pair that is far from the origin."""
    if shift is None:
        return pos[j] - pos[i]
    return (pos[j] - pos[i]) + (shift[j] - shift[i])


@inline(reorder=True)
def compute_accelerations(acc: Any, pos: Any, shift: Any, gm: Any, softening_sq: Any) -> float:
    """Set `acc` to the accelerations at `pos + shift`, and return the potential energy. `shift` may be None.

    Each pair is visited once, in the precision of the arrays. Softening is Plummer's: r² becomes r² + ε².
    """
    real = acc.dtype.type
    n, source_count = np.uint32(len(gm)), count_sources(gm)
    potential = 0.0
    for i in range(n):
        # Unsigned indices avoid Numba's negative-index check, which would prevent vectorisation.
        xi, yi, zi = np.uint32(i), np.uint32(n + i), np.uint32(n + n + i)
        gm_i = gm[xi]
        ax = ay = az = potential_depth = real(0)
        for j in range(np.uint32(min(i, source_count))):
            xj, yj, zj = np.uint64(j), np.uint64(n + j), np.uint64(n + n + j)
            dx, dy, dz = (
                get_separation(pos, shift, xi, xj),
                get_separation(pos, shift, yi, yj),
                get_separation(pos, shift, zi, zj),
            )
            dist_sq = dx * dx + dy * dy + dz * dz + softening_sq
            inv_cube = real(1) / (dist_sq * np.sqrt(dist_sq))
            factor_i, factor_j = inv_cube * gm[xj], inv_cube * gm_i
            ax += factor_i * dx
            ay += factor_i * dy
            az += factor_i * dz
            acc[xj] -= factor_j * dx
            acc[yj] -= factor_j * dy
            acc[zj] -= factor_j * dz
            potential_depth += factor_i * dist_sq
        acc[xi], acc[yi], acc[zi] = ax, ay, az
        potential -= gm_i * potential_depth
    return potential


@inline
def add_relativity(acc: F64Vector, pos: F64Vector, vel: F64Vector, gm: F64Vector, inv_c_sq: float) -> None:
    """Add the first post-Newtonian term of body 0's field (Anderson and others 1975; IERS Conventions 2010, eq. 10.12).

    Body 0 receives the reaction, so momentum is conserved.
    """
    n = len(gm)
    for i in range(1, n):
        r, v = get_relative_vector(pos, 0, i), get_relative_vector(vel, 0, i)
        inv_dist = 1 / np.sqrt(dot(r, r))
        prefactor = inv_c_sq * inv_dist * inv_dist * inv_dist
        r_coefficient, v_coefficient = prefactor * (4 * gm[0] * inv_dist - dot(v, v)), prefactor * 4 * dot(r, v)
        ax, ay, az = (
            r_coefficient * r[0] + v_coefficient * v[0],
            r_coefficient * r[1] + v_coefficient * v[1],
            r_coefficient * r[2] + v_coefficient * v[2],
        )
        add_to_body(acc, i, gm[0] * ax, gm[0] * ay, gm[0] * az)
        add_to_body(acc, 0, -gm[i] * ax, -gm[i] * ay, -gm[i] * az)


@inline
def add_to_body(flat: F64Vector, i: int, x: float, y: float, z: float) -> None:
    n = len(flat) // 3
    flat[i] += x
    flat[n + i] += y
    flat[2 * n + i] += z
