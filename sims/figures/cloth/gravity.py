"""The field of gravity, once per step. The y axis points up from the floor."""

import numpy as np


def compute_gravity(
    pos_m: np.ndarray,
    ball_m: np.ndarray,
    time_s: float,
    g: float,
) -> tuple | np.ndarray:
    """Return the x, y and z of the acceleration, in m/s².

    Each is a number, or an array with one for each particle. `pos_m` has a row
    for each axis and a column for each particle. `ball_m` is one such column:
    the centre of the ball, or the origin if the scene has none. `g` is the
    setting "Gravity".
    """
    return 0, -g, 0
