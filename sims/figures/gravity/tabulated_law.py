"""The table of `force_law`, and how that law compares with Newton's, for which the presets are designed."""

import numpy as np

from sims.orbits.force_table import interpolate_force, tabulate_force

from .force_law import compute_attraction

FORCE_TABLE = tabulate_force(compute_attraction)
IS_INVERSE_SQUARE = not len(FORCE_TABLE)
#: Replaces a readout that only the inverse-square law defines.
NOT_APPLICABLE = "n/a"


def compute_circular_speed_ratio(distance: float) -> float:
    """Return the speed of a circular orbit of radius `distance` over the Newtonian one, or 0 if the force repels."""
    if IS_INVERSE_SQUARE:
        return 1.0
    force_per_distance, _ = interpolate_force(FORCE_TABLE, distance**2)
    return float(np.sqrt(max(force_per_distance, 0) * distance**3))
