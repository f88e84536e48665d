"""Collisions with the ball, the floor and the cloth, with Coulomb friction (Macklin et al. 2014, section 6.1)."""

import math

import numpy as np

from sims.arrays import F32Matrix, F32Vector, I32Matrix
from sims.kernels import inline, kernel
from sims.numerics.pbd import EPSILON

Vector = tuple[np.float32, np.float32, np.float32]
#: An unsigned index lets compiled code skip the check for a negative index.
Index = int | np.uint32
#: More than a drag can move the cloth in one step.
FLOOR_MARGIN_M = 0.1


@inline
def get_displacement(
    pos_m: F32Matrix, predicted_m: F32Matrix, vel_m_s: F32Matrix, i: Index, dt_s: np.float32
) -> Vector:
    """Return the displacement of particle `i` so far in this substep."""
    return (
        vel_m_s[0, i] * dt_s + (pos_m[0, i] - predicted_m[0, i]),
        vel_m_s[1, i] * dt_s + (pos_m[1, i] - predicted_m[1, i]),
        vel_m_s[2, i] * dt_s + (pos_m[2, i] - predicted_m[2, i]),
    )


@inline
def compute_contact_correction(normal: Vector, depth_m: np.float32, slip_m: Vector, friction: float) -> Vector:
    """Return a correction of `depth_m` along `normal`, and of up to `friction` times that against `slip_m`."""
    (nx, ny, nz), (sx, sy, sz) = normal, slip_m
    normal_slip_m = sx * nx + sy * ny + sz * nz
    sx, sy, sz = sx - normal_slip_m * nx, sy - normal_slip_m * ny, sz - normal_slip_m * nz
    tangential_slip_m = np.float32(math.sqrt(sx * sx + sy * sy + sz * sz)) + EPSILON
    friction_fraction = min(np.float32(1), np.float32(friction) * depth_m / tangential_slip_m)
    return (
        depth_m * nx - friction_fraction * sx,
        depth_m * ny - friction_fraction * sy,
        depth_m * nz - friction_fraction * sz,
    )


@inline
def move_particle(pos_m: F32Matrix, i: Index, correction_m: Vector, weight: np.float32) -> None:
    """Add `weight` times `correction_m` to the position of particle `i`."""
    pos_m[0, i] += weight * correction_m[0]
    pos_m[1, i] += weight * correction_m[1]
    pos_m[2, i] += weight * correction_m[2]


@inline
def may_reach_floor(
    pos_m: F32Matrix, vel_m_s: F32Matrix, inv_mass: F32Vector, floor_m: float, duration_s: float
) -> bool:
    """Return whether any free particle could reach the floor within `duration_s`, at twice its speed."""
    y, vy, is_near = pos_m[1], vel_m_s[1], False
    for i in range(len(inv_mass)):
        min_y = y[i] - abs(vy[i]) * np.float32(2 * duration_s)
        is_near |= (min_y < np.float32(floor_m + FLOOR_MARGIN_M)) & (inv_mass[i] > 0)
    return is_near


@inline
def project_solid_collisions(
    pos_m: F32Matrix,
    predicted_m: F32Matrix,
    vel_m_s: F32Matrix,
    inv_mass: F32Vector,
    balls: F32Matrix,
    floor_m: float,
    friction: float,
    dt_s: float,
) -> None:
    """Advance the balls, and project particles out of them and the floor. A ball is (centre, velocity, radius)."""
    dt, zero, one = np.float32(dt_s), np.float32(0), np.float32(1)
    for ball in balls:
        for axis in range(3):
            ball[axis] += ball[3 + axis] * dt
        for i in range(len(inv_mass)):
            dx, dy, dz = pos_m[0, i] - ball[0], pos_m[1, i] - ball[1], pos_m[2, i] - ball[2]
            distance_sq = dx * dx + dy * dy + dz * dz
            if distance_sq < ball[6] * ball[6] and inv_mass[i] > 0:
                distance = np.float32(math.sqrt(distance_sq)) + EPSILON
                sx, sy, sz = get_displacement(pos_m, predicted_m, vel_m_s, i, dt)
                slip = sx - ball[3] * dt, sy - ball[4] * dt, sz - ball[5] * dt
                normal = dx / distance, dy / distance, dz / distance
                move_particle(pos_m, i, compute_contact_correction(normal, ball[6] - distance, slip, friction), one)
    if floor_m > -math.inf:
        for i in range(len(inv_mass)):
            depth = np.float32(floor_m) - pos_m[1, i]
            if depth > 0 and inv_mass[i] > 0:
                slip = get_displacement(pos_m, predicted_m, vel_m_s, i, dt)
                move_particle(pos_m, i, compute_contact_correction((zero, one, zero), depth, slip, friction), one)


@inline
def project_self_collisions(
    pos_m: F32Matrix,
    predicted_m: F32Matrix,
    vel_m_s: F32Matrix,
    inv_mass: F32Vector,
    pairs: I32Matrix,
    min_distance_m: float,
    friction: float,
    dt_s: float,
) -> None:
    """Keep the two particles of each pair at least `min_distance_m` apart."""
    dt, min_distance = np.float32(dt_s), np.float32(min_distance_m)
    for pair in range(len(pairs)):
        i, j = np.uint32(pairs[pair, 0]), np.uint32(pairs[pair, 1])
        dx, dy, dz = pos_m[0, i] - pos_m[0, j], pos_m[1, i] - pos_m[1, j], pos_m[2, i] - pos_m[2, j]
        distance_sq = dx * dx + dy * dy + dz * dz
        if distance_sq < min_distance * min_distance:
            distance = np.float32(math.sqrt(distance_sq)) + EPSILON
            ix, iy, iz = get_displacement(pos_m, predicted_m, vel_m_s, i, dt)
            jx, jy, jz = get_displacement(pos_m, predicted_m, vel_m_s, j, dt)
            normal = dx / distance, dy / distance, dz / distance
            slip = ix - jx, iy - jy, iz - jz
            correction = compute_contact_correction(normal, min_distance - distance, slip, friction)
            inv_mass_sum = inv_mass[i] + inv_mass[j] + EPSILON
            move_particle(pos_m, i, correction, inv_mass[i] / inv_mass_sum)
            move_particle(pos_m, j, correction, -inv_mass[j] / inv_mass_sum)


@kernel(boundscheck=False)
def remove_adjacent_pairs(pairs: I32Matrix, grid_indices: I32Matrix) -> int:
    """Compact `pairs` to those that are not mesh neighbours, which edges keep apart. Return their count."""
    kept_count = 0
    for pair in range(len(pairs)):
        i, j = np.uint32(pairs[pair, 0]), np.uint32(pairs[pair, 1])
        row_offset, column_offset = grid_indices[0, i] - grid_indices[0, j], grid_indices[1, i] - grid_indices[1, j]
        pairs[kept_count, 0], pairs[kept_count, 1] = i, j
        kept_count += 1 if row_offset * row_offset + column_offset * column_offset > 2 else 0
    return kept_count
