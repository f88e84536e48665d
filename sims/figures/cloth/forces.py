"""Damping and wind. They change slowly, so they are evaluated once per step."""

import math

import numpy as np

from sims.arrays import F32Matrix, F32Vector, I32Matrix
from sims.kernels import inline, kernel
from sims.numerics.pbd import EPSILON

from .contacts import Vector
from .mesh import DOWN, LEFT, RIGHT, UP

AIR_DENSITY_KG_M3 = 1.2
#: A medium cotton.
FABRIC_DENSITY_KG_M2 = 0.2
#: Aerodynamic coefficients: of pressure along the normal, and of drag along the relative wind.
PRESSURE_COEFFICIENT, SKIN_DRAG_COEFFICIENT = 0.8, 0.08


@kernel(boundscheck=False)
def add_damping(acc_m_s2: F32Matrix, vel_m_s: F32Matrix, inv_mass: F32Vector, damping_per_s: float) -> None:
    """Add linear damping to the acceleration of every free particle, and set that of every other slot to zero."""
    for axis in range(3):
        acc, vel = acc_m_s2[axis], vel_m_s[axis]
        for i in range(len(acc)):
            damped = acc[i] - np.float32(damping_per_s) * vel[i]
            acc[i] = damped if inv_mass[i] > 0 else np.float32(0)


@kernel(boundscheck=False)
def sample_wind(wind_m_s: F32Matrix, speed_m_s: float, heading_rad: float, time_s: float) -> None:
    """Set `wind_m_s` at each row of the sheet. Gusts are sinusoids of unrelated periods, so they do not repeat."""
    gust_factor = 1 + 0.2 * math.sin(0.9 * time_s) + 0.1 * math.sin(2.3 * time_s)
    for row in range(wind_m_s.shape[1]):
        height = 1 - row / (wind_m_s.shape[1] - 1)
        angle_rad = heading_rad + 0.1 * math.sin(0.7 * time_s) + 0.2 * math.sin(2 * speed_m_s * time_s + 3 * height)
        wind_m_s[0, row] = speed_m_s * gust_factor * math.cos(angle_rad)
        wind_m_s[2, row] = speed_m_s * gust_factor * math.sin(angle_rad)


@inline
def get_offset(pos_m: F32Matrix, start_slot: int, end_slot: int) -> Vector:
    """Return the vector from particle `start_slot` to particle `end_slot`."""
    i, j = np.uint32(start_slot), np.uint32(end_slot)
    return pos_m[0, j] - pos_m[0, i], pos_m[1, j] - pos_m[1, i], pos_m[2, j] - pos_m[2, i]


@kernel(boundscheck=False)
def add_aerodynamic_forces(
    acc_m_s2: F32Matrix,
    pos_m: F32Matrix,
    vel_m_s: F32Matrix,
    inv_mass: F32Vector,
    neighbours: I32Matrix,
    grid_indices: I32Matrix,
    wind_m_s: F32Matrix,
    step_s: float,
) -> None:
    """Add the force per area ½ρ|u| (C (u·n) n + c u), where u is the wind relative to the particle.

    `wind_m_s` has a column for each row of the mesh.
    """
    drag_per_m = np.float32(AIR_DENSITY_KG_M3 / 2 / FABRIC_DENSITY_KG_M2)
    for i in range(len(inv_mass)):
        if inv_mass[i] == 0:
            continue
        ax, ay, az = get_offset(pos_m, neighbours[LEFT, i], neighbours[RIGHT, i])
        bx, by, bz = get_offset(pos_m, neighbours[UP, i], neighbours[DOWN, i])
        nx, ny, nz = ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx
        row = np.uint32(grid_indices[0, i])
        ux, uy, uz = (
            wind_m_s[0, row] - vel_m_s[0, i],
            wind_m_s[1, row] - vel_m_s[1, i],
            wind_m_s[2, row] - vel_m_s[2, i],
        )
        # Limit the rate, so that one step cannot accelerate the cloth beyond the wind's velocity.
        rate = min(drag_per_m * np.float32(math.sqrt(ux * ux + uy * uy + uz * uz)), np.float32(0.5 / step_s))
        normal_sq = nx * nx + ny * ny + nz * nz + EPSILON * EPSILON
        pressure = np.float32(PRESSURE_COEFFICIENT) * (ux * nx + uy * ny + uz * nz) / normal_sq
        acc_m_s2[0, i] += rate * (pressure * nx + np.float32(SKIN_DRAG_COEFFICIENT) * ux)
        acc_m_s2[1, i] += rate * (pressure * ny + np.float32(SKIN_DRAG_COEFFICIENT) * uy)
        acc_m_s2[2, i] += rate * (pressure * nz + np.float32(SKIN_DRAG_COEFFICIENT) * uz)
