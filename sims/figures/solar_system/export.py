"""The solar system's table, at true scale whatever the stage shows."""

import numpy as np

from sims.orbits.solar.bodies import ALL_BODIES, MOON, PARENT, RADIUS_KM, SUN
from sims.orbits.solar.trajectory import Trajectory
from sims.simulation import Frame
from sims.toolkit.layers import zip_columns

from .body_states import BodyStates


def build_tables(trajectory: Trajectory, day: float) -> Frame:
    """Return each body's heliocentric position, in the axes of the J2000 ecliptic."""
    # At high speeds the stage slows the moons, so its states do not have their true positions.
    states = BodyStates(day, trajectory.get_state(day), lag_rad=np.zeros(len(ALL_BODIES)))
    parents = np.array(PARENT)
    if not states.is_moon_bound:
        parents[MOON] = SUN
    indices = np.flatnonzero(states.present)
    position_au = (states.position_au + states.position_au[:, parents])[:, indices]
    names = {"name": [ALL_BODIES[index]["title"] for index in indices.tolist()]}
    return {"bodies": names | zip_columns(("x_au", "y_au", "z_au"), position_au) | {"radius_km": RADIUS_KM[indices]}}
