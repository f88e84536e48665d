"""Snaps a dragged vector to round numbers and to special lines, such as those on which a determinant is zero."""

import math
from collections.abc import Iterable

import numpy as np

from sims.arrays import F64Vector


def snap_vector(point: F64Vector, snap_distance: float, directions: Iterable[F64Vector] = ()) -> F64Vector:
    """Return a point near `point` that has few digits.

    That is a multiple of 0.5 on both axes, or else a multiple of one of `directions`, if it is within `snap_distance`.
    """
    digits = -math.floor(math.log10(max(snap_distance, 1e-9) / 2))
    candidates = [np.round(2 * point) / 2]
    for direction in directions:
        if length := math.hypot(*direction):
            multiple = round(float(point @ direction) / length**2, digits + math.ceil(math.log10(length)))
            candidates.append(np.array([float(f"{entry:.15g}") for entry in multiple * direction]))
    in_range = (candidate for candidate in candidates if math.dist(candidate, point) <= snap_distance)
    return next(in_range, np.array([round(entry, digits) for entry in point.tolist()]))


def snap_angle_deg(point: F64Vector, snap_distance: float, directions: Iterable[F64Vector] = ()) -> float:
    """Return the angle of `point` in whole degrees, or that of a line along a unit vector within `snap_distance`."""
    for direction in directions:
        if math.dist(point, projection := (point @ direction) * direction) <= snap_distance:
            return round(math.degrees(math.atan2(projection[1], projection[0])), 3)
    return float(round(math.degrees(math.atan2(point[1], point[0]))))
