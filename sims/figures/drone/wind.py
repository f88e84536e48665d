"""A spatially uniform, gusty wind along x, and tracer particles that show it."""

import numpy as np

from sims import chance
from sims.arrays import F64Cube, F64Matrix, F64Vector

#: Gusts are a sum of sines at these frequencies, none a multiple of another, and are weaker vertically.
GUST_RAD_S = np.array([0.7, 1.3, 2.3, 3.7])
GUST_AXIS_WEIGHTS = np.array([1.0, 0.3, 0.7])
TRACER_COUNT = 60
#: The tracers wrap around inside this box.
BOX_CORNER_M, BOX_SIZE_M = np.array([-3.0, 0.1, -2.0]), np.array([6.0, 2.4, 3.6])
#: A tracer is drawn as the streak that it would leave in this time.
EXPOSURE_S = 0.05


class Wind:
    def __init__(self, seed: int) -> None:
        samples = chance.uniform(seed, TRACER_COUNT + len(GUST_RAD_S), 3)
        self.starts_m: F64Matrix = samples[:TRACER_COUNT] * BOX_SIZE_M
        self.phases_rad = 2 * np.pi * samples[TRACER_COUNT:]
        self.vel_m_s, self.travel_m = np.zeros(3), np.zeros(3)

    def update_velocity(self, mean_m_s: float, gustiness: float, time_s: float) -> None:
        """`gustiness` is the standard deviation along the wind, as a fraction of `mean_m_s`."""
        gust = np.sin(GUST_RAD_S[:, None] * time_s + self.phases_rad).sum(axis=0) * (2 / len(GUST_RAD_S)) ** 0.5
        self.vel_m_s = mean_m_s * (gustiness * GUST_AXIS_WEIGHTS * gust + (1, 0, 0))

    def get_streaks(self) -> tuple[F64Cube, F64Vector]:
        """Return each tracer's tail and head, and its opacity, which falls to 0 where it wraps around."""
        fractions = (self.starts_m + self.travel_m) / BOX_SIZE_M % 1
        heads_m = BOX_CORNER_M + fractions * BOX_SIZE_M
        strength = (4 * np.minimum(fractions, 1 - fractions)).clip(0, 1).prod(axis=1)
        return np.stack([heads_m - EXPOSURE_S * self.vel_m_s, heads_m], axis=1), strength
