"""Osculating Keplerian elements from a state vector (Murray and Dermott 1999, section 2.8)."""

import math
from collections.abc import Iterable
from typing import NamedTuple

#: Below this eccentricity the argument of periapsis is undefined, and below this inclination the node is.
DEGENERACY_TOLERANCE = 1e-12


class Elements(NamedTuple):
    """Lengths and times are in the units of the state. With no node, angles start from the x axis."""

    #: Negative for a hyperbola, infinite for a parabola.
    semi_major_axis: float
    eccentricity: float
    inclination_rad: float
    node_rad: float
    #: From the ascending node, in the direction of motion. 0 for a circle.
    periapsis_rad: float
    true_anomaly_rad: float
    #: The distance of closest approach.
    periapsis: float
    #: Infinite if the orbit is not bound.
    period: float


def orbital_elements(gm: float, pos: Iterable[float], vel: Iterable[float]) -> Elements:
    """`pos` and `vel` are (x, y, z) relative to the other body, and `gm` is G times the sum of the two masses."""
    (x, y, z), (vx, vy, vz) = map(float, pos), map(float, vel)
    gm, distance = float(gm), math.hypot(x, y, z)
    if not (gm > 0 and distance > 0):
        raise ValueError(f"gm and the length of pos must be above 0; got {gm:g} and {distance:g}.")
    hx, hy, hz = y * vz - z * vy, z * vx - x * vz, x * vy - y * vx
    h, h_xy = math.hypot(hx, hy, hz), math.hypot(hx, hy)
    semi_latus, inv_axis = h * h / gm, 2 / distance - (vx * vx + vy * vy + vz * vz) / gm
    e_cos, e_sin = semi_latus / distance - 1, h * (x * vx + y * vy + z * vz) / (gm * distance)
    eccentricity, inclination = math.hypot(e_cos, e_sin), math.atan2(h_xy, hz) if h else 0.0
    node = math.atan2(hx, -hy) if h_xy > DEGENERACY_TOLERANCE * h else 0.0
    node_x, node_y = x * math.cos(node) + y * math.sin(node), y * math.cos(node) - x * math.sin(node)
    argument_of_latitude = math.atan2(node_y * math.cos(inclination) + z * math.sin(inclination), node_x)
    anomaly = math.atan2(e_sin, e_cos) if eccentricity > DEGENERACY_TOLERANCE else argument_of_latitude
    axis = 1 / inv_axis if inv_axis else math.inf
    return Elements(
        semi_major_axis=axis,
        eccentricity=eccentricity,
        inclination_rad=inclination,
        node_rad=node % math.tau,
        periapsis_rad=(argument_of_latitude - anomaly) % math.tau,
        true_anomaly_rad=anomaly % math.tau,
        periapsis=semi_latus / (1 + eccentricity),
        period=math.tau * axis * math.sqrt(axis / gm) if axis > 0 else math.inf,
    )
