"""Positions of the planets and the Moon, integrated from JPL's J2000 state with relativity and the Earth's J₂."""

import functools
import json
import numbers
from pathlib import Path

import numpy as np

from sims.arrays import F64Matrix, F64Vector

from . import time_scale
from .bodies import EARTH, INTEGRATED_BODIES, MOON, NAMES, PLANETS, SUN, gather_field
from .trajectory import GM, POSITION, Trajectory

DATA_FILES = ["waypoints.json"]
#: Precomputed states of the trajectory, a few years apart, which bound the cost of a query. See scripts/waypoints.py.
WAYPOINTS_PATH = Path(__file__).with_name("waypoints.json")

FIRST_JD = time_scale.J2000_JD + time_scale.FIRST_TICK / time_scale.TICKS_PER_DAY
LAST_JD = time_scale.J2000_JD + (time_scale.LAST_TICK + time_scale.TICKS_PER_SECOND) / time_scale.TICKS_PER_DAY


def get_j2000_state() -> F64Matrix:
    """Return the DE421 state of the Sun, the planets and the Moon."""
    return np.vstack(
        [gather_field(key, INTEGRATED_BODIES) for key in ("position_au", "velocity_au_day", "gm_au3_day2")]
    )


@functools.cache
def get_real_trajectory() -> Trajectory:
    """Return the unperturbed trajectory, which these functions and every figure share."""
    trajectory = Trajectory(0.0, get_j2000_state(), relativity=True)
    trajectory.cached_states |= {segment: np.array(state) for segment, state in json.loads(WAYPOINTS_PATH.read_bytes())}
    return trajectory


def planet_positions(jd_tdb: float) -> dict[str, F64Vector]:
    """Return the heliocentric positions in au, in J2000 ecliptic axes. "earth" is the Earth-Moon barycentre."""
    state = _get_state(jd_tdb)
    position_au, pair = state[POSITION], [EARTH, MOON]
    position_au[:, EARTH] = np.average(position_au[:, pair], axis=1, weights=state[GM, pair])
    return {NAMES[index]: position_au[:, index] - position_au[:, SUN] for index in PLANETS}


def moon_position(jd_tdb: float) -> F64Vector:
    """Return the Moon's position from the Earth's centre in au, in J2000 ecliptic axes."""
    position_au = _get_state(jd_tdb)[POSITION]
    return position_au[:, MOON] - position_au[:, EARTH]


def _get_state(jd_tdb: float) -> F64Matrix:
    if not isinstance(jd_tdb, numbers.Real) or not FIRST_JD <= jd_tdb <= LAST_JD:
        raise ValueError(f"jd_tdb must be one Julian date from {FIRST_JD} to {LAST_JD} (1900 to 2050); got {jd_tdb!r}")
    return get_real_trajectory().get_state(float(jd_tdb) - time_scale.J2000_JD)
