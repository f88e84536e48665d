"""Encodes the points of the line fit for a link, and validates them on the way back."""

from typing import Any

import numpy as np

from sims.arrays import F64Matrix

from .surfaces import LINE_FIT_EXTENT, LINE_FIT_POINTS


def encode_points(points: F64Matrix) -> list[list[float]] | None:
    """Return None if `points` are the initial ones."""
    return None if np.array_equal(points, LINE_FIT_POINTS) else points.tolist()


def decode_points(saved: Any) -> F64Matrix:
    points = np.array(saved, float)
    if points.shape != np.shape(LINE_FIT_POINTS) or not ((points >= 0) & (points <= LINE_FIT_EXTENT)).all():
        raise ValueError(f"the line fit must have {len(LINE_FIT_POINTS[0])} points between 0 and {LINE_FIT_EXTENT:g}")
    return points
