"""Finds the edges that a moving pointer cuts."""

import numpy as np
from numpy.typing import NDArray

from sims.toolkit.raycasting import Ray

from .mesh import DIRECTIONS, shift_grid


def find_crossed_edges(grid_m: NDArray[np.float32], start: Ray, end: Ray) -> NDArray[np.bool]:
    """Return a mask, by [direction, row, column], of the edges that a ray sweeps from `start` to `end`."""
    normal = np.cross(start.direction, end.direction)
    offsets = grid_m - end.eye_m[:, None, None]
    # Each particle's signed distance from the swept plane, and from the two rays that bound the sector.
    plane_distance, start_distance, end_distance = (
        (offsets * axis[:, None, None]).sum(axis=0)
        for axis in (normal, np.cross(normal, start.direction), np.cross(end.direction, normal))
    )
    crossed = []
    for offset in DIRECTIONS[:4]:
        neighbour_distance = shift_grid(plane_distance, *offset)
        straddles = (plane_distance > 0) != (neighbour_distance > 0)
        t = plane_distance / np.where(straddles, plane_distance - neighbour_distance, 1)
        is_inside = [d + t * (shift_grid(d, *offset) - d) >= 0 for d in (start_distance, end_distance)]
        crossed.append(straddles & is_inside[0] & is_inside[1])
    return np.array(crossed)
