"""The inset in a corner of the map, which shows the points of the line fit and each optimizer's line."""

import numpy as np

from sims.arrays import F64Matrix, I32Vector
from sims.pointer import View
from sims.simulation import Frame
from sims.toolkit.layers import zip_columns
from sims.toolkit.viewport import Viewport

from ..surfaces import LINE_FIT_EXTENT
from .formatting import build_shape_layer

#: As fractions of the view's shorter side: the inset's side, and its distance from the top and right edges.
SIZE, MARGIN = 0.5, 0.03


def create_inset_viewport(view: View) -> Viewport:
    shorter_side = min(view.width, view.height)
    size, right, top = SIZE * shorter_side, view.right - MARGIN * shorter_side, view.top - MARGIN * shorter_side
    return Viewport(View(right - size, right, top - size, top), View(0, LINE_FIT_EXTENT, 0, LINE_FIT_EXTENT))


def build_inset_layers(
    view: View, points: F64Matrix, lines: list[tuple[float, float]], optimizer_indices: I32Vector
) -> Frame:
    """`lines` has each optimizer's slope and intercept."""
    viewport = create_inset_viewport(view)
    left, right, bottom, top, *_ = viewport.bounds
    segments = [viewport.to_stage(*_clip_line(*line)) for line in lines]
    return {
        "inset": build_shape_layer([np.array([[left, right, right, left], [bottom, bottom, top, top]])]),
        "inset_title": {"x": np.array([left]), "y": np.array([top]), "text": ["slope x, intercept y"]},
        "points": viewport.layer_to_stage(zip_columns("xy", points)),
        "fits": build_shape_layer(segments, racer=optimizer_indices),
    }


def _clip_line(slope: float, intercept: float) -> F64Matrix:
    """Return the ends of the part of a line that is inside the inset, as a row of x and a row of y."""
    slope = slope or 1e-12
    x = np.clip(sorted([-intercept / slope, (LINE_FIT_EXTENT - intercept) / slope]), 0, LINE_FIT_EXTENT)
    return np.array([x, slope * x + intercept]) if x[0] < x[1] else np.zeros((2, 0))
