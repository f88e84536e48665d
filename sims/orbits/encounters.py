"""Time scales of close encounters, and contact detection. Pairs of massless bodies are ignored."""

import numpy as np

from sims.arrays import F64Vector
from sims.kernels import inline

from .forces import count_sources, dot, get_relative_vector

#: Bodies are in contact once the gap between them is this fraction of the sum of their radii.
CONTACT_TOLERANCE = 1e-9


@inline
def find_min_time_scale(pos: F64Vector, vel: F64Vector, gm: F64Vector, softening_sq: float) -> tuple[float, int, int]:
    """Return the shortest time in which a pair's mutual force can change by its own magnitude, and that pair.

    It combines the flyby time, r / v, with the free-fall time, √(r³ / GM).
    """
    max_rate_sq, first, second = 0.0, -1, -1
    source_count = count_sources(gm)
    for j in range(len(gm)):
        for i in range(min(j, source_count)):
            r, v = get_relative_vector(pos, i, j), get_relative_vector(vel, i, j)
            inv_dist_sq = 1 / (dot(r, r) + softening_sq)
            rate_sq = (dot(v, v) + (gm[i] + gm[j]) * np.sqrt(inv_dist_sq)) * inv_dist_sq
            if rate_sq > max_rate_sq and gm[i] + gm[j] > 0:
                max_rate_sq, first, second = rate_sq, i, j
    return 1 / np.sqrt(max_rate_sq), first, second


@inline
def find_min_contact_time(
    pos: F64Vector, vel: F64Vector, acc: F64Vector, gm: F64Vector, radius: F64Vector, direction: float
) -> tuple[float, int, int]:
    """Return a lower bound on the time to the next contact, and the pair that sets it. It is 0 during a contact.

    This is conservative advancement (Mirtich 1996), allowing for twice the pair's current relative acceleration.
    """
    min_time, first, second = np.inf, -1, -1
    source_count = count_sources(gm)
    for j in range(len(radius)):
        for i in range(min(j, source_count)):
            contact_distance = radius[i] + radius[j]
            if contact_distance == 0 or gm[i] + gm[j] == 0:
                continue
            r, a = get_relative_vector(pos, i, j), get_relative_vector(acc, i, j)
            dist = np.sqrt(dot(r, r))
            gap = dist - contact_distance
            if gap <= CONTACT_TOLERANCE * contact_distance:
                return 0.0, i, j
            closing_speed = -direction * dot(r, get_relative_vector(vel, i, j)) / dist
            time = 2 * gap / abs(closing_speed + np.sqrt(closing_speed * closing_speed + 4 * np.sqrt(dot(a, a)) * gap))
            if time < min_time:
                min_time, first, second = time, i, j
    return min_time, first, second


@inline
def find_swept_contact(before: F64Vector, after: F64Vector, gm: F64Vector, radius: F64Vector) -> tuple[int, int]:
    """Return a pair that collides during linear motion from `before` to `after`, or (-1, -1)."""
    source_count = count_sources(gm)
    for j in range(len(radius)):
        for i in range(min(j, source_count)):
            start, end = get_relative_vector(before, i, j), get_relative_vector(after, i, j)
            displacement = (end[0] - start[0], end[1] - start[1], end[2] - start[2])
            t = (
                min(-dot(start, displacement) / dot(displacement, displacement), 1.0)
                if dot(start, displacement) < 0
                else 0.0
            )
            nearest = (start[0] + t * displacement[0], start[1] + t * displacement[1], start[2] + t * displacement[2])
            contact_distance = radius[i] + radius[j]
            if dot(nearest, nearest) < contact_distance * contact_distance and gm[i] + gm[j] > 0:
                return i, j
    return -1, -1
