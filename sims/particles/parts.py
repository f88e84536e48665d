"""Adds parts to a rig. A point is a complex number, x + iy, in metres."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from sims.arrays import F64Matrix

from .constraints import compute_ring_area
from .rig import BEAD_RADIUS_M, HALF_WIDTH_M, HEIGHT_M, HUE_COUNT, MAX_MASS_KG, UNIT_MASS_RADIUS_M, Kind, Rig

#: The link length (m) and the particle mass (kg) for each kind of link.
LINK_SPECS = {Kind.ROPE: (0.07, 0.05), Kind.CHAIN: (0.1, 0.1), Kind.BEAM: (0.3, 0.25), Kind.ELASTIC: (0.07, 0.05)}
#: A blob's skin has this ratio of rest length to initial length. The tension keeps it from buckling.
SKIN_REST_RATIO = 0.88
MIN_BLOB_RADIUS_M, MAX_BLOB_RADIUS_M = 0.12, 0.5


def to_xy_rows(points: ArrayLike) -> F64Matrix:
    """Convert complex `points` to a row of x and a row of y."""
    return np.array([np.real(points), np.imag(points)], np.float64).reshape(2, -1)


def clamp_to_room(center: complex, radius_m: float) -> complex:
    """Return the nearest point to `center` at which a circle of `radius_m` fits in the room."""
    max_x_m = HALF_WIDTH_M - radius_m
    return complex(min(max(center.real, -max_x_m), max_x_m), min(max(center.imag, radius_m), HEIGHT_M - radius_m))


def add_polyline(rig: Rig, points: ArrayLike, kind: Kind, start: int | None, end: int | None) -> list[int]:
    """Add linked particles at `points`, and return their indices. `start` and `end` may be existing particles."""
    new_points_m = to_xy_rows(points)[:, (start is not None) : None if end is None else -1]
    candidates = [start, *rig.add_particles(new_points_m, LINK_SPECS[kind][1]), end]
    particles = [index for index in candidates if index is not None]
    rig.add_links(list(pairwise(particles)), kind)
    return particles


def strand(rig: Rig, path: ArrayLike, kind: Kind, start: int | None = None, end: int | None = None) -> list[int]:
    """Add a rope, chain or elastic cord along `path`. It hangs from the particle `start`, or else from a new pin."""
    arc_lengths_m = np.append(0, np.cumsum(np.abs(np.diff(path))))
    count = max(2, round(arc_lengths_m[-1] / LINK_SPECS[kind][0]))
    particles = add_polyline(
        rig, np.interp(np.linspace(0, arc_lengths_m[-1], count + 1), arc_lengths_m, np.asarray(path)), kind, start, end
    )
    rig.pinned[particles[0]] |= start is None
    return particles


def bridge(rig: Rig, path: Sequence[complex], start: int | None = None, end: int | None = None) -> list[int]:
    """Add a Warren truss between the ends of `path`, with its triangles below the deck. Return the deck's particles."""
    panel_count = max(2, round(abs(path[-1] - path[0]) / LINK_SPECS[Kind.BEAM][0]))
    joints, panel = np.linspace(path[0], path[-1], panel_count + 1), (path[-1] - path[0]) / panel_count
    deck = add_polyline(rig, joints, Kind.BEAM, start, end)
    lower_chord = add_polyline(
        rig, joints[:-1] + panel * (0.5 - math.copysign(0.75, panel.real) * 1j), Kind.BEAM, None, None
    )
    rig.add_links([(joint, deck[k + side]) for k, joint in enumerate(lower_chord) for side in (0, 1)], Kind.BEAM)
    rig.pinned[deck[0]] |= start is None
    rig.pinned[deck[-1]] |= end is None
    return deck


def blob(rig: Rig, center: complex, radius_m: float, count: int = 0, hue: int | None = None) -> list[int]:
    """Add a ring of elastic links with an area constraint, and return its particles."""
    radius_m = min(max(radius_m, MIN_BLOB_RADIUS_M), MAX_BLOB_RADIUS_M)
    length_m, mass_kg = LINK_SPECS[Kind.ELASTIC]
    count = count or round(math.tau * radius_m / length_m)
    center = clamp_to_room(center, radius_m + BEAD_RADIUS_M)
    points = center + radius_m * np.exp(1j * math.tau * np.arange(count) / count)
    ring = rig.add_particles(to_xy_rows(points), mass_kg)
    rig.add_links(list(pairwise([*ring, ring[0]])), Kind.ELASTIC, SKIN_REST_RATIO)
    hue = len(rig.blobs) % HUE_COUNT if hue is None else hue
    rig.blobs = np.vstack([rig.blobs, np.array([ring[0], ring[-1] + 1, hue], np.int32)])
    rig.rest_area_m2 = np.append(rig.rest_area_m2, compute_ring_area(rig.pos_m, ring[0], ring[-1] + 1))
    return ring


def ball(rig: Rig, center: complex, radius_m: float) -> int:
    """Add one large particle, and return its index."""
    mass_kg = min(max(round((radius_m / UNIT_MASS_RADIUS_M) ** 2, 1), 1), MAX_MASS_KG)
    return rig.add_particles(to_xy_rows(clamp_to_room(center, UNIT_MASS_RADIUS_M * math.sqrt(mass_kg))), mass_kg)[0]
