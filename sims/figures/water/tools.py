"""Stirring, splashing and pouring. Positions are in the tank's frame."""

import math

import numpy as np

from sims.toolkit.dragging import Point
from sims.water.sph import ROW_PITCH
from sims.water.tank import Tank

BRUSH_RADIUS_M = 0.3
#: The brush attracts water to its center at this rate, so that it can lift some out.
ATTRACTION_PER_S = 5.0
#: The rate at which water relaxes to the brush's velocity.
STIR_PER_S = 40.0
SPLASH_M_S = 6.0
JET_WIDTH_M, JET_M_S = 0.15, 3.0


def find_particles_in_brush(tank: Tank, center_m: Point) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the particles' indices, offsets from `center_m`, and weights, from 1 there to 0 at the edge."""
    offset_m = tank.pos_m - center_m[:, None].astype(np.float32)
    weights = 1 - (offset_m[0] ** 2 + offset_m[1] ** 2) / BRUSH_RADIUS_M**2
    indices = np.flatnonzero(weights > 0)
    return indices, offset_m[:, indices], weights[indices]


def apply_stir(tank: Tank, center_m: Point, vel_m_s: Point, step_s: float) -> None:
    """Relax the velocity of the particles in the brush towards `vel_m_s`."""
    indices, offset_m, weights = find_particles_in_brush(tank, center_m)
    target_m_s = vel_m_s[:, None] - ATTRACTION_PER_S * offset_m
    tank.vel_m_s[:, indices] += -math.expm1(-STIR_PER_S * step_s) * weights * (target_m_s - tank.vel_m_s[:, indices])


def apply_splash(tank: Tank, center_m: Point) -> None:
    """Accelerate the particles in the brush upwards and outwards."""
    indices, offset_m, weights = find_particles_in_brush(tank, center_m)
    tank.vel_m_s[:, indices] += (
        SPLASH_M_S * np.sqrt(weights) * (tank.get_rotation()[1][:, None] + offset_m / BRUSH_RADIUS_M)
    )


class Emitter:
    """Emits a row of particles each time that the previous row has travelled one spacing."""

    def __init__(self) -> None:
        self.travel_m = 0.0

    def emit(self, tank: Tank, center_m: Point, gravity_m_s2: float, step_s: float) -> None:
        """Emit straight down from `center_m` for one step."""
        (right, up), spacing_m = tank.get_rotation(), tank.spacing_m
        columns = np.arange(max(2, round(JET_WIDTH_M / (ROW_PITCH * spacing_m))))
        # An uneven stagger keeps the rows from separating into stripes as they accelerate.
        stagger = columns % 2 / 2 + 0.12 * np.sin(2.4 * columns)
        row_offsets_m = spacing_m * (np.outer(right, ROW_PITCH * (columns - columns.mean())) - np.outer(up, stagger))
        self.travel_m += JET_M_S * step_s
        while self.travel_m >= spacing_m:
            self.travel_m -= spacing_m
            row_m = tank.filter_free_points((center_m - self.travel_m * up)[:, None] + row_offsets_m)
            # Overlapping particles would repel each other violently.
            nearby_m = tank.pos_m[:, find_particles_in_brush(tank, center_m)[0]]
            is_overlapping = (np.hypot(*(row_m[:, :, None] - nearby_m[:, None])) < 0.75 * spacing_m).any(axis=1)
            tank.add(row_m[:, ~is_overlapping], tuple(-(JET_M_S + gravity_m_s2 * self.travel_m / JET_M_S) * up))
