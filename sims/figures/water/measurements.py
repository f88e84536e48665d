"""Measurements of the water, and the theoretical and experimental values that they are compared with."""

import math

import numpy as np

from sims.arrays import F32Matrix, F64Matrix, F64Vector
from sims.kernels import kernel
from sims.water.sph import ONE, positive_part
from sims.water.tank import WATER_KG_M3, Tank

from .scenes import DAM_WIDTH_M

#: Martin and Moyce (1952), figure 3, for a column a = 1.125 inches wide and 2a high, as read off the plot in PySPH.
#: Time is in units of sqrt(a / 2g), and the front's distance from the back wall in units of a.
MARTIN_MOYCE = {
    "time": [0.849, 1.212, 1.602, 2.283, 2.950, 3.598, 3.905, 4.592, 4.961, 5.316],
    "front": [1.245, 1.443, 1.884, 2.689, 3.728, 4.528, 4.999, 5.841, 6.271, 6.717],
}
BAND_HEIGHT_M = 0.08
#: The rows of the table of bands.
COUNT, DEPTH, EXCESS = range(3)
#: The area below a level is integrated over this many vertical strips.
STRIP_COUNT = 32


def measure_dam_front(tank: Tank, time_s: float, gravity_m_s2: float) -> tuple[float, float]:
    """Return the time and the position of the leading edge, in Martin and Moyce's units."""
    return time_s * math.sqrt(2 * gravity_m_s2 / DAM_WIDTH_M), (
        float(tank.pos_m[0].max()) + tank.spacing_m / 2
    ) / DAM_WIDTH_M


def compute_rest_level_m(tank: Tank, ball_kg_m3: float) -> float:
    """Return the world height of the surface at rest, computed from the water's volume alone."""
    displaced_m2 = min(ball_kg_m3 / WATER_KG_M3, 1) * math.pi * max(tank.ball[4], 0) ** 2
    return find_level_for_area(tank.count * tank.particle_m2 + displaced_m2, tank.size_m, tank.tilt_rad)


@kernel(reorder=True, boundscheck=False)
def find_level_for_area(area_m2: float, tank_size_m: F64Vector, tilt_rad: float) -> float:
    """Find by bisection the level below which a tilted tank has `area_m2`."""
    width_m, height_m, sin, cos = tank_size_m[0], tank_size_m[1], math.sin(tilt_rad), math.cos(tilt_rad)
    level_m, increment_m = 0.0, (height_m * cos + width_m * abs(sin)) / 2
    for _ in range(20):
        depth_sum_m = 0.0
        for strip in range(STRIP_COUNT):
            x_m = ((strip + 0.5) / STRIP_COUNT - 0.5) * width_m
            depth_sum_m += min(max((level_m - x_m * sin) / cos + height_m / 2, 0.0), height_m)
        increment_m /= 2
        level_m += increment_m if depth_sum_m * width_m / STRIP_COUNT < area_m2 else -increment_m
    return level_m


def measure_pressure_profile(
    tank: Tank, sound_m_s: float, gravity_m_s2: float, ball_kg_m3: float
) -> dict[str, F64Vector]:
    """Return the mean and the hydrostatic pressure in horizontal bands below the rest level."""
    bands = np.empty((3, math.ceil(math.hypot(*tank.size_m.tolist()) / BAND_HEIGHT_M)))
    occupied_count = average_bands(
        tank.count, tank.state, tank.size_m, tank.tilt_rad, compute_rest_level_m(tank, ball_kg_m3), bands
    )
    depth_m = bands[DEPTH, :occupied_count]
    return {
        "depth_m": depth_m,
        "measured_kpa": bands[EXCESS, :occupied_count] * (WATER_KG_M3 * sound_m_s**2 / 1000),
        "hydrostatic_kpa": depth_m * (WATER_KG_M3 * gravity_m_s2 / 1000),
    }


@kernel(boundscheck=False)
def average_bands(
    count: int, state: F32Matrix, tank_size_m: F64Vector, tilt_rad: float, level_m: float, bands: F64Matrix
) -> int:
    """Write the mean depth and excess density of each occupied band to a column of `bands`. Return their count."""
    sin, cos, occupied_count = math.sin(tilt_rad), math.cos(tilt_rad), 0
    bands[:] = 0
    for i in range(count):
        depth_m = level_m - sin * (state[0, i] - tank_size_m[0] / 2) - cos * (state[1, i] - tank_size_m[1] / 2)
        if 0 <= depth_m * (1 / BAND_HEIGHT_M) < bands.shape[1]:
            band = np.uint32(depth_m * (1 / BAND_HEIGHT_M))
            bands[COUNT, band] += 1
            bands[DEPTH, band] += depth_m
            bands[EXCESS, band] += positive_part(state[4, i] - ONE)
    for index in range(bands.shape[1]):
        particle_count = bands[COUNT, index]
        if particle_count > 0:
            bands[DEPTH, occupied_count] = bands[DEPTH, index] / particle_count
            bands[EXCESS, occupied_count] = bands[EXCESS, index] / particle_count
            occupied_count += 1
    return occupied_count
