"""Counterfactual trajectories, each of which branches from another at the time of a change."""

import math

import numpy as np

from sims.arrays import F64Matrix
from sims.orbits.solar.bodies import INTEGRATED_BODIES, SUN
from sims.orbits.solar.ephemeris import get_real_trajectory
from sims.orbits.solar.integrator import LIGHT_SPEED_AU_DAY
from sims.orbits.solar.trajectory import GM, POSITION, VELOCITY, Trajectory

from . import universe

#: The rogue star's column, in a state that has one.
ROGUE_COLUMN = len(INTEGRATED_BODIES)
ROGUE_GM = 0.7 * INTEGRATED_BODIES[SUN]["gm_au3_day2"]
ROGUE_DISTANCE_AU, ROGUE_IMPACT_PARAMETER_AU, ROGUE_SPEED_AU_DAY = 20.0, 4.0, 0.02
GOLDEN_ANGLE_RAD = math.pi * (3 - math.sqrt(5))


def create_initial_trajectory(day: float) -> Trajectory:
    """Return the trajectory that `universe` defines from `day`."""
    bodies = universe.create_initial_state(day)
    names = [body["name"] for body in INTEGRATED_BODIES]
    if bodies.keys() != {*names}:
        raise ValueError(f"create_initial_state must return exactly these bodies: {', '.join(names)}")
    state = np.array([bodies[name] for name in names], np.float64).T.copy()
    if state.shape != (GM + 1, len(names)) or not np.isfinite(state).all():
        raise ValueError(f"create_initial_state must return {GM + 1} finite numbers for each body")
    return branch_trajectory(day, state, relativity=True)


def branch_trajectory(day: float, state: F64Matrix, relativity: bool) -> Trajectory:
    """Return the trajectory through `state`, which is the real one if nothing has changed."""
    real_state = get_real_trajectory().get_state(day)
    light_speed = universe.get_light_speed()
    has_real_forces = relativity and light_speed == LIGHT_SPEED_AU_DAY
    if has_real_forces and state.shape == real_state.shape and np.allclose(state, real_state, rtol=1e-12, atol=0):
        return get_real_trajectory()
    return Trajectory(day, state, relativity, light_speed)


def add_rogue_star(state: F64Matrix, seed: int, backwards: bool) -> F64Matrix:
    """Return `state` with a star that approaches from above the ecliptic. It replaces any earlier one."""
    longitude_rad = 2.6 + seed * GOLDEN_ANGLE_RAD
    cos, sin = math.cos(longitude_rad), math.sin(longitude_rad)
    radial, transverse = np.array([0.96 * cos, 0.96 * sin, 0.28]), np.array([-sin, cos, 0])
    star = state[:, SUN].copy()
    star[POSITION] += ROGUE_DISTANCE_AU * radial + ROGUE_IMPACT_PARAMETER_AU * transverse
    star[VELOCITY] += ROGUE_SPEED_AU_DAY * (radial if backwards else -radial)
    star[GM] = ROGUE_GM
    return np.column_stack([state[:, :ROGUE_COLUMN], star])
