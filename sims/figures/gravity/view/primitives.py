"""Converts points x + iy to layers."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from sims.simulation import Layer
from sims.toolkit.layers import LINE_BREAK, freeze_layer, sample_unit_circle

from ..bodies import Points

UNIT_CIRCLE = sample_unit_circle(96)
EMPTY_LAYER = freeze_layer({"x": np.zeros(0), "y": np.zeros(0)})


def build_points(positions: Points | list[complex], **columns: Any) -> Layer:
    """Return a layer with a row for each of `positions`."""
    if not (len(positions) or columns):
        return EMPTY_LAYER
    z = np.asarray(positions, complex)
    return {"x": z.real, "y": z.imag, **columns}


def build_polylines(paths: Iterable[Points]) -> Layer:
    """Return one polyline, with a NaN between each of `paths` and the next."""
    parts = [part for path in paths for part in (path, [LINE_BREAK])]
    return build_points(np.concatenate(parts[:-1]) if parts else [])
