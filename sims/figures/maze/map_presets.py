"""The generated maps, under the reader's paint."""

from functools import lru_cache

import numpy as np

from sims.arrays import F64Matrix, U8Matrix
from sims.chance import uniform
from sims.search.maze_generation import generate_maze

OPEN, FOREST, WALL = range(3)
#: (y, x) as fractions of the map, from its top left corner.
Position = tuple[float, float]
#: The initial start and goal of each map.
DEFAULT_ENDPOINTS: dict[str, tuple[Position, Position]] = {
    "country": ((0.7, 0.23), (0.17, 0.85)),
    "maze": ((0.5, 0.5), (0.1, 0.9)),
    "trap": ((0.5, 0.14), (0.5, 0.88)),
    "scatter": ((0.75, 0.2), (0.2, 0.85)),
    "empty": ((0.65, 0.3), (0.3, 0.8)),
}
#: Chosen so that at seed 0 every search meets an obstacle, and each finds a different path.
COUNTRY_SEED_OFFSET = 696


@lru_cache(maxsize=2)
def generate_ground(world: str, size: int, seed: int) -> U8Matrix:
    """Return the ground type of each cell. The result is cached, so the caller must not modify it."""
    ground = np.full((size, size), OPEN, np.uint8)
    if world == "country":
        ground[_generate_noise(size, 2 * (seed + COUNTRY_SEED_OFFSET), 8) > 0.1] = FOREST
        ground[_generate_noise(size, 2 * (seed + COUNTRY_SEED_OFFSET) + 1, 14) > 0.19] = WALL
    elif world == "maze":
        ground[generate_maze(size, size, seed, loop_fraction=0.06)] = WALL
    elif world == "scatter":
        ground[uniform(seed, size, size) < 0.27] = WALL
    elif world == "trap":
        wall_start, wall_end, thickness = size // 4, size - size // 4, max(1, size // 40)
        ground[wall_start:wall_end, size // 3 : wall_end] = WALL
        ground[wall_start + thickness : wall_end - thickness, : wall_end - thickness] = OPEN
    return ground


def _generate_noise(size: int, seed: int, knot_count: int) -> F64Matrix:
    """Return smooth noise about 0, of the same shape at every size. It is low around the start and the goal."""
    centers, heights = (np.arange(size) + 0.5) / size, np.zeros((size, size))
    for knots, amplitude in (knot_count, 1.0), (2 * knot_count, 0.25), (64, 0.08):
        basis = np.exp(-1.5 * (centers[:, None] * (knots - 1) - np.arange(knots)) ** 2)
        basis /= basis.sum(axis=1, keepdims=True)
        heights += amplitude * basis @ (uniform(128 * seed + knots, knots, knots) - 0.5) @ basis.T
    for y, x in DEFAULT_ENDPOINTS["country"]:
        heights -= 0.5 * np.outer(np.exp(-150 * (centers - y) ** 2), np.exp(-150 * (centers - x) ** 2))
    return heights
