"""Collision detection: once per step, finds the contacts that may become active before the next."""

import math

import numpy as np

from sims.arrays import F32Matrix, F64Matrix, F64Vector, I32Matrix, I32Vector, U8Matrix
from sims.kernels import inline, kernel
from sims.spatial_hash import SpatialHash

from .constraints import CURRENT_GAP, REST_GAP, WAKE_THRESHOLD, get_offset_from_link
from .graph_colouring import order_constraints
from .rig import BEAD_RADIUS_M, Rig

#: A contact is included within this distance, plus what its relative speed could close.
CONTACT_MARGIN_M = 0.03
MAX_CONTACTS_PER_PARTICLE = 40


class ContactFinder:
    """Finds contacts between a particle and a shape: a link, or a particle as a link from itself to itself."""

    def __init__(self, rig: Rig) -> None:
        self.rig, count = rig, len(rig)
        self.radius_m, self.blob_ids, self.exclusions = rig.radius_m, rig.get_blob_ids(), build_exclusion_matrix(rig)
        self.shape_indices = np.arange(count + len(rig.links), dtype=np.int32)
        self.shapes = np.vstack([np.repeat(self.shape_indices[:count], 2).reshape(-1, 2), rig.links])
        self.spatial_hash = SpatialHash(len(self.shapes), len(self.shapes) ** 2 // 2 + 1, axis_count=2)
        self.midpoints_m = np.zeros((2, len(self.shapes)), np.float32)
        self.enclosing_blobs = np.zeros(count, np.int32)
        # The last entry of each stays zero. PADDING selects it.
        self.candidates = np.zeros((MAX_CONTACTS_PER_PARTICLE * count + 1, 4), np.int32)
        self.candidate_gaps_m = np.zeros((3, len(self.candidates)))
        #: A column for each contact found, with the rows that `project_contacts` reads.
        self.gaps_m = np.zeros((3, 0))

    def find(self, dt_s: float) -> I32Matrix:
        """Return the contacts that could become active within `dt_s`, in projection order."""
        rig, candidates, gaps_m = self.rig, self.candidates, self.candidate_gaps_m
        if not len(rig):
            return candidates[:0]
        search_radius_m = prepare_broad_phase(
            rig.pos_m, rig.vel_m_s, self.radius_m, self.shapes, dt_s, self.midpoints_m
        )
        pairs = self.spatial_hash.find_close_pairs(self.midpoints_m, self.shape_indices, search_radius_m)
        contact_count = find_trapped_contacts(
            rig.pos_m, rig.blobs, self.radius_m, self.enclosing_blobs, candidates, gaps_m
        )
        contact_count = find_near_contacts(
            rig.pos_m, rig.vel_m_s, self.radius_m, self.shapes, pairs, self.exclusions,
            self.blob_ids, self.enclosing_blobs, dt_s, candidates[:-1], gaps_m, contact_count,
        )  # fmt: skip
        # Sorted by distance, the two contacts of a SIMD pair tend to sleep and wake together.
        nearest_first = gaps_m[WAKE_THRESHOLD, :contact_count].argsort(kind="stable")
        order = order_constraints(candidates, 3, len(rig), nearest_first)
        self.gaps_m = gaps_m.take(order, 1)
        return candidates.take(order, 0)


def build_exclusion_matrix(rig: Rig) -> U8Matrix:
    """Return which pairs never collide: those linked, or so close along the links that they must overlap."""
    matrix, radius_m = np.eye(len(rig), dtype=np.uint8), rig.radius_m.tolist()
    neighbours: list[list[tuple[int, float]]] = [[] for _ in radius_m]
    for (a, b), rest_m in zip(rig.links.tolist(), rig.rest_length_m.tolist(), strict=True):
        neighbours[a].append((b, rest_m))
        neighbours[b].append((a, rest_m))
    for source, radius in enumerate(radius_m):
        frontier, visited = [(source, 0.0)], {source}
        for particle, path_length_m in frontier:
            for neighbour, rest_m in neighbours[particle]:
                if neighbour not in visited and path_length_m < 2 * radius:
                    visited.add(neighbour)
                    frontier.append((neighbour, path_length_m + rest_m))
        matrix[source, list(visited)] = 1
    return matrix | matrix.T


@kernel(boundscheck=False)
def prepare_broad_phase(
    pos_m: F64Matrix, vel_m_s: F64Matrix, radius_m: F64Vector, shapes: I32Matrix, dt_s: float, midpoints_m: F32Matrix
) -> float:
    """Fill `midpoints_m`, and return the radius around a particle that holds those of all shapes it may touch."""
    max_length_sq = max_radius_m = closing_sq = 0.0
    for shape in range(len(shapes)):
        a, b = np.uint32(shapes[shape, 0]), np.uint32(shapes[shape, 1])
        midpoints_m[0, shape], midpoints_m[1, shape] = (pos_m[0, a] + pos_m[0, b]) / 2, (pos_m[1, a] + pos_m[1, b]) / 2
        max_length_sq = max(max_length_sq, (pos_m[0, a] - pos_m[0, b]) ** 2 + (pos_m[1, a] - pos_m[1, b]) ** 2)
        max_radius_m = max(max_radius_m, radius_m[a])
    for axis in range(2):
        min_speed = max_speed = vel_m_s[axis, 0]
        for speed in vel_m_s[axis]:
            min_speed, max_speed = min(min_speed, speed), max(max_speed, speed)
        closing_sq += (max_speed - min_speed) ** 2
    return (
        max_radius_m
        + max(max_radius_m, math.sqrt(max_length_sq) / 2 + BEAD_RADIUS_M)
        + CONTACT_MARGIN_M
        + math.sqrt(closing_sq) * dt_s
    )


@inline
def polygon_contains(x: F64Vector, y: F64Vector, point_x: float, point_y: float) -> bool:
    """Return whether the polygon (x, y) contains a point, by the even-odd rule."""
    is_inside = False
    for k in range(len(x)):
        if (y[k] > point_y) != (y[k - 1] > point_y):
            is_inside ^= point_x < x[k] + (point_y - y[k]) * (x[k - 1] - x[k]) / (y[k - 1] - y[k])
    return is_inside


@kernel(boundscheck=False)
def find_trapped_contacts(
    pos_m: F64Matrix,
    blobs: I32Matrix,
    radius_m: F64Vector,
    enclosing_blobs: I32Vector,
    candidates: I32Matrix,
    gaps_m: F64Matrix,
) -> int:
    """Add a contact with the nearest skin link for each particle that is inside a blob. Return their count."""
    enclosing_blobs[:] = -2
    contact_count = 0
    for blob in range(len(blobs)):
        first, end = blobs[blob, 0], blobs[blob, 1]
        x, y = pos_m[0, first:end], pos_m[1, first:end]
        left, right, bottom, top = x[0], x[0], y[0], y[0]
        for k in range(len(x)):
            left, right, bottom, top = min(left, x[k]), max(right, x[k]), min(bottom, y[k]), max(top, y[k])
        for p in range(len(radius_m)):
            is_in_bounds = left < pos_m[0, p] < right and bottom < pos_m[1, p] < top
            if (
                not is_in_bounds
                or first <= p < end
                or enclosing_blobs[p] >= 0
                or not polygon_contains(x, y, pos_m[0, p], pos_m[1, p])
            ):
                continue
            enclosing_blobs[p], min_distance_m = blob, math.inf
            for a in range(first, end):
                b = a + 1 if a + 1 < end else first
                _, dx, dy = get_offset_from_link(pos_m, p, a, b)
                distance_m = math.sqrt(dx * dx + dy * dy)
                if distance_m < min_distance_m:
                    min_distance_m = distance_m
                    candidates[contact_count, 0], candidates[contact_count, 1] = p, a
                    candidates[contact_count, 2], candidates[contact_count, 3] = b, -1
            gaps_m[CURRENT_GAP, contact_count] = -min_distance_m
            gaps_m[REST_GAP, contact_count] = radius_m[p] + BEAD_RADIUS_M
            gaps_m[WAKE_THRESHOLD, contact_count] = -1
            contact_count += 1
    return contact_count


@kernel(boundscheck=False)
def find_near_contacts(
    pos_m: F64Matrix,
    vel_m_s: F64Matrix,
    radius_m: F64Vector,
    shapes: I32Matrix,
    pairs: I32Matrix,
    exclusions: U8Matrix,
    blob_ids: I32Vector,
    enclosing_blobs: I32Vector,
    dt_s: float,
    candidates: I32Matrix,
    gaps_m: F64Matrix,
    contact_count: int,
) -> int:
    """Append the `pairs` of shapes that could touch within `dt_s`. Return the new `contact_count`."""
    for pair in range(len(pairs)):
        p, shape = np.uint32(min(pairs[pair, 0], pairs[pair, 1])), np.uint32(max(pairs[pair, 0], pairs[pair, 1]))
        if p >= len(radius_m) or contact_count == len(candidates):
            continue
        a, b = np.uint32(shapes[shape, 0]), np.uint32(shapes[shape, 1])
        gap_m = radius_m[p] + (radius_m[a] if a == b else BEAD_RADIUS_M)
        # A bead is no thicker than its links, whose contacts cover those between beads.
        if (a == b and gap_m <= 2 * BEAD_RADIUS_M) or exclusions[p, a] or exclusions[p, b]:
            continue
        # A blob's skin ignores a trapped particle and that particle's links, which would keep it inside.
        if enclosing_blobs[p] == blob_ids[a] or enclosing_blobs[a] == blob_ids[p] or enclosing_blobs[b] == blob_ids[p]:
            continue
        t, dx, dy = get_offset_from_link(pos_m, p, a, b)
        vx = vel_m_s[0, p] - (1 - t) * vel_m_s[0, a] - t * vel_m_s[0, b]
        vy = vel_m_s[1, p] - (1 - t) * vel_m_s[1, a] - t * vel_m_s[1, b]
        distance_m = math.sqrt(dx * dx + dy * dy)
        if distance_m < gap_m + CONTACT_MARGIN_M + math.sqrt(vx * vx + vy * vy) * dt_s:
            candidates[contact_count, 0], candidates[contact_count, 1] = p, a
            candidates[contact_count, 2], candidates[contact_count, 3] = b, 1
            gaps_m[CURRENT_GAP, contact_count], gaps_m[REST_GAP, contact_count] = min(distance_m, gap_m), gap_m
            gaps_m[WAKE_THRESHOLD, contact_count] = distance_m - gap_m
            contact_count += 1
    return contact_count
