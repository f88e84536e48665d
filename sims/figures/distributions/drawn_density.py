"""A density that the reader draws, as integer heights at evenly spaced knots."""

import numpy as np

from sims.arrays import F64Vector, I32Vector

SPAN, MAX_HEIGHT = 10.0, 1000
KNOTS = np.linspace(0, SPAN, 101)[1:-1]

#: The setting `shape`, and the reader's own heights if there are any. An edit replaces the array and never mutates it.
Drawing = tuple[str, I32Vector | None]


def gaussian(center: float, width: float) -> F64Vector:
    """Return a Gaussian of height 1 at the knots."""
    return np.exp(-0.5 * ((KNOTS - center) / width) ** 2)


SHAPES = {
    "hills": 0.95 * gaussian(1.7, 0.7) + 0.42 * gaussian(4.4, 0.55) + 0.72 * gaussian(7.9, 0.85),
    "valley": 0.95 * (KNOTS / 5 - 1) ** 4,
    "ramp": 0.095 * KNOTS,
    "jackpot": gaussian(1.0, 0.4) + 0.04 * gaussian(9.0, 0.3),
}


def get_preset_heights(shape: str) -> I32Vector:
    return np.rint(MAX_HEIGHT * SHAPES[shape]).astype(np.int32)


def apply_stroke(heights: I32Vector, start: tuple[float, float], end: tuple[float, float]) -> I32Vector:
    """Return `heights` with the segment from `start` to `end` drawn in. Each is an x and a height from 0 to 1."""
    xs, ys = zip(*sorted([start, end]), strict=True)
    is_covered = np.abs(KNOTS - np.clip(KNOTS, *xs)) <= 0.51 * KNOTS[0]
    return np.where(is_covered, np.rint(MAX_HEIGHT * np.clip(np.interp(KNOTS, xs, ys), 0, 1)), heights).astype(np.int32)
