"""The stability limit of a chain's time step.

A straight chain's stretching splits into modes, each a damped oscillator x'' = -w^2 x - g x'. A step multiplies (x, v)
by a 2 x 2 matrix, and the run is stable while its spectral radius is at most 1. The fastest mode becomes unstable
first.
"""

import cmath
import math
from functools import lru_cache
from typing import NamedTuple


class Mode(NamedTuple):
    """A damped oscillator: w^2 and g."""

    stiffness_per_s2: float
    damping_per_s: float

    def get_growth(self, dt_s: float, explicit: bool) -> float:
        """Return the spectral radius of one step: the asymptotic factor by which it multiplies the amplitude."""
        spring, retention = self.stiffness_per_s2 * dt_s**2, 1 - self.damping_per_s * dt_s
        trace, determinant = (1 + retention, retention + spring) if explicit else (1 + retention - spring, retention)
        root = cmath.sqrt(trace**2 - 4 * determinant)
        return max(abs(trace + root), abs(trace - root)) / 2

    def get_max_step_s(self, explicit: bool) -> float:
        """Return the longest step whose growth is at most 1."""
        w2, g = self
        if not explicit:
            return 4 / (g + math.sqrt(g * g + 4 * w2))
        return g / w2 if g * g < 4 * w2 else 4 / (g + math.sqrt(g * g - 4 * w2))


@lru_cache(maxsize=8)
def compute_max_eigenvalue(mass_count: int, structural: float, bending: float) -> float:
    """The largest eigenvalue of the stiffness matrix K of a chain that is fixed at one end, by bisection."""
    low, high = 0.0, 4 * (structural + bending)
    for _ in range(40):
        midpoint = (low + high) / 2
        low, high = (
            (low, midpoint) if exceeds_all_eigenvalues(midpoint, mass_count, structural, bending) else (midpoint, high)
        )
    return high


def exceeds_all_eigenvalues(value: float, mass_count: int, structural: float, bending: float) -> bool:
    """Return whether the pentadiagonal `value` * I - K is positive definite, that is, has only positive pivots."""
    diagonal = [
        value - structural * (1 + (j + 1 < mass_count)) - bending * (1 + (j + 2 < mass_count))
        for j in range(mass_count)
    ]
    diagonal += [0.0, 0.0]
    off_diagonal = structural
    for j in range(mass_count):
        pivot = diagonal[j]
        if pivot <= 0:
            return False
        diagonal[j + 1] -= off_diagonal**2 / pivot
        diagonal[j + 2] -= bending**2 / pivot
        off_diagonal = structural - off_diagonal * bending / pivot
    return True
