"""The particles as a layer, in world coordinates and in order of ID."""

import math

import numpy as np

from sims.arrays import F32Matrix, F64Vector
from sims.kernels import kernel
from sims.simulation import Layer
from sims.toolkit.layers import zip_columns
from sims.water.solver import rotate_axes
from sims.water.sph import ID_ROW, ONE, F, positive_part
from sims.water.tank import Tank


def build_particle_layer(tank: Tank, speed_scale: float = 0.0, density_scale: float = 0.0) -> Layer:
    """The shade is `speed_scale` × speed + `density_scale` × excess density, up to 1."""
    columns = np.empty((4, tank.count), np.float32)
    _fill_columns(columns, tank.state, tank.size_m, tank.tilt_rad, speed_scale, density_scale, tank.spacing_m / 2)
    return zip_columns(("x", "y", "shade", "radius"), columns)


@kernel(boundscheck=False)
def _fill_columns(
    columns: F32Matrix, state: F32Matrix, tank_size_m: F64Vector, tilt_rad: float,
    speed_scale: float, density_scale: float, radius_m: float,
) -> None:  # fmt: skip
    cos, sin = F(math.cos(tilt_rad)), F(math.sin(tilt_rad))
    half_x, half_y = F(tank_size_m[0] / 2), F(tank_size_m[1] / 2)
    for i in range(columns.shape[1]):
        particle_id, u, v = np.uint32(state[ID_ROW, i]), state[2, i], state[3, i]
        columns[0, particle_id], columns[1, particle_id] = rotate_axes(
            state[0, i] - half_x, state[1, i] - half_y, cos, -sin
        )
        columns[2, particle_id] = min(
            F(speed_scale) * np.sqrt(u * u + v * v) + F(density_scale) * positive_part(state[4, i] - ONE), ONE
        )
    columns[3, :] = radius_m
