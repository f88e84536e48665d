"""The osculating orbit: the conic that a body would follow about its primary without other bodies."""

import math
from cmath import rect

import numpy as np

from sims.orbits import orbital_elements

from .bodies import Body, Points
from .tabulated_law import IS_INVERSE_SQUARE, NOT_APPLICABLE, compute_circular_speed_ratio

#: An unbound orbit is drawn out to this multiple of the body's current distance.
MAX_PATH_DISTANCE_RATIO = 30


class Orbit:
    """A body's orbital elements about its primary, at one instant."""

    def __init__(self, body: Body, primary: Body) -> None:
        self.focus, self.gm = primary.position, body.mass + primary.mass
        self.offset, self.velocity = z, v = body.position - primary.position, body.velocity - primary.velocity
        self.elements = orbital_elements(self.gm, (z.real, z.imag, 0), (v.real, v.imag, 0))
        self.semi_major_axis, self.eccentricity = self.elements.semi_major_axis, self.elements.eccentricity
        self.period = self.elements.period if math.isfinite(self.elements.period) else None

    def compute_speed(self, distance: float) -> float | None:
        """Return the speed at `distance` from the primary, by the vis-viva equation, or None if it is unreachable."""
        speed_sq = self.gm * (2 / distance - 1 / self.semi_major_axis)
        return math.sqrt(speed_sq) if speed_sq >= 0 else None

    def sample_path(self) -> Points:
        """Return points along the orbit. If it is bound, the middle one is the apoapsis."""
        e, distance = self.eccentricity, abs(self.offset)
        semi_latus = self.elements.periapsis * (1 + e)
        sense = 1 if self.elements.inclination_rad < math.pi / 2 else -1
        periapsis_direction = self.offset / distance * rect(1, -sense * self.elements.true_anomaly_rad)
        if self.period:
            eccentric_anomaly = np.linspace(0, math.tau, 129)
            semi_minor_axis = math.sqrt(self.semi_major_axis * semi_latus)
            perifocal: np.ndarray = self.semi_major_axis * (
                np.cos(eccentric_anomaly) - e
            ) + 1j * semi_minor_axis * np.sin(eccentric_anomaly)
        else:
            true_anomaly = np.linspace(-1, 1, 129) * math.acos(
                max(-1, (semi_latus / (MAX_PATH_DISTANCE_RATIO * distance) - 1) / e)
            )
            perifocal = semi_latus / np.maximum(1 + e * np.cos(true_anomaly), 1e-12) * np.exp(1j * true_anomaly)
        return np.asarray(self.focus + periapsis_direction * perifocal, complex)

    def get_readouts(self) -> dict[str, float | str]:
        """Return the elements, and the circular and escape speeds at the current distance."""
        circular_speed = math.sqrt(self.gm / abs(self.offset))
        if not IS_INVERSE_SQUARE:
            return {
                "orbit_speed": abs(self.velocity),
                "circular_speed": circular_speed * compute_circular_speed_ratio(abs(self.offset)),
                **dict.fromkeys(("escape_speed", "axis", "eccentricity", "period"), NOT_APPLICABLE),
            }
        return {
            "orbit_speed": abs(self.velocity),
            "circular_speed": circular_speed,
            "escape_speed": math.sqrt(2) * circular_speed,
            "axis": self.semi_major_axis if self.period else "open",
            "eccentricity": round(self.eccentricity, 3),
            "period": self.period or "escapes",
        }
