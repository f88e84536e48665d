"""The geometry of the pointer's tools: picking, building and cutting."""

from itertools import dropwhile

import numpy as np
from numpy.typing import NDArray

from sims.particles import parts
from sims.particles.contacts import polygon_contains
from sims.particles.rig import BEAD_RADIUS_M, HALF_WIDTH_M, HEIGHT_M, Kind, Rig
from sims.toolkit.dragging import find_nearest

STRAND_KINDS = {"rope": Kind.ROPE, "chain": Kind.CHAIN, "elastic": Kind.ELASTIC}
#: The default sizes for a click: the length of a strand or a bridge, and the radius of a blob or a ball.
CLICK_SPAN_M, CLICK_RADIUS_M = 0.9, {"blob": 0.22, "ball": 0.11}
#: A stroke that stays within this distance of its start is a click. An end this near a wall is pinned to it.
SNAP_DISTANCE_M = 0.12


def find_particle(rig: Rig, point: complex, reach_m: float) -> int | None:
    """Return the particle within `reach_m` of `point`, if any."""
    return find_nearest(rig.pos_m, (point.real, point.imag), reach_m, rig.radius_m)


def copy_with_part(rig: Rig, part: str, path: list[complex], reach_m: float) -> Rig:
    """Return a copy of `rig` with a `part` added along `path`. An end that is on a particle is attached to it."""
    rig, origin = rig.copy(), path[0]
    is_click = max(abs(point - origin) for point in path) < SNAP_DISTANCE_M
    if part in CLICK_RADIUS_M:
        radius_m = CLICK_RADIUS_M[part] if is_click else abs(path[-1] - origin)
        if part == "blob":
            radius_m = min(max(radius_m, parts.MIN_BLOB_RADIUS_M), parts.MAX_BLOB_RADIUS_M)
            parts.blob(rig, find_free_center(rig, origin, radius_m + BEAD_RADIUS_M), radius_m)
        else:
            parts.ball(rig, origin, radius_m)
        return rig
    if is_click or (part == "bridge" and abs(path[-1] - origin) < SNAP_DISTANCE_M):
        path = [origin, origin + (CLICK_SPAN_M if origin.real < 0 else -CLICK_SPAN_M)]
    start, path = snap_path_start(rig, path, reach_m)
    end, reversed_path = (None, path[::-1]) if is_click else snap_path_start(rig, path[::-1], reach_m)
    path = reversed_path[::-1]
    if part == "bridge":
        parts.bridge(rig, path, start, end)
    else:
        last = parts.strand(rig, path, STRAND_KINDS[part], start, end)[-1]
        rig.pinned[last] |= (
            end is None and min(HALF_WIDTH_M - abs(path[-1].real), HEIGHT_M - path[-1].imag) < SNAP_DISTANCE_M
        )
    return rig


def find_blob(rig: Rig, point: complex) -> slice | None:
    """Return the particles of the blob that contains `point`, if any."""
    rings = (slice(first, end) for first, end, _ in rig.blobs.tolist())
    x, y = rig.pos_m
    return next((ring for ring in rings if polygon_contains(x[ring], y[ring], point.real, point.imag)), None)


def snap_path_start(rig: Rig, path: list[complex], reach_m: float) -> tuple[int | None, list[complex]]:
    """Return the particle that `path` starts on, and the path from there. Inside a blob, it starts at the skin."""
    particle, tail = find_particle(rig, path[0], reach_m), path[1:]
    if particle is None and (ring := find_blob(rig, path[0])):
        tail = list(dropwhile(lambda point: find_blob(rig, point) == ring, tail))
        if tail and abs(tail[-1] - tail[0]) > SNAP_DISTANCE_M / 2:
            particle = find_nearest_in_ring(rig, ring, tail[0])
    return particle, path if particle is None else [complex(*rig.pos_m[:, particle]), *tail]


def find_nearest_in_ring(rig: Rig, ring: slice, point: complex) -> int:
    """Return the particle of `ring` that is nearest to `point`."""
    return int(ring.start + np.hypot(rig.pos_m[0, ring] - point.real, rig.pos_m[1, ring] - point.imag).argmin())


def find_free_center(rig: Rig, requested: complex, radius_m: float) -> complex:
    """Return the nearest centre at which a circle overlaps nothing, or `requested` if none is within 1 m."""
    points = rig.pos_m[0] + 1j * rig.pos_m[1]
    for distance_m in np.arange(0, 1, 0.05):
        # Search upwards first, so that the new part lands on the existing one.
        for direction in 1j * np.exp(2j * np.pi * np.arange(12 if distance_m else 1) / 12):
            center = parts.clamp_to_room(requested + distance_m * direction, radius_m)
            if (np.abs(points - center) > radius_m + rig.radius_m).all() and find_blob(rig, center) is None:
                return center
    return requested


def check_no_overlap(rig: Rig, edited_rig: Rig) -> None:
    """Raise ValueError if the new part lies on another or crosses a blob, since its contacts could never resolve."""
    if len(edited_rig.links) == len(rig.links):
        return
    new_points = (edited_rig.pos_m[0] + 1j * edited_rig.pos_m[1])[len(rig) :].tolist()
    if sum(find_blob(rig, point) is not None for point in new_points) > 1:
        raise ValueError("There is a blob in the way.")
    if len(new_points) > 2 and all(
        find_nearest(rig.pos_m, (point.real, point.imag), BEAD_RADIUS_M) is not None for point in new_points[:-1]
    ):
        raise ValueError("There is already something in that place.")


def find_cut_targets(rig: Rig, start: complex, end: complex) -> tuple[NDArray[np.bool], NDArray[np.bool]]:
    """Return masks of the links that the segment from `start` to `end` crosses, and the unlinked particles it hits."""
    # Rotate and scale so that the segment runs from 0 to 1 along the real axis.
    segment = end - start or 1e-9
    points = (rig.pos_m[0] + 1j * rig.pos_m[1] - start) / segment
    a, b = points[rig.links[:, 0]], points[rig.links[:, 1]]
    straddles = (a.imag > 0) != (b.imag > 0)
    crossing = a.real + (b - a).real * a.imag / np.where(straddles, (a - b).imag, 1)
    is_hit = np.abs(points - points.real.clip(0, 1)) * abs(segment) < rig.radius_m
    return straddles & (crossing >= 0) & (crossing <= 1), is_hit & ~rig.get_linked_mask()
