"""The contents of bodies.json, as arrays. Vectors are in J2000 ecliptic axes, with a column for each body.

Sources:
- GM, and barycentric positions and velocities at J2000: JPL's DE421.
- Poles and prime meridians: the IAU Working Group on Cartographic Coordinates and Rotational Elements, without
  periodic terms. The Earth's meridian follows the Earth rotation angle, and Triton's pole is that of J2000.
- Moons' distances: JPL's Planetary Satellite Mean Elements.
- Sizes, tilts and facts: NASA's planetary fact sheets, rounded.

The Sun, the planets and the Moon come first, and are integrated. The other moons follow circular orbits. Each is
tidally locked, so its pole and prime meridian also give its orbital plane and its mean longitude.
"""

import json
import math
from pathlib import Path
from typing import Any

import numpy as np

from sims.arrays import F64Matrix

DATA_FILES = ["bodies.json"]

AU_KM = 149_597_870.7
OBLIQUITY_RAD = math.radians(84_381.448 / 3600)

BODIES: list[dict[str, Any]] = json.loads(Path(__file__).with_name("bodies.json").read_text(encoding="utf-8"))
INTEGRATED_BODIES = [body for body in BODIES if "gm_au3_day2" in body]
#: A scaled-down copy of the Sun, for the stellar flyby experiment.
ROGUE_STAR = BODIES[0] | {
    "name": "rogue",
    "title": "Rogue star",
    "radius_km": 500_000,
    "colour": "#ff5a3c",
    "facts": {
        "day": "25 days",
        "year": "It is only passing",
        "moons": "Any planet that it captures",
        "temperature": "About 4,000 °C at the surface",
        "note": "An imaginary star, with 70% of the Sun's mass.",
    },
}
#: A body's index is its position in this list.
ALL_BODIES = [*BODIES, ROGUE_STAR]
NAMES = [body["name"] for body in ALL_BODIES]
SUN, EARTH, MOON, ROGUE = (NAMES.index(name) for name in ("sun", "earth", "moon", "rogue"))
PLANETS = [index for index, body in enumerate(ALL_BODIES) if body["parent"] == "sun"]
PARENT = np.array([NAMES.index(body["parent"] or "sun") for body in ALL_BODIES], np.int32)
#: The moons whose positions come from mean elements and are not integrated.
MEAN_ELEMENT_MOONS = slice(len(INTEGRATED_BODIES), ROGUE)


def gather_field(key: str, bodies: list[dict[str, Any]] = ALL_BODIES) -> Any:
    """Return the field `key` of `bodies`, with the bodies along the last axis."""
    return np.ascontiguousarray(np.array([body[key] for body in bodies], np.float64).T)


def get_moons(index: int) -> list[int]:
    """Return the indices of the moons of planet `index`, innermost first."""
    return [moon for moon in range(MOON, ROGUE) if PARENT[moon] == index]


def _compute_equatorial_axes() -> tuple[F64Matrix, F64Matrix, F64Matrix]:
    """Return each pole, the node from which the IAU measures the prime meridian, and the point 90° east of that."""
    ra, dec = np.radians(gather_field("pole_ra_dec_deg"))
    cos, sin = math.cos(OBLIQUITY_RAD), math.sin(OBLIQUITY_RAD)
    to_ecliptic = np.array([[1, 0, 0], [0, cos, sin], [0, -sin, cos]])
    pole = to_ecliptic @ np.array([np.cos(dec) * np.cos(ra), np.cos(dec) * np.sin(ra), np.sin(dec)])
    node = to_ecliptic @ np.array([-np.sin(ra), np.cos(ra), np.zeros_like(ra)])
    return pole, node, np.cross(pole, node, axis=0)


POLE, NODE, EAST = _compute_equatorial_axes()
RADIUS_KM = gather_field("radius_km")
MERIDIAN_RAD = np.radians(gather_field("meridian_deg"))
SPIN_RAD_DAY = np.radians(gather_field("spin_deg_day"))
#: Each moon's mean distance from its planet, and 0 for other bodies.
ORBIT_KM = np.array([body.get("orbit_km", 0) for body in ALL_BODIES], np.float64)
