"""One step of the water and its ball, as a number of equal substeps."""

import math

import numpy as np

from sims.arrays import F32Matrix, F32Vector, F64Vector, I32Vector
from sims.kernels import inline, kernel
from sims.spatial_hash import count_buckets, get_cell_index, reserve_index

from .sph import (
    CELLS_PER_SUPPORT,
    ID_ROW,
    LANE_COUNT,
    ONE,
    ROW_PITCH,
    SUPPORT_SPACINGS,
    ZERO,
    F,
    accumulate_forces,
    accumulate_weights,
    compute_pressures,
    positive_part,
)

#: A particle that exceeded this fraction of the speed of sound could tunnel through others.
MAX_MACH = 0.6
#: The minimum distance from a particle to a boundary. At rest the distance is twice this.
BOUNDARY_MARGIN_SPACINGS = ROW_PITCH / 4
BALL_RESTITUTION = 0.4
PADDING_X_M = 1000.0


@kernel(boundscheck=False)
def run_substeps(
    substeps: int, dt_s: float, count: int, state: F32Matrix, sorted_state: F32Matrix,
    bucket_starts: I32Vector, row_stride: int, buckets: I32Vector,
    density: F32Vector, pressure_term: F32Vector, ax: F32Vector, ay: F32Vector,
    tank_size_m: F64Vector, tilt_rad: float, spin_rad_s: float,
    ball: F64Vector, ball_force: F64Vector, ball_inv_mass: float,
    spacing_m: float, sound_m_s: float, viscosity_m2_s: float, gravity_m_s2: float,
) -> None:  # fmt: skip
    """Advance the particles, which reorders them.

    The ball's mass is in particle masses. If `ball_inv_mass` is 0, it keeps its velocity.
    """
    support_m, friction_per_s = SUPPORT_SPACINGS * spacing_m, viscosity_m2_s / spacing_m**2
    for substep in range(substeps):
        angle_rad = tilt_rad + substep * dt_s * spin_rad_s
        gx, gy = -gravity_m_s2 * math.sin(angle_rad), -gravity_m_s2 * math.cos(angle_rad)
        sort_particles(count, state, sorted_state, support_m, bucket_starts, row_stride, buckets)
        density[:] = 0
        accumulate_weights(count, sorted_state, buckets, bucket_starts, row_stride, support_m, density)
        compute_pressures(
            count, sorted_state, tank_size_m, ball, support_m, sound_m_s, friction_per_s, spin_rad_s,
            density, pressure_term, ax, ay, ball_force,
        )  # fmt: skip
        accumulate_forces(
            count, sorted_state, buckets, bucket_starts, row_stride, support_m, viscosity_m2_s, pressure_term, ax, ay
        )
        integrate_ball(ball, ball_force, ball_inv_mass, gx, gy, tank_size_m, spin_rad_s, dt_s)
        integrate_particles(
            count, sorted_state, ax, ay, gx, gy, ball, tank_size_m, spin_rad_s, MAX_MACH * sound_m_s,
            spacing_m, dt_s, state,
        )  # fmt: skip
        for i in range(count):
            state[4, i] = density[i]
        for i in range(count):
            state[ID_ROW, i] = sorted_state[ID_ROW, i]


@inline
def assign_buckets(count: int, state: F32Matrix, support_m: float, row_stride: int, buckets: I32Vector) -> None:
    inv_cell_width, inv_cell_height = F(CELLS_PER_SUPPORT / support_m), F(1 / support_m)
    for i in range(count):
        buckets[i] = get_cell_index(state[0, i], inv_cell_width) + np.int32(row_stride) * get_cell_index(
            state[1, i], inv_cell_height
        )


@kernel(boundscheck=False)
def sort_particles(
    count: int, state: F32Matrix, sorted_state: F32Matrix, support_m: float,
    bucket_starts: I32Vector, row_stride: int, buckets: I32Vector,
) -> None:  # fmt: skip
    """Sort `state` by bucket into `sorted_state`, append the padding, and store the sorted particles' `buckets`."""
    assign_buckets(count, state, support_m, row_stride, buckets)
    count_buckets(buckets[:count], bucket_starts)
    for i in range(count):
        k = reserve_index(bucket_starts, buckets[i])
        for quantity in range(ID_ROW + 1):
            sorted_state[quantity, k] = state[quantity, i]
    for padding in range(count, count + LANE_COUNT):
        sorted_state[0, padding] = PADDING_X_M
    assign_buckets(count, sorted_state, support_m, row_stride, buckets)


@inline
def rotate_axes(x: F, y: F, cos: F, sin: F) -> tuple[F, F]:
    """Return the components of (x, y) along axes that are rotated anticlockwise."""
    return cos * x + sin * y, cos * y - sin * x


@inline
def collide_with_walls(position: F, speed: F, limit: F, wall_speed: F, restitution: F) -> tuple[F, F]:
    """Clamp `position`, even if it is NaN, to ±`limit`. Return it with the speed after any collision."""
    clamped = position if position < limit else limit
    clamped = clamped if clamped > -limit else -limit
    relative_speed = speed - wall_speed
    return clamped, wall_speed - restitution * relative_speed if (position - clamped) * relative_speed > ZERO else speed


@kernel(boundscheck=False)
def integrate_particles(
    count: int, state: F32Matrix, ax: F32Vector, ay: F32Vector, gx: float, gy: float, ball: F64Vector,
    tank_size_m: F64Vector, spin_rad_s: float, max_speed_m_s: float, spacing_m: float, dt_s: float,
    next_state: F32Matrix,
) -> None:  # fmt: skip
    """Take a semi-implicit Euler substep. An isolated particle has no pressure, so boundaries also clamp it here."""
    dt, spin, max_speed, margin = F(dt_s), F(spin_rad_s), F(max_speed_m_s), F(BOUNDARY_MARGIN_SPACINGS * spacing_m)
    cos, sin = F(math.cos(spin_rad_s * dt_s)), F(math.sin(spin_rad_s * dt_s))
    half_x, half_y, radius = F(tank_size_m[0] / 2), F(tank_size_m[1] / 2), F(ball[4]) + margin
    ball_x, ball_y, ball_u, ball_v = F(ball[0]) - half_x, F(ball[1]) - half_y, F(ball[2]), F(ball[3])
    for i in range(count):
        u, v = rotate_axes(state[2, i] + dt * (ax[i] + F(gx)), state[3, i] + dt * (ay[i] + F(gy)), cos, sin)
        speed = np.sqrt(u * u + v * v)
        speed_scale = max_speed / speed if speed > max_speed else ONE
        u, v = u * speed_scale, v * speed_scale
        x, y = rotate_axes(state[0, i] - half_x, state[1, i] - half_y, cos, sin)
        x, y = x + dt * u, y + dt * v
        distance = np.sqrt((x - ball_x) * (x - ball_x) + (y - ball_y) * (y - ball_y))
        inv_distance = ONE / (distance + F(1e-9))
        nx, ny, depth = (x - ball_x) * inv_distance, (y - ball_y) * inv_distance, positive_part(radius - distance)
        closing_speed = positive_part((ball_u - u) * nx + (ball_v - v) * ny) if depth > ZERO else ZERO
        depth = depth if depth < margin else margin
        x, u = collide_with_walls(x + depth * nx, u + closing_speed * nx, half_x - margin, -spin * y, ZERO)
        y, v = collide_with_walls(y + depth * ny, v + closing_speed * ny, half_y - margin, spin * x, ZERO)
        next_state[0, i], next_state[1, i], next_state[2, i], next_state[3, i] = x + half_x, y + half_y, u, v


@inline
def integrate_ball(
    ball: F64Vector, ball_force: F64Vector, inv_mass: float, gx: float, gy: float,
    tank_size_m: F64Vector, spin_rad_s: float, dt_s: float,
) -> None:  # fmt: skip
    """Apply gravity and the reaction to the ball's forces on the water, which alone gives buoyancy and drag."""
    if ball[4] <= 0:
        return
    if inv_mass > 0:
        ball[2] += dt_s * (gx + inv_mass * ball_force[0])
        ball[3] += dt_s * (gy + inv_mass * ball_force[1])
    cos, sin = F(math.cos(spin_rad_s * dt_s)), F(math.sin(spin_rad_s * dt_s))
    half_x, half_y = tank_size_m[0] / 2, tank_size_m[1] / 2
    u, v = rotate_axes(ball[2], ball[3], cos, sin)
    x, y = rotate_axes(ball[0] - half_x, ball[1] - half_y, cos, sin)
    x, u = collide_with_walls(F(x + dt_s * u), u, F(half_x - ball[4]), F(-spin_rad_s * y), F(BALL_RESTITUTION))
    y, v = collide_with_walls(F(y + dt_s * v), v, F(half_y - ball[4]), F(spin_rad_s * x), F(BALL_RESTITUTION))
    ball[0], ball[1], ball[2], ball[3] = x + half_x, y + half_y, u, v
