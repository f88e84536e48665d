"""The preset curves. Each is a formula, so it also gives the ground truth outside the training range [-1, 1]."""

from collections.abc import Callable

import numpy as np

from sims.arrays import F64Vector

from .drawing import Drawing
from .drawing_tools import snap_positions

PRESET_POINT_COUNT = 256


def _gaussian(x: F64Vector, center: float, width: float) -> F64Vector:
    return np.exp(-(((x - center) / width) ** 2))


def _evaluate_heartbeat(x: F64Vector) -> F64Vector:
    waves = ((0.2, -0.58, 0.11), (-0.2, -0.24, 0.05), (1.1, -0.1, 0.06), (-0.42, 0.04, 0.05), (0.36, 0.52, 0.16))
    return (
        np.sum([height * _gaussian((x + 1) % 2 - 1, center, width) for height, center, width in waves], axis=0) - 0.28
    )


CURVES: dict[str, Callable[[F64Vector], F64Vector]] = {
    "waves": lambda x: 0.42 * np.sin(4.6 * x + 0.5) + 0.3 * np.sin(10.4 * x - 0.4),
    "sine": lambda x: 0.7 * np.sin(2 * np.pi * x),
    "parabola": lambda x: 1.4 * x**2 - 0.7,
    "bump": lambda x: 1.2 * _gaussian(x, 0, 0.25) - 0.5,
    "steps": lambda x: 0.4 * np.ceil(2 * x.clip(-0.99, 0.99)) - 0.2,
    "zigzag": lambda x: 2.4 * np.abs((1.25 * x + 0.25) % 1 - 0.5) - 0.6,
    "chirp": lambda x: 0.65 * np.sin(6.3 * (x + 1) ** 2),
    "heartbeat": _evaluate_heartbeat,
}


def create_preset_drawing(name: str) -> Drawing:
    """Return the curve `name` as a single stroke."""
    x = snap_positions(np.linspace(-1, 1, PRESET_POINT_COUNT, dtype=complex)).real
    return Drawing().with_stroke(snap_positions(x + 1j * CURVES[name](x)))
