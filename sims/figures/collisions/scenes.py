"""The initial positions and velocities of the discs."""

import math

import numpy as np

from sims.arrays import F64Matrix
from sims.chance import uniform

from .discs import HEIGHT_M, LARGE_RADIUS_M, WIDTH_M

SPEED_M_S = 0.25
#: Each scene's large discs, as x, y, vx and vy.
LARGE_DISCS = {
    "break": [[0.2, 0.47, 1.3, 0.07]],
    "one_speed": [[0.4, 0.5, 0.0, 0.0]],
    "hot_and_cold": [[0.75, 0.5, 0.0, 0.0]],
    "outbreak": [[0.3, 0.5, 0.0, 0.0]],
    "frost": [[0.75, 0.5, 0.0, 0.0]],
}
RACK_CENTER = 0.85 + 0.5j
#: The minimum fraction of the box that the rack occupies.
MIN_RACK_FRACTION = 0.25


def build_lattice(spacing_m: float, margin_m: float, large_discs: list[list[float]]) -> np.ndarray:
    """Return the points x + iy of a triangular lattice that are `margin_m` from the walls and `large_discs`."""
    ys = np.arange(margin_m, HEIGHT_M - margin_m, spacing_m * math.sqrt(3) / 2)[:, None]
    xs = np.arange(margin_m, WIDTH_M - margin_m, spacing_m) + spacing_m / 2 * (np.arange(len(ys))[:, None] % 2)
    sites = (xs + 1j * ys)[xs < WIDTH_M - margin_m]
    for x, y, *_ in large_discs:
        sites = sites[np.abs(sites - complex(x, y)) > LARGE_RADIUS_M + margin_m]
    return sites


def build_small_discs(scene: str, count: int, radius_m: float, large_discs: list[list[float]], seed: int) -> F64Matrix:
    """Return rows of x, y, vx and vy."""
    area_fraction = MIN_RACK_FRACTION if scene == "break" else 1
    spacing_m = max(2.2 * radius_m, math.sqrt(area_fraction * WIDTH_M * HEIGHT_M / count * 2 / math.sqrt(3)))
    while len(sites := build_lattice(spacing_m, max(spacing_m / 2, 1.1 * radius_m), large_discs)) < count:
        spacing_m *= 0.99
    rank = np.abs(sites - RACK_CENTER) if scene == "break" else uniform(seed + 1, len(sites), 1)[:, 0]
    # Rounding breaks ties in the same way on every machine.
    sites = sites[np.sort(np.argsort(rank.round(9), kind="stable")[:count])]
    jitter, heading = np.exp(2j * np.pi * uniform(seed, count, 2)).T
    max_jitter_m = max(spacing_m / 2 - radius_m, 0)
    positions = sites + jitter * max_jitter_m * (0.1 if scene == "break" else 0.9)
    speed_factors = {"break": 0, "hot_and_cold": np.where(positions.real < WIDTH_M / 2, 1.8, 0.15), "outbreak": 0.35}
    velocities = heading * speed_factors.get(scene, 1) * SPEED_M_S
    return np.array([positions.real, positions.imag, velocities.real, velocities.imag])


def get_large_discs(scene: str) -> list[list[float]]:
    """Return a copy of the scene's large discs."""
    return [list(disc) for disc in LARGE_DISCS[scene]]
