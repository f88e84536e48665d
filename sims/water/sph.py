"""Weakly compressible SPH (Monaghan 1994) in two dimensions, with Wendland's kernel and a linear equation of state.

Density is relative to the rest density, and pressure is divided by the rest density. `state` has the rows x, y, u and
v, in the tank's frame with the origin at its lower left corner, then the last density, then the particle's ID. Each
pair is visited once, and acts on both particles.
"""

import math

import numpy as np

from sims.arrays import F32Matrix, F32Vector, F64Vector, I32Vector
from sims.kernels import inline, kernel
from sims.lanes import Lanes, four, load, store

F = np.float32
#: x, y, u, v and the pressure term.
Particle = tuple[F, F, F, F, F]
ZERO, ONE = F(0), F(1)
#: The kernel's support radius. At rest it holds 18 neighbours.
SUPPORT_SPACINGS = 2.3
#: Cells are one support radius high, and this many times narrower, so that few candidates are out of range.
CELLS_PER_SUPPORT = 3
#: The SIMD width. As many padding particles, far from the tank, follow the last particle.
LANE_COUNT = 4
#: The row of `state` that holds each particle's ID, which sorting preserves.
ID_ROW = 5
ROW_PITCH = math.sqrt(3) / 2

#: (distance in support radii, row offset) from a point of a triangular lattice to each point around it.
LATTICE = [(math.hypot(a + b / 2, b * ROW_PITCH) / SUPPORT_SPACINGS, b) for a in range(-4, 5) for b in range(-3, 4)]
#: Sums approximate integrals, so each is normalised to be exact on that lattice.
REST_WEIGHT = sum((1 - q) ** 4 * (1 + 4 * q) for q, _ in LATTICE if q < 1)
REST_GRADIENT = sum(10 * q**2 * (1 - q) ** 3 for q, _ in LATTICE if q < 1)
#: A boundary replaces the lattice rows that it displaces. Its weight falls as a cube, and its repulsion as a square.
BOUNDARY_WEIGHT = F(
    sum((1 - q) ** 4 * (1 + 4 * q) for q, b in LATTICE if q < 1 and b < 0) / (1 - ROW_PITCH / SUPPORT_SPACINGS) ** 3
)
BOUNDARY_REPULSION = sum(
    -2 * b * ROW_PITCH / SUPPORT_SPACINGS * (1 - q) ** 3 for q, b in LATTICE if q < 1 and b < 0
) / float(BOUNDARY_WEIGHT * (1 - ROW_PITCH / SUPPORT_SPACINGS) ** 2)
#: Without this limit, water that is trapped against a wall would eject particles.
MAX_DENSITY = F(1.3)
#: Pressure is extrapolated by this many substeps. That is a bulk viscosity: it damps sound, but not the flow.
PRESSURE_EXTRAPOLATION = F(0.6)


@inline
def positive_part(value: F) -> F:
    return value if value > ZERO else ZERO


@inline
def select_pair(i: int, count: int, buckets: I32Vector) -> tuple[np.uint32, np.uint32, int]:
    """Return two particles that share each load and store of a sweep, and the index of the last real one.

    If particle `i` + 1 is not in a nearby cell of the same row, the second is a padding particle.
    """
    is_paired = i + 1 < count and buckets[np.uint32(i + 1)] - buckets[np.uint32(i)] <= CELLS_PER_SUPPORT
    return np.uint32(i), np.uint32(i + 1 if is_paired else count), i + 1 if is_paired else i


@inline
def get_candidate_ranges(
    i: int, last: int, buckets: I32Vector, bucket_starts: I32Vector, row_stride: int
) -> tuple[int, int, int, int]:
    """Return the candidates of particles `i` to `last`: those after `i` in its row of cells, and those nearby above.

    The result is (start, end of the first range, start of the second range, stop), for a sweep of one vector at a time.
    Each range is extended to fill its last vector, which is harmless provided that the two do not overlap.
    """
    left, right = buckets[np.uint32(i)] - CELLS_PER_SUPPORT, buckets[np.uint32(last)] + CELLS_PER_SUPPORT + 1
    row_end = i + 1 + ((bucket_starts[np.uint32(right)] - i - 1 + LANE_COUNT - 1) & -LANE_COUNT)
    above_start = max(bucket_starts[np.uint32(left + row_stride)], row_end)
    return i + 1 if i + 1 < row_end else above_start, row_end, above_start, bucket_starts[np.uint32(right + row_stride)]


@inline
def get_support_margin(support: F, distance_sq: Lanes) -> Lanes:
    """Return max(`support` - distance, 0)."""
    distance: Lanes = math.sqrt(distance_sq)
    return support - min(distance, support)


@inline
def evaluate_kernel(dx: Lanes, dy: Lanes, support: F) -> Lanes:
    """Return Wendland's (1 - q)⁴(1 + 4q), where q = distance / `support`, times `support`⁵ / 4."""
    margin = get_support_margin(support, dx * dx + dy * dy)
    square = margin * margin
    return square * square * (F(1.25) * support - margin)


@inline
def sum_lanes(sums: Lanes) -> F:
    return (sums[0] + sums[2]) + (sums[1] + sums[3])


@kernel(boundscheck=False)
def accumulate_weights(
    count: int,
    state: F32Matrix,
    buckets: I32Vector,
    bucket_starts: I32Vector,
    row_stride: int,
    support_m: float,
    weight: F32Vector,
) -> None:
    """Add to each particle's `weight` the kernel of every neighbour."""
    x, y, support, i = state[0], state[1], F(support_m), 0
    self_weight = evaluate_kernel(ZERO, ZERO, support)
    while i < count:
        a, b, last = select_pair(i, count, buckets)
        xa, ya, xb, yb, sum_a, sum_b = x[a], y[a], x[b], y[b], four(0), four(0)
        j, jump_from, jump_to, stop = get_candidate_ranges(i, last, buckets, bucket_starts, row_stride)
        while j < jump_from or j < stop:
            xj, yj = load(x, j), load(y, j)
            weight_a, weight_b = evaluate_kernel(xa - xj, ya - yj, support), evaluate_kernel(xb - xj, yb - yj, support)
            store(weight, j, load(weight, j) + (weight_a + weight_b))
            sum_a, sum_b = sum_a + weight_a, sum_b + weight_b
            j = jump_to if j + LANE_COUNT == jump_from else j + LANE_COUNT
        weight[a] += sum_lanes(sum_a)
        # Particle b is among its own candidates, so its self weight has been added twice.
        weight[b] += sum_lanes(sum_b) - F(2) * self_weight
        i = last + 1


@inline
def compute_pair_force(
    particle: Particle, others: tuple[Lanes, ...], support: F, viscosity: F, softening: F
) -> tuple[Lanes, Lanes]:
    """Return the force of pressure and of Monaghan and Gingold's (1983) viscosity. Both are central."""
    dx, dy, du, dv = particle[0] - others[0], particle[1] - others[1], particle[2] - others[2], particle[3] - others[3]
    distance_sq = dx * dx + dy * dy
    margin = get_support_margin(support, distance_sq)
    viscous_term = viscosity * (du * dx + dv * dy) / (distance_sq + softening)
    force = margin * margin * margin * (particle[4] + others[4] - viscous_term)
    return force * dx, force * dy


@kernel(boundscheck=False)
def accumulate_forces(
    count: int, state: F32Matrix, buckets: I32Vector, bucket_starts: I32Vector, row_stride: int, support_m: float,
    viscosity_m2_s: float, pressure_term: F32Vector, ax: F32Vector, ay: F32Vector,
) -> None:  # fmt: skip
    """Add to each particle's acceleration the force of every neighbour."""
    x, y, u, v, i = state[0], state[1], state[2], state[3], 0
    constants = F(support_m), F(8 * viscosity_m2_s * get_gradient_scale(support_m)), F(0.0025 * support_m**2)
    while i < count:
        a, b, last = select_pair(i, count, buckets)
        particle_a, particle_b = (x[a], y[a], u[a], v[a], pressure_term[a]), (x[b], y[b], u[b], v[b], pressure_term[b])
        sum_ax = sum_ay = sum_bx = sum_by = four(0)
        j, jump_from, jump_to, stop = get_candidate_ranges(i, last, buckets, bucket_starts, row_stride)
        while j < jump_from or j < stop:
            others = load(x, j), load(y, j), load(u, j), load(v, j), load(pressure_term, j)
            force_ax, force_ay = compute_pair_force(particle_a, others, *constants)
            force_bx, force_by = compute_pair_force(particle_b, others, *constants)
            store(ax, j, load(ax, j) - (force_ax + force_bx))
            store(ay, j, load(ay, j) - (force_ay + force_by))
            sum_ax, sum_ay, sum_bx, sum_by = sum_ax + force_ax, sum_ay + force_ay, sum_bx + force_bx, sum_by + force_by
            j = jump_to if j + LANE_COUNT == jump_from else j + LANE_COUNT
        ax[a], ay[a] = ax[a] + sum_lanes(sum_ax), ay[a] + sum_lanes(sum_ay)
        ax[b], ay[b] = ax[b] + sum_lanes(sum_bx), ay[b] + sum_lanes(sum_by)
        i = last + 1


@inline
def get_gradient_scale(support_m: float) -> float:
    """The kernel's gradient is this, times `get_support_margin` cubed, times the vector between two particles."""
    return 20 / (REST_GRADIENT * support_m**5)


@inline
def evaluate_boundary_kernel(distance: F, inv_support: F) -> tuple[F, F]:
    """Return a boundary's weight and unscaled gradient. A mirror particle would be at twice `distance`."""
    margin = positive_part(ONE - F(2) * inv_support * positive_part(distance))
    gradient = BOUNDARY_WEIGHT * margin * margin
    return gradient * margin, gradient


@kernel(reorder=True, boundscheck=False)
def compute_pressures(
    count: int, state: F32Matrix, tank_size_m: F64Vector, ball: F64Vector, support_m: float, sound_m_s: float,
    friction_per_s: float, spin_rad_s: float,
    weight: F32Vector, pressure_term: F32Vector, ax: F32Vector, ay: F32Vector, ball_force: F64Vector,
) -> None:  # fmt: skip
    """Convert `weight` to density and then to pressure, and initialise each acceleration with the boundary forces.

    `pressure_term` is pressure over density squared, times the gradient scale. `ball` is x, y, u, v and radius.
    """
    x, y, u, v = state[0], state[1], state[2], state[3]
    half_x, half_y, inv_support = F(tank_size_m[0] / 2), F(tank_size_m[1] / 2), F(1 / support_m)
    ball_x, ball_y, ball_u, ball_v, radius = F(ball[0]), F(ball[1]), F(ball[2]), F(ball[3]), F(ball[4])
    stiffness, repulsion = F(sound_m_s**2 * get_gradient_scale(support_m)), F(BOUNDARY_REPULSION * support_m**4)
    friction, spin, weight_scale = F(friction_per_s), F(spin_rad_s), F(4 / support_m**5)
    reaction_x, reaction_y = ZERO, ZERO
    for i in range(count):
        cx, cy, dx, dy = x[i] - half_x, y[i] - half_y, x[i] - ball_x, y[i] - ball_y
        distance = np.sqrt(dx * dx + dy * dy) + F(1e-9)
        side_weight, side_gradient = evaluate_boundary_kernel(half_x - abs(cx), inv_support)
        floor_weight, floor_gradient = evaluate_boundary_kernel(half_y - abs(cy), inv_support)
        ball_weight, ball_gradient = evaluate_boundary_kernel(distance - radius, inv_support)
        density = (weight[i] * weight_scale + ONE + side_weight + floor_weight + ball_weight) * F(1 / REST_WEIGHT)
        density = density if density < MAX_DENSITY else MAX_DENSITY
        excess, previous_excess = positive_part(density - ONE), positive_part(state[4, i] - ONE)
        extrapolated_excess = positive_part(excess + PRESSURE_EXTRAPOLATION * (excess - previous_excess))
        term = stiffness * extrapolated_excess / (density * density)
        weight[i], pressure_term[i] = density, term
        wall_repulsion, wall_friction = term * repulsion, friction * (side_weight + floor_weight)
        ball_repulsion = wall_repulsion * ball_gradient / distance
        fx = ball_repulsion * dx + friction * ball_weight * (ball_u - u[i])
        fy = ball_repulsion * dy + friction * ball_weight * (ball_v - v[i])
        wall_fx = wall_repulsion * (side_gradient if cx < ZERO else -side_gradient)
        wall_fy = wall_repulsion * (floor_gradient if cy < ZERO else -floor_gradient)
        ax[i] = fx + wall_fx - wall_friction * (u[i] + spin * cy)
        ay[i] = fy + wall_fy - wall_friction * (v[i] - spin * cx)
        reaction_x -= fx
        reaction_y -= fy
    ball_force[0], ball_force[1] = reaction_x, reaction_y
