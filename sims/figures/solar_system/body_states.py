"""Every body's position and rotation at one time: the integrated bodies, and the moons on mean elements."""

import functools
import math

import numpy as np

from sims.arrays import BoolVector, F64Matrix, F64Vector, I32Vector
from sims.kernels import kernel
from sims.orbits.solar.bodies import (
    ALL_BODIES,
    AU_KM,
    EARTH,
    EAST,
    MEAN_ELEMENT_MOONS,
    MERIDIAN_RAD,
    MOON,
    NODE,
    ORBIT_KM,
    PARENT,
    PLANETS,
    ROGUE,
    SPIN_RAD_DAY,
    SUN,
    get_moons,
)
from sims.orbits.solar.trajectory import GM, POSITION, VELOCITY

#: A rotation of more than this per step aliases: it flickers, or appears to run backwards.
MAX_STEP_ROTATION_RAD = np.radians(7.0)
#: The rotation per step to which such a spin, and a planet's fastest such moon, are slowed.
SLOWED_SPIN_RAD, SLOWED_MOON_RAD = np.radians(0.8), np.radians(1.5)
#: A state has a column for each body before this one and, if it is present, a last column for the rogue star.
FIRST_MEAN_ELEMENT_MOON: int = MEAN_ELEMENT_MOONS.start
#: The rows are each orbit's radius in au, its angular velocity in rad/day, and x, y, z of NODE and then of EAST.
MEAN_ELEMENTS = np.ascontiguousarray(np.vstack([ORBIT_KM / AU_KM, SPIN_RAD_DAY, NODE, EAST]))
#: The Moon is unbound beyond this multiple of its mean distance, which is about the radius of the Earth's Hill sphere.
MAX_BOUND_MOON_DISTANCE_RATIO = 4.0


@functools.cache
def compute_lag_rates(step_days: float) -> F64Vector:
    """Return the rate, in rad/day, at which each displayed rotation lags the true one at `step_days` per step.

    A planet's moons are slowed by one factor, which preserves their resonances.
    """
    step_rotation_rad = np.abs(SPIN_RAD_DAY) * step_days
    displayed_fraction = np.where(step_rotation_rad > MAX_STEP_ROTATION_RAD, SLOWED_SPIN_RAD / step_rotation_rad, 1.0)
    for moons in filter(None, map(get_moons, PLANETS)):
        fastest_rad = step_rotation_rad[moons].max()
        displayed_fraction[moons] = SLOWED_MOON_RAD / fastest_rad if fastest_rad > MAX_STEP_ROTATION_RAD else 1.0
    return SPIN_RAD_DAY * (1 - displayed_fraction)


class BodyStates:
    """Arrays have a column for each of ALL_BODIES. `lag_rad` delays each spin, and each moon in its orbit."""

    def __init__(self, day: float, state: F64Matrix, lag_rad: F64Vector) -> None:
        # Positions and velocities are relative to each body's parent.
        relative = np.zeros((GM + 1, len(ALL_BODIES)))
        self.position_au, self.velocity_au_day = relative[POSITION], relative[VELOCITY]
        #: The gravitational parameter of each body's orbit.
        self.orbit_gm = relative[GM]
        #: Each prime meridian, from the IAU's node.
        self.meridian_rad = MERIDIAN_RAD + SPIN_RAD_DAY * day - lag_rad
        self.gm, self.present = np.zeros(len(ALL_BODIES)), np.zeros(len(ALL_BODIES), bool)
        fill_relative_states(state, PARENT, relative, self.gm, self.present)
        fill_mean_element_states(MEAN_ELEMENTS, self.meridian_rad, relative)
        distance_ratio = math.hypot(*relative[POSITION, MOON].tolist()) * AU_KM / ORBIT_KM.item(MOON)
        self.is_moon_bound = bool(self.present[EARTH] and distance_ratio < MAX_BOUND_MOON_DISTANCE_RATIO)
        if not self.is_moon_bound:
            relative[:GM, MOON], self.orbit_gm[MOON] = state[:GM, MOON] - state[:GM, SUN], self.gm[SUN]
        elif moon_lag_rad := lag_rad.item(MOON):
            rotate_in_orbital_plane(relative, MOON, -moon_lag_rad)


@kernel
def fill_relative_states(
    state: F64Matrix, parents: I32Vector, relative: F64Matrix, gm: F64Vector, present: BoolVector
) -> None:
    """Write each integrated body's state relative to its parent. A moon on mean elements is present with its planet."""
    for column in range(state.shape[1]):
        body = column if column < FIRST_MEAN_ELEMENT_MOON else ROGUE
        for row in range(GM):
            relative[row, body] = state[row, column] - state[row, parents[body]]
        gm[body], present[body] = state[GM, column], state[GM, column] > 0
        relative[GM, body] = gm[body] + state[GM, parents[body]]
    for moon in range(FIRST_MEAN_ELEMENT_MOON, ROGUE):
        present[moon] = present[parents[moon]]


@kernel
def fill_mean_element_states(elements: F64Matrix, meridian_rad: F64Vector, relative: F64Matrix) -> None:
    """A moon's prime meridian faces its planet, so its position is in the opposite direction."""
    for moon in range(FIRST_MEAN_ELEMENT_MOON, ROGUE):
        radius_au, rate_rad_day = elements[0, moon], elements[1, moon]
        cos, sin = math.cos(meridian_rad[moon]), math.sin(meridian_rad[moon])
        for axis in range(3):
            node, east = elements[2 + axis, moon], elements[5 + axis, moon]
            relative[axis, moon] = -radius_au * (node * cos + east * sin)
            relative[3 + axis, moon] = radius_au * rate_rad_day * (node * sin - east * cos)
        relative[GM, moon] = rate_rad_day**2 * radius_au**3


@kernel
def rotate_in_orbital_plane(state: F64Matrix, body: int, angle_rad: float) -> None:
    """Rotate the position r and velocity v of `body` about r × v, by Rodrigues' formula with its products expanded."""
    rr = rv = vv = 0.0
    for axis in range(3):
        r, v = state[axis, body], state[3 + axis, body]
        rr, rv, vv = rr + r * r, rv + r * v, vv + v * v
    cos, scaled_sin = math.cos(angle_rad), math.sin(angle_rad) / math.sqrt(max(rr * vv - rv * rv, 1e-60))
    for axis in range(3):
        r, v = state[axis, body], state[3 + axis, body]
        state[axis, body] = cos * r + scaled_sin * (v * rr - r * rv)
        state[3 + axis, body] = cos * v + scaled_sin * (v * rv - r * vv)
