"""The initial state and the speed of light. A change starts an experiment."""

from sims.arrays import F64Vector
from sims.orbits.solar.bodies import NAMES
from sims.orbits.solar.ephemeris import get_real_trajectory
from sims.orbits.solar.integrator import LIGHT_SPEED_AU_DAY


def get_light_speed() -> float:
    """Return c in au/day. The relativistic force is proportional to 1 / c²."""
    return LIGHT_SPEED_AU_DAY


def create_initial_state(day: float) -> dict[str, F64Vector]:
    """Return the "sun", the planets and the "moon", `day` days after J2000.

    Each is a vector: body[0:3] is its position (au), body[3:6] its velocity
    (au/day) and body[6] its GM (au³/day²). The planets orbit close to the plane
    z = 0.
    """
    state = get_real_trajectory().get_state(day)
    bodies = dict(zip(NAMES, state.T, strict=False))
    return bodies
