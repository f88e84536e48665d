"""Encodes an experiment's epoch and initial state for a link, and validates them."""

from typing import Any

import numpy as np

from sims.orbits.solar.bodies import SUN
from sims.orbits.solar.ephemeris import get_real_trajectory
from sims.orbits.solar.time_scale import FIRST_TICK, LAST_TICK, TICKS_PER_DAY
from sims.orbits.solar.trajectory import GM, POSITION, Trajectory

from .experiments import ROGUE_COLUMN
from .universe import get_light_speed

#: The maximum magnitude of a position, a velocity and a GM in a link. No experiment approaches them.
MAX_STATE_VALUES = np.array([1e9] * 3 + [100.0] * 3 + [10.0])[:, None]
MIN_SUN_GM, MIN_SEPARATION_AU = 1e-6, 1e-9
STATE_SHAPES = (GM + 1, ROGUE_COLUMN), (GM + 1, ROGUE_COLUMN + 1)


def encode_trajectory(trajectory: Trajectory) -> Any:
    """Return the epoch and initial state of `trajectory` as JSON values, or None if it is the real one."""
    return None if trajectory is get_real_trajectory() else [trajectory.epoch_day, trajectory.state.tolist()]


def decode_trajectory(saved: Any, relativity: bool) -> Trajectory:
    """Validate what `encode_trajectory` returned, and rebuild the trajectory."""
    try:
        day, state = float(saved[0]), np.array(saved[1], np.float64)
    except ValueError:
        raise ValueError("the state must be an epoch and a matrix of numbers") from None
    if state.shape not in STATE_SHAPES:
        raise ValueError(f"the state must have shape {STATE_SHAPES[0]} or {STATE_SHAPES[1]}; got {state.shape}")
    if not FIRST_TICK / TICKS_PER_DAY <= day <= LAST_TICK / TICKS_PER_DAY:
        raise ValueError(f"the epoch must be from 1900 to 2050; got {day:g} days after J2000")
    if not (np.abs(state) <= MAX_STATE_VALUES).all() or state[GM].min() < 0 or state[GM, SUN] < MIN_SUN_GM:
        raise ValueError("the positions, velocities or masses of the bodies are out of range")
    separations_au = np.abs(state[POSITION, :, None] - state[POSITION, None, :]).max(axis=0)
    if np.count_nonzero(separations_au < MIN_SEPARATION_AU) > len(separations_au):
        raise ValueError(f"two bodies are less than {MIN_SEPARATION_AU:g} au apart")
    return Trajectory(day, state, relativity, get_light_speed())
