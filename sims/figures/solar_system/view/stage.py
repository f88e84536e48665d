"""The layers of the bodies, their labels and the camera's focus, in the scene's axes and units.

Positions stay float64, which a close-up at true scale needs.
"""

import math
from functools import lru_cache

import numpy as np

from sims.arrays import BoolVector, F64Matrix, I32Vector
from sims.kernels import kernel
from sims.orbits.solar.bodies import (
    ALL_BODIES,
    EARTH,
    EAST,
    MOON,
    NAMES,
    NODE,
    PARENT,
    PLANETS,
    POLE,
    RADIUS_KM,
    ROGUE,
    SUN,
    get_moons,
)
from sims.simulation import Layer
from sims.toolkit.layers import freeze_layer, zip_columns

from ..body_states import BodyStates
from .scales import ECLIPTIC_TO_SCENE, TrueScale

MOONS = np.arange(MOON, ROGUE, dtype=np.int32)
NAME_COLUMN = tuple(NAMES)
POLE_COLUMNS = freeze_layer(zip_columns(("pole_x", "pole_y", "pole_z"), ECLIPTIC_TO_SCENE @ POLE))
#: The angle from each equator's ascending node on the ecliptic to the IAU's node.
NODE_RAD = np.arctan2(NODE[2], EAST[2])


def compute_positions(states: BodyStates, scale: TrueScale) -> F64Matrix:
    """Return each body's position in the scene. An absent body is at the origin."""
    positions = scale.transform_heliocentric(states.position_au)
    moon_offsets = scale.transform_planetocentric(states.position_au[:, MOON:ROGUE], MOONS)
    offset_moons(positions, moon_offsets, PARENT, states.present, states.is_moon_bound)
    return positions


@kernel
def offset_moons(
    positions: F64Matrix, moon_offsets: F64Matrix, parents: I32Vector, present: BoolVector, is_moon_bound: bool
) -> None:
    """Move each bound moon to its offset from its planet, and then each absent body to the origin."""
    for axis in range(3):
        for moon in range(MOON if is_moon_bound else MOON + 1, ROGUE):
            positions[axis, moon] = positions[axis, parents[moon]] + moon_offsets[axis, moon - MOON]
        for body in range(len(present)):
            if not present[body]:
                positions[axis, body] = 0.0


def build_body_layer(states: BodyStates, scale: TrueScale, positions: F64Matrix, hovered: int | None) -> Layer:
    highlight = np.zeros(len(ALL_BODIES), np.uint8)
    if hovered is not None:
        highlight[hovered] = 1
    return {
        "name": NAME_COLUMN,
        **zip_columns("xyz", positions),
        **POLE_COLUMNS,
        "radius": scale.radius * states.present,
        "spin_rad": (states.meridian_rad + NODE_RAD) % (2 * np.pi),
        "highlight": highlight,
        "far_radius": scale.far_radius,
    }


def get_nearby_moons(index: int) -> list[int]:
    """Return the moons of a planet, or of a moon's planet."""
    return get_moons(PARENT[index] or index) if index != SUN else []


def get_labelled_bodies(states: BodyStates, followed: int) -> list[int]:
    """Return the indices of the bodies to label: moons only near their planet, and the Sun only from another body."""
    moons = {*get_nearby_moons(followed), *([] if states.is_moon_bound else [MOON])}
    candidates, present = (SUN, *PLANETS, ROGUE, *sorted(moons)), states.present.tolist()
    return [index for index in candidates if present[index] and not index == followed == SUN]


def build_label_layer(indices: list[int], positions: F64Matrix, followed: int) -> Layer:
    return zip_columns("xyz", positions.take(indices, axis=1)) | _build_label_columns(tuple(indices), followed)


@lru_cache(maxsize=8)
def _build_label_columns(indices: tuple[int, ...], followed: int) -> Layer:
    priority = [math.log10(RADIUS_KM[index]) + 10 * (index == followed) + (index == EARTH) / 2 for index in indices]
    return freeze_layer({"text": [ALL_BODIES[index]["title"] for index in indices], "priority": np.array(priority)})


def build_focus_layer(scale: TrueScale, positions: F64Matrix, followed: int) -> Layer:
    width = scale.overview_width if followed == SUN else scale.get_close_up_width(followed)
    return zip_columns("xyz", positions[:, followed, None]) | {"frame": np.array([width])}
