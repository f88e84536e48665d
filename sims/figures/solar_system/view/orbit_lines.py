"""The layers of orbit lines, around the Sun and around a planet."""

import math

import numpy as np

from sims.arrays import F32Vector, F64Cube, F64Matrix, F64Vector, I32Vector
from sims.kernels import kernel
from sims.orbits.solar.bodies import MOON, PARENT, PLANETS, ROGUE
from sims.simulation import Layer
from sims.toolkit.layers import freeze_layer, zip_columns

from ..body_states import BodyStates
from ..conics import compute_orbital_axes, sample_conics
from .scales import TrueScale

EMPTY_ORBIT_LAYER = freeze_layer(
    zip_columns("xyz", np.zeros((3, 0))) | {"body": np.zeros(0, np.int32), "fade": np.zeros(0), "weight": np.zeros(0)}
)


def sample_angles(count: int, dense_near_body: bool = False) -> F64Vector:
    """Return angles for one revolution from the body, followed by a NaN that ends the line."""
    angles = np.linspace(0, 2 * np.pi, count + 1)
    return np.append(angles - np.sin(angles) if dense_near_body else angles, np.nan)


OVERVIEW_ANGLES, MOON_ANGLES = sample_angles(160), sample_angles(96)
CLOSE_UP_ANGLES = sample_angles(320, dense_near_body=True)
#: A moon's orbit has an opacity that rises from 0 just ahead of the moon to 1 just behind it.
MOON_FADE = (np.nan_to_num(MOON_ANGLES) * (1 - 1e-9) / math.tau % 1).astype(np.float32)


@kernel(boundscheck=False)
def shade_orbits(
    position_au: F64Matrix,
    bodies: I32Vector,
    axes: F64Cube,
    angles_rad: F64Vector,
    brightness: float,
    fade: F32Vector,
    weight: F32Vector,
) -> None:
    """Fill the opacity and the width of each line's vertices. Both rise from just ahead of the body to just behind."""
    for line, body in enumerate(bodies):
        radial = transverse = 0.0
        for axis in range(3):
            radial += axes[0, axis, line] * position_au[axis, body]
            transverse += axes[1, axis, line] * position_au[axis, body]
        body_rad = math.atan2(transverse, radial)
        for vertex, angle_rad in enumerate(angles_rad):
            turns = (angle_rad - body_rad) / math.tau
            intensity = 0.0 if math.isnan(turns) else brightness * (turns - np.floor(turns)) ** 2
            index = line * len(angles_rad) + vertex
            fade[index], weight[index] = 0.3 + 0.7 * intensity, 0.8 + 1.6 * intensity * intensity


class OrbitLines:
    """The heliocentric osculating orbits at one time. They change slowly, so many frames can reuse them."""

    def __init__(self, states: BodyStates, scale: TrueScale, is_close_up: bool) -> None:
        heliocentric = (*PLANETS, ROGUE, *([] if states.is_moon_bound else [MOON]))
        self.indices = indices = np.array([index for index in heliocentric if states.present[index]], np.int32)
        self.angle_rad = CLOSE_UP_ANGLES if is_close_up else OVERVIEW_ANGLES
        position_au, velocity_au_day = states.position_au[:, indices], states.velocity_au_day[:, indices]
        self.axes = np.ascontiguousarray(compute_orbital_axes(position_au, velocity_au_day))
        points_au = sample_conics(position_au, velocity_au_day, states.orbit_gm[indices], self.angle_rad)
        points = scale.transform_heliocentric(points_au.reshape(3, -1))
        self.columns = freeze_layer(zip_columns("xyz", points) | {"body": indices.repeat(len(self.angle_rad))})

    def build_layer(self, states: BodyStates, brightness: float) -> Layer:
        """Return the lines, each brightest just behind its body."""
        vertex_count = len(self.indices) * len(self.angle_rad)
        fade, weight = np.empty(vertex_count, np.float32), np.empty(vertex_count, np.float32)
        shade_orbits(states.position_au, self.indices, self.axes, self.angle_rad, brightness, fade, weight)
        return self.columns | {"fade": fade, "weight": weight}


def build_moon_orbit_layer(states: BodyStates, scale: TrueScale, positions: F64Matrix, moons: list[int]) -> Layer:
    """Return the orbits of `moons`. They move with their planet, so they are recomputed for every frame."""
    visible = [moon for moon in moons if states.present[moon] and (moon != MOON or states.is_moon_bound)]
    if not visible:
        return EMPTY_ORBIT_LAYER
    position_au, velocity_au_day = states.position_au[:, visible], states.velocity_au_day[:, visible]
    offset_au = sample_conics(position_au, velocity_au_day, states.orbit_gm[visible], MOON_ANGLES).reshape(3, -1)
    body = np.array(visible, np.int32).repeat(len(MOON_ANGLES))
    points = positions[:, PARENT[body]] + scale.transform_planetocentric(offset_au, body)
    fade = np.tile(MOON_FADE, len(visible))
    return zip_columns("xyz", points) | {"body": body, "fade": fade}
