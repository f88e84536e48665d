"""The law of gravity. The motion, the energy and the arrows follow from it."""

import numpy as np


def compute_attraction(distance: np.ndarray) -> np.ndarray:
    """Return the force between two unit masses at each `distance`.

    A negative force repels. It is sampled once, into a table for the compiled
    integrators, so any smooth NumPy expression costs the same.
    """
    return 1 / distance**2
