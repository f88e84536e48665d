"""The layers that do not change as samples arrive: curves, handles, the funnel and the axes."""

from typing import Any

import numpy as np

from sims.arrays import F64Vector
from sims.distributions.univariate import Distribution
from sims.simulation import Frame
from sims.toolkit.layers import smoothstep, transpose_rows, zip_columns
from sims.toolkit.ticks import compute_ticks
from sims.toolkit.viewport import Viewport

from ..families import MAX_CURVE_FRACTION, Family
from .histogram import BeadHistogram

Curve = tuple[F64Vector, F64Vector]


def evaluate_density(distribution: Distribution, low: float, high: float) -> Curve:
    """Return the density from `low` to `high`, with vertical segments at its discontinuities."""
    breakpoints = np.asarray(distribution.breakpoints, np.float64)
    near_mean = distribution.mean + distribution.deviation * np.linspace(-4, 4, 81)
    x = np.concatenate([np.linspace(low, high, 61), near_mean, breakpoints - 1e-9, breakpoints + 1e-9])
    x = np.sort(x.clip(low, high))
    return x, distribution.density(x)


def format_number(number: float) -> str:
    """Format `number` with a Unicode minus sign."""
    return f"{number:.6g}".replace("-", "−")


def build_curve_layers(
    family: Family, draw_histogram: BeadHistogram, lower: Viewport, density_curve: Curve, normal_curve: Curve
) -> Frame:
    """Return the two curves, their mean, the handles, and the funnel that shows the magnification of `lower`."""
    upper, half_width = draw_histogram.viewport, draw_histogram.bar_width / 2
    x, y = upper.to_stage(*density_curve)
    if family.is_discrete:
        is_visible = density_curve[1] > 1e-4
        x = (x[is_visible, None] + [-half_width, -half_width, half_width, half_width, np.nan]).ravel()
        y = np.where([False, True, True, False, False], y[is_visible, None], upper.bounds.bottom).ravel()
    t = np.linspace(0, 1, 20)
    funnel_y = np.append(upper.bounds.bottom + (lower.bounds.top - upper.bounds.bottom) * t, lower.bounds.bottom)

    def trace_funnel(value: float) -> F64Vector:
        """Return the x for each of `funnel_y` on the line that joins `value` in the two histograms."""
        start, end = upper.to_stage(value, 0)[0], lower.to_stage(value, 0)[0]
        return np.append(start + (end - start) * smoothstep(t), end)

    left_x, right_x, mean_x = map(trace_funnel, (lower.world.left, lower.world.right, family.distribution.mean))
    mean_top = upper.to_stage(0, MAX_CURVE_FRACTION * upper.world.top)[1]
    return {
        "law": {"x": x, "y": y},
        "bell": zip_columns("xy", lower.to_stage(*normal_curve)),
        "funnel": {"x": np.append(left_x, right_x[::-1]), "y": np.append(funnel_y, funnel_y[::-1])},
        "mean": {"x": np.append(mean_x[0], mean_x), "y": np.append(mean_top, funnel_y)},
        "handles": transpose_rows("xy", [upper.to_stage(handle.x, handle.height) for handle in family.handles]),
    }


def build_axis_layers(upper: Viewport, lower: Viewport, is_discrete: bool) -> Frame:
    """Return the axes, ticks, grid lines and tick labels of both histograms."""
    lines: list[tuple[Any, ...]] = []
    labels: list[tuple[Any, ...]] = []
    for viewport, has_integer_ticks in ((upper, is_discrete), (lower, False)):
        (left, right, bottom, *_), world = viewport
        lines.append((left, bottom, right, bottom, 1))
        min_step = max(world.width / (3.8 * viewport.bounds.width), has_integer_ticks)
        for value in compute_ticks(world.left, world.right, min_step, min_count=1 if has_integer_ticks else 2):
            x = viewport.to_stage(value, 0)[0]
            lines.append((x, bottom, x, bottom - 0.016, 1))
            labels.append((x, bottom - 0.035, format_number(value), "top_center"))
        levels = compute_ticks(0, 0.95 * world.top, 0.95 * world.top / 4)[1:]
        for level in levels:
            y = viewport.to_stage(0, level)[1]
            prefix = ("probability " if has_integer_ticks else "density ") * (level == levels[-1])
            lines.append((left, y, right, y, 0))
            labels.append((right, y, prefix + format_number(level), "bottom_right"))
    return {
        "rules": transpose_rows(("x0", "y0", "x1", "y1", "strong"), lines),
        "numbers": transpose_rows(("x", "y", "text", "anchor"), labels),
    }
