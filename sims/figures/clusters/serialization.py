"""Validates the initial centers in a link."""

from typing import Any

from sims.arrays import F64Matrix
from sims.points.serialization import check_bounds, parse_numbers


def parse_centers(values: Any, max_count: int) -> F64Matrix:
    """Return a flat list of scaled coordinates as a row per center, or raise ValueError."""
    coordinates = parse_numbers(values, 2 * max_count, "centres")
    if not len(coordinates) or len(coordinates) % 2:
        raise ValueError(f"centres must be one or more pairs of coordinates; got {len(coordinates)} numbers")
    check_bounds(coordinates, "centres")
    return coordinates.reshape(-1, 2)
