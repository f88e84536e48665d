"""The layers that show a cloud and its axes, in scaled coordinates."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from sims.arrays import F64Vector
from sims.pointer import View
from sims.simulation import Layer
from sims.toolkit.axis_scaling import Axis, AxisScaling
from sims.toolkit.layers import freeze_layer, sample_unit_circle, transpose_rows
from sims.toolkit.ticks import choose_tick_step, compute_ticks

from .cloud import Cloud

#: The stage always shows at least this distance from the origin along each axis.
MIN_HALF_EXTENT = 1.1
#: More markers than this would only cover one another.
MAX_VISIBLE_POINTS = 20_000
#: More labels than MAX_TICKS could overlap on a phone.
MIN_TICKS, MAX_TICKS = 3, 5
NO_CURSOR = freeze_layer({"x": np.zeros(0), "y": np.zeros(0)})


def build_extent_layer(cloud: Cloud) -> Layer:
    """Return the smallest region that the stage must show."""
    x, y = np.maximum(np.abs(cloud.scaled_xy).max(axis=1, initial=0) + 0.08, MIN_HALF_EXTENT).tolist()
    return {"x": [-x, x], "y": [-y, y]}


def get_visible_slice(point_count: int) -> slice:
    """Return the slice of the points that are drawn."""
    return slice(None, None, max(1, math.ceil(point_count / MAX_VISIBLE_POINTS)))


def build_cloud_layer(cloud: Cloud, labels: np.ndarray, view: View) -> Layer:
    """Return markers coloured by `labels`. Their `radius` is along x, and decreases with their number."""
    visible = get_visible_slice(len(cloud))
    x, y = cloud.scaled_xy[:, visible].astype(np.float32)
    radius = view.width * min(0.0085, max(0.0018, 0.03 / max(1, len(x)) ** 0.29))
    # A square stage is a small one, so its markers must be relatively larger.
    radius *= 1.5 if view.width < 1.15 * view.height else 1
    return {"x": x, "y": y, "label": labels[visible], "radius": np.full(len(x), radius, np.float32)}


def build_cursor_layer(center: F64Vector, radii: F64Vector) -> Layer:
    """Return the outline of an ellipse."""
    circle = sample_unit_circle(32)
    return {"x": center[0] + radii[0] * circle.real, "y": center[1] + radii[1] * circle.imag}


def build_text_layer(column_names: Sequence[str], rows: Sequence[Sequence[Any]]) -> Layer:
    """Convert `rows` to columns. `x` and `y` become arrays, so that a Viewport can transform them."""
    layer = transpose_rows(column_names, rows)
    return layer | {axis: np.array(layer[axis], np.float64) for axis in "xy"}


def build_note_layer(lines: list[str], view: View, is_at_bottom: bool = False) -> Layer:
    """Return text for the top right corner, or for the bottom right, above the name of the x axis."""
    placement = (view.bottom, "bottom_right", -34) if is_at_bottom else (view.top, "top_right", 6)
    rows = [("\n".join(lines), view.right, *placement)] if lines else []
    return build_text_layer(("text", "x", "y", "anchor", "dy"), rows)


def is_top_right_denser(cloud: Cloud) -> bool:
    """Return whether more of the points are near the top right corner than near the bottom right."""
    x, y = cloud.scaled_xy
    return bool(np.count_nonzero((x > 0) & (y > 0.7)) > np.count_nonzero((x > 0) & (y < -0.55)))


def build_tick_layer(scaling: AxisScaling, view: View) -> Layer:
    """Return the names of the axes and their tick labels in data units, along the bottom and the left of `view`."""
    x_ticks, y_ticks = _choose_ticks(scaling.x, view.left, view.right), _choose_ticks(scaling.y, view.bottom, view.top)
    rows = [(x, view.bottom, text, "bottom_center", 0, -6) for x, text in x_ticks]
    rows += [(view.left, y, text, "center_left", 6, 0) for y, text in y_ticks]
    rows += [(view.right, view.bottom, scaling.x.name, "bottom_right", -8, -18)]
    rows += [(view.left, view.top, scaling.y.name, "top_left", 6, 6)]
    return build_text_layer(("x", "y", "text", "anchor", "dx", "dy"), rows)


def _choose_ticks(axis: Axis, low: float, high: float) -> list[tuple[float, str]]:
    """Return the scaled position and the label of about four round values, away from the corners."""
    first, last = axis.unscale([low + 0.08 * (high - low), high - 0.08 * (high - low)]).tolist()
    if not last - first > 1e-13 * abs(first):
        return [(0.0, f"{axis.center:.15g}")]
    spacing = (last - first) / 4.5
    step, values = choose_tick_step(first, last, spacing, MIN_TICKS), compute_ticks(first, last, spacing, MIN_TICKS)
    if len(values) > MAX_TICKS:
        values = [value for value in values if round(value / step) % 2 == 0]
    if step < 1e-6 or max(abs(first), abs(last)) >= 1e10:
        texts = [f"{value:.14g}" if abs(value) < 1e10 else _format_scientific(value) for value in values]
    else:
        texts = [f"{value:,.{max(0, -math.floor(math.log10(step) + 1e-9))}f}" for value in values]
        texts = texts if max(abs(first), abs(last)) >= 1e4 else [text.replace(",", "") for text in texts]
    return [(axis.scale(value), text.replace("-", "−")) for value, text in zip(values, texts, strict=True)]


def _format_scientific(value: float) -> str:
    return np.format_float_scientific(value, precision=13, trim="-")
