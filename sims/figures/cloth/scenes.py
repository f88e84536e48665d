"""The initial state of the sheet and the colliders in each scene."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sims.pointer import Triple

from .mesh import SIDE_LENGTH_M

BALL_RADIUS_M = 0.24


class Scene(NamedTuple):
    #: Positions by [axis, row, column].
    pos_m: NDArray[np.float64]
    #: The row and column of each pinned particle.
    pins: list[tuple[int, int]]
    #: The wind's direction, measured from +x towards +z.
    wind_heading_rad: float = 0.0
    ball_m: Triple | None = None
    floor_m: float = -math.inf
    pole_m: tuple[Triple, ...] = ()


def build_pleated_grid(resolution: int, max_slope_rad: float, pleat_count: float) -> NDArray[np.float64]:
    """Return each particle's (u, v, depth) in a sheet that is folded into waves without stretching."""
    slope = max_slope_rad * np.cos(2 * math.pi * pleat_count * (np.arange(resolution - 1) + 0.5) / (resolution - 1))
    profile = np.cumulative_sum([np.cos(slope), np.sin(slope)], axis=1, include_initial=True)
    u, depth = profile * SIDE_LENGTH_M / (resolution - 1)
    return np.array(np.broadcast_arrays(u - u[-1] / 2, np.linspace(0, SIDE_LENGTH_M, resolution)[:, None], depth))


def build_hanging_scene(resolution: int) -> Scene:
    """Pin two corners closer together than the sheet's width, and release it from a slant."""
    u, v, depth = build_pleated_grid(resolution, 0.9, 3.5)
    cos, sin = math.cos(0.6), math.sin(0.6)
    pos_m = np.array([u, 1.35 - cos * v + sin * depth, sin * v + cos * depth])
    return Scene(pos_m, [(0, 0), (0, resolution - 1)], wind_heading_rad=-1.0, floor_m=0.0)


def build_flag_scene(resolution: int) -> Scene:
    """Pin the sheet to a pole at five points."""
    u, v, depth = build_pleated_grid(resolution, 0.4, 2)
    pos_m = np.array([u - u.min() - 0.5, 1.4 - v, depth])
    pins = [(round(k * (resolution - 1) / 4), 0) for k in range(5)]
    return Scene(pos_m, pins, floor_m=0.0, pole_m=((-0.515, 0.0, 0.0), (-0.515, 1.45, 0.0)))


def build_drape_scene(resolution: int) -> Scene:
    """Drop the sheet on a ball, slightly off centre so that the folds are asymmetric."""
    u, v, depth = build_pleated_grid(resolution, 0.1, 1.5)
    pos_m = np.array([u + 0.015, 0.8 + depth, v - 0.51])
    return Scene(pos_m, [], ball_m=(0.0, 0.29, 0.0), floor_m=0.0)


SCENE_BUILDERS: dict[str, Callable[[int], Scene]] = {
    "hanging": build_hanging_scene,
    "flag": build_flag_scene,
    "drape": build_drape_scene,
}
