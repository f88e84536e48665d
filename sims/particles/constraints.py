"""The constraints, projected in sequence so that each uses the previous one's result (Gauss-Seidel).

A constraint C(x) = 0 moves each of its particles by w ∇C Δλ, where w is the particle's inverse mass, and

    Δλ = -k (C + α λ / dt²) / (Σ w |∇C|² + α / dt²).

PBD (Müller et al. 2007, eq. 9) has a stiffness k and no compliance α. XPBD (Macklin, Müller and Chentanez 2016,
eq. 18) has k = 1, and accumulates the Lagrange multiplier λ over the substep. For a rigid constraint they are equal.

Links and contacts are projected two at a time, one in each SIMD lane; see `graph_colouring`. Areas and walls put x and
y in the lanes.
"""

import math

import numpy as np

from sims.arrays import F64Matrix, F64Vector, I32Matrix
from sims.kernels import inline, kernel
from sims.lanes import Lanes, lanes, load, store, transpose
from sims.numerics.pbd import EPSILON, compute_distance_correction

from .interleaved import (
    IndexPair,
    apply_corrections,
    get_index_pair,
    get_offsets,
    load_inv_masses,
    load_point,
    store_point,
)
from .rig import HEIGHT_M

#: The rows of `link_table`: rest length, α / dt², effective mass k / (Σ w + α / dt²), w at each end, and λ.
REST_LENGTH, ALPHA_TILDE, EFFECTIVE_MASS, W_A, W_B, MULTIPLIER = range(6)
#: The rows of `gaps_m`: the separation to enforce now, that at rest, and the `approach_m` that wakes the contact.
CURRENT_GAP, REST_GAP, WAKE_THRESHOLD = range(3)
Index = int | np.uint32
#: This many particles are tested against the walls at once.
WALL_BLOCK_SIZE = 8


@kernel(boundscheck=False)
def project_links(points: F64Vector, links: I32Matrix, link_table: F64Matrix) -> None:
    """Project the distance constraints C = |a - b| - rest."""
    for k in range(0, len(links) - 1, 2):
        a, b, multiplier = get_index_pair(links, k, 0), get_index_pair(links, k, 1), load(link_table[MULTIPLIER], k)
        a0, a1 = load_point(points, a[0]), load_point(points, a[1])
        b0, b1 = load_point(points, b[0]), load_point(points, b[1])
        d0, d1 = a0 - b0, a1 - b1
        dx_sq, dy_sq = transpose(d0 * d0, d1 * d1)
        length_sq = dx_sq + dy_sq + EPSILON
        # By Hooke's law, this is the link's length at the tension accumulated so far.
        allowed_m = load(link_table[REST_LENGTH], k) - load(link_table[ALPHA_TILDE], k) * multiplier
        correction = compute_distance_correction(length_sq, allowed_m, load(link_table[EFFECTIVE_MASS], k))
        store(link_table[MULTIPLIER], k, multiplier - correction * math.sqrt(length_sq))
        scale_a, scale_b = correction * load(link_table[W_A], k), correction * load(link_table[W_B], k)
        # The second link may be padding, so the first is stored last.
        store_point(points, a[1], a1 - scale_a[1] * d1)
        store_point(points, b[1], b1 + scale_b[1] * d1)
        store_point(points, a[0], a0 - scale_a[0] * d0)
        store_point(points, b[0], b0 + scale_b[0] * d0)


@kernel(reorder=True, boundscheck=False)
def compute_ring_area(pos_m: F64Matrix, first: int, end: int) -> float:
    """Return the area inside particles [first, end), by the shoelace formula."""
    x, y, next_x, next_y = pos_m[0, first:end], pos_m[1, first:end], pos_m[0, first + 1 :], pos_m[1, first + 1 :]
    twice_area = x[-1] * y[0] - x[0] * y[-1]
    for k in range(len(x) - 1):
        twice_area += x[k] * next_y[k] - next_x[k] * y[k]
    return twice_area / 2


@kernel(boundscheck=False)
def project_areas(
    points: F64Vector, inv_mass: F64Vector, blobs: I32Matrix, rest_area_m2: F64Vector, gradients: F64Vector
) -> None:
    """Project C = area - rest for each ring. At a particle, ∇C is half its neighbours' chord, rotated outwards."""
    for blob in range(len(blobs)):
        first, end = np.uint32(blobs[blob, 0]), np.uint32(blobs[blob, 1])
        previous_point, point = load_point(points, end - 2), load_point(points, end - 1)
        shoelace = denominator = lanes(0, 0)
        i = np.uint32(end - 1)
        for next_index in range(first, end):
            next_point = load_point(points, next_index)
            chord = next_point - previous_point
            normal = lanes(chord[1], chord[0])
            gradient = inv_mass[i] * normal
            store_point(gradients, i, gradient)
            shoelace, denominator = shoelace + point * normal, denominator + gradient * normal
            previous_point, point, i = point, next_point, np.uint32(next_index)
        multiplier = (rest_area_m2[blob] - shoelace[0] / 2) / ((denominator[0] + denominator[1]) / 4 + 1e-9)
        step = multiplier * lanes(0.5, -0.5)
        for j in range(first, end):
            store_point(points, j, load_point(points, j) + step * load_point(gradients, j))


@inline
def find_closest_point(dx: Lanes, dy: Lanes, ex: Lanes, ey: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    """Return t in [0, 1] for the point of segment (ex, ey) closest to (dx, dy), and the offset from that point."""
    t = min(max((dx * ex + dy * ey) / (ex * ex + (ey * ey + EPSILON)), 0.0), 1.0)
    return t, dx - t * ex, dy - t * ey


@inline
def get_offset_from_link(pos_m: F64Matrix, p: Index, a: Index, b: Index) -> tuple[float, float, float]:
    """Apply `find_closest_point` to particle `p` and the link from `a` to `b`."""
    x, y = pos_m[0], pos_m[1]
    return find_closest_point(x[p] - x[a], y[p] - y[a], x[b] - x[a], y[b] - y[a])


@inline
def compute_friction(slip_m: Lanes, depth_m: Lanes, friction: float) -> Lanes:
    """Return the part of `slip_m` to cancel: by Coulomb's law, at most `friction` times `depth_m`."""
    return min(max(slip_m, -friction * depth_m), friction * depth_m)


@inline
def get_displacements(points: F64Vector, previous: F64Vector, i: IndexPair) -> tuple[Lanes, Lanes]:
    """Return dx and dy of two particles so far in this substep."""
    return transpose(
        load_point(points, i[0]) - load_point(previous, i[0]), load_point(points, i[1]) - load_point(previous, i[1])
    )


@inline
def update_approach_bound(points: F64Vector, last_checked: F64Vector) -> float:
    """Return an upper bound on how far any gap has closed since `last_checked`, and update `last_checked`."""
    min_delta = max_delta = load_point(points, 0) - load_point(last_checked, 0)
    for i in range(len(points) // 2):
        position = load_point(points, i)
        delta = position - load_point(last_checked, i)
        min_delta, max_delta = min(min_delta, delta), max(max_delta, delta)
        store_point(last_checked, i, position)
    squares = (max_delta - min_delta) * (max_delta - min_delta)
    return math.sqrt(squares[0] + squares[1])


@kernel(boundscheck=False)
def project_contacts(
    points: F64Vector,
    previous: F64Vector,
    inv_mass: F64Vector,
    contacts: I32Matrix,
    gaps_m: F64Matrix,
    friction: float,
    approach_m: float,
) -> None:
    """Project C = distance - gap ≥ 0 between particle p and the link from a to b, or a particle if a = b.

    A contact is (p, a, b, side). The side is -1 if p is trapped in a blob, and must exit through that link. Most
    contacts are far from touching, and sleep until `approach_m`, the sum of `update_approach_bound`, reaches their
    threshold.
    """
    for k in range(0, len(contacts) - 1, 2):
        if approach_m < gaps_m[WAKE_THRESHOLD, np.uint32(k)]:
            continue
        p, a = get_index_pair(contacts, k, 0), get_index_pair(contacts, k, 1)
        b, gap_m = get_index_pair(contacts, k, 2), load(gaps_m[CURRENT_GAP], k)
        (dx, dy), (ex, ey) = get_offsets(points, a, p), get_offsets(points, a, b)
        t, dx, dy = find_closest_point(dx, dy, ex, ey)
        distance_sq, sides = dx * dx + dy * dy, (contacts[np.uint32(k), 3], contacts[np.uint32(k + 1), 3])
        overlap, is_trapped = gap_m * gap_m - distance_sq, sides[0] | sides[1] < 0
        if not (is_trapped or overlap[0] > 0 or overlap[1] > 0):
            clearance_m = math.sqrt(distance_sq) - load(gaps_m[REST_GAP], k)
            gaps_m[WAKE_THRESHOLD, np.uint32(k)] = approach_m + (
                min(clearance_m[0], clearance_m[1]) if sides[1] else clearance_m[0]
            )
            continue
        distance_m = math.sqrt(distance_sq) + EPSILON
        if is_trapped:
            cross = dx * ey - dy * ex
            distance_m *= lanes(sides[0] if cross[0] < 0 else 1, sides[1] if cross[1] < 0 else 1)
        s, inv_distance = 1 - t, 1 / distance_m
        nx, ny, depth_m = dx * inv_distance, dy * inv_distance, max(gap_m - distance_m, 0.0)
        (px, py) = get_displacements(points, previous, p)
        (ax, ay) = get_displacements(points, previous, a)
        (bx, by) = get_displacements(points, previous, b)
        friction_m = compute_friction((py - s * ay - t * by) * nx - (px - s * ax - t * bx) * ny, depth_m, friction)
        effective_mass_kg = 1 / (
            load_inv_masses(inv_mass, p)
            + s * s * load_inv_masses(inv_mass, a)
            + t * t * load_inv_masses(inv_mass, b)
            + EPSILON
        )
        x = effective_mass_kg * (depth_m * nx + friction_m * ny)
        y = effective_mass_kg * (depth_m * ny - friction_m * nx)
        apply_corrections(points, inv_mass, p, 1.0, x, y)
        apply_corrections(points, inv_mass, a, -1.0, s * x, s * y)
        apply_corrections(points, inv_mass, b, -1.0, t * x, t * y)


@inline
def get_wall_penetration(points: F64Vector, max_offsets_m: F64Vector, i: int) -> Lanes:
    """Return how far particle `i` exceeds its maximum offset from the centre of the room, in x and in y."""
    return abs(load_point(points, i) - lanes(0, HEIGHT_M / 2)) - load_point(max_offsets_m, i)


@kernel(boundscheck=False)
def project_walls(points: F64Vector, previous: F64Vector, max_offsets_m: F64Vector, friction: float) -> None:
    """Keep each particle within `max_offsets_m` of the centre of the room, with friction along the wall."""
    count = len(points) // 2
    for first in range(0, count, WALL_BLOCK_SIZE):
        # Early exit: most blocks touch no wall.
        if first + WALL_BLOCK_SIZE <= count:
            max_depth = get_wall_penetration(points, max_offsets_m, first)
            for k in range(1, WALL_BLOCK_SIZE):
                max_depth = max(max_depth, get_wall_penetration(points, max_offsets_m, first + k))
            if max_depth[0] <= 0 and max_depth[1] <= 0:
                continue
        for i in range(first, min(first + WALL_BLOCK_SIZE, count)):
            position, depth = load_point(points, i), max(get_wall_penetration(points, max_offsets_m, i), lanes(0, 0))
            if depth[0] + depth[1] > 0:
                penetration = min(max(position - lanes(0, HEIGHT_M / 2), -depth), depth)
                friction_m = compute_friction(position - load_point(previous, i), lanes(depth[1], depth[0]), friction)
                store_point(points, i, position - penetration - friction_m)
