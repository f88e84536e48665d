"""The layers of the stage and of the charts."""

from typing import Any

import numpy as np

from sims.arrays import F64Matrix, F64Vector
from sims.learning.linalg import matmul
from sims.pointer import View
from sims.points.view import build_text_layer
from sims.simulation import Frame, Layer
from sims.toolkit.viewport import Viewport

from ..fitting import build_polynomial_features
from ..parameter_sweep import ParameterSweep
from ..weight_space import WeightPlane
from .text import format_weight_name

CURVE_SAMPLES, MIN_CURVE_SPACING, CONTOUR_COUNT = 241, 0.025, 10
MAX_RESIDUALS, MAX_SQUARES = 1000, 100
#: Errors are drawn on a logarithmic axis, clipped to within this factor of the largest training error.
ERROR_RANGE = 1e4
#: Every layer but the editor's. Any of them may be empty.
LAYER_NAMES = (
    *("fit", "fan", "residuals", "squares", "fold", "fold_fit"),
    *("contours", "touching", "allowed", "track", "centre", "fitted"),
    *("plane_axes", "plane_ticks", "plane_words", "plane_values"),
    *("paths", "path_dots", "errors", "best", "chosen"),
)


def build_curve_layer(viewport: Viewport, weights: F64Matrix) -> Layer:
    """Return a polynomial for each row of `weights`, clipped to `viewport`."""
    world = viewport.world
    x = np.linspace(world.left, world.right, CURVE_SAMPLES)
    y = matmul(weights, build_polynomial_features(x, weights.shape[1] - 1))
    clipped = y.clip(world.bottom, world.top)
    is_outside = clipped != y
    is_flat = is_outside[:, 1:] & (clipped[:, 1:] == clipped[:, :-1])
    is_outside[:, 1:] &= is_flat
    is_outside[:, :-1] &= is_flat
    xs, ys = viewport.to_stage(x, np.where(is_outside, np.nan, clipped))
    is_visible = ~is_outside.all(axis=1)
    return {"xs": np.tile(xs.astype(np.float32), (is_visible.sum(), 1)), "ys": ys[is_visible].astype(np.float32)}


def build_sweep_curve_layer(viewport: Viewport, sweep: ParameterSweep) -> Layer:
    """Return the fits at other strengths or degrees."""
    weights = sweep.weights[: sweep.completed_count]
    # Nearly identical fits would overlap into one opaque line.
    heights = matmul(weights, build_polynomial_features(np.linspace(-1, 1, 41), weights.shape[1] - 1)).clip(-2, 2)
    distance_bins = np.cumsum(np.abs(np.diff(heights, axis=0)).mean(axis=1)) // MIN_CURVE_SPACING
    return build_curve_layer(viewport, weights[np.append(True, np.diff(distance_bins, prepend=0) > 0)])


def build_fold_layers(
    viewport: Viewport, sweep: ParameterSweep, fold_index: int, param_value: float, points: F64Matrix
) -> Frame:
    """Return the points of one fold, and the fit to all the other folds."""
    is_held_out = sweep.fold_indices == fold_index
    x, y = points[:, is_held_out][:, :MAX_RESIDUALS]
    weights = sweep.fit_subset(np.flatnonzero(~is_held_out), np.array([param_value]))
    return {"fold": viewport.layer_to_stage({"x": x, "y": y}), "fold_fit": build_curve_layer(viewport, weights)}


def build_residual_layers(viewport: Viewport, points: F64Matrix, residuals: F64Vector, is_squared: bool) -> Frame:
    """Return segments from the points to the fit and, for squared error and few points, their squares."""
    visible = slice(None, None, 1 + (len(residuals) - 1) // MAX_RESIDUALS)
    (x, y), world = points[:, visible], viewport.world
    stage_x, point = viewport.to_stage(x, y)
    _, fit = viewport.to_stage(x, (y - residuals[visible]).clip(world.bottom, world.top))
    side = np.clip(stage_x + np.abs(point - fit) * np.where(x > 0, -1, 1), viewport.bounds.left, viewport.bounds.right)
    lines = {"x": stage_x, "point": point, "fit": fit}
    return {"residuals": lines, "squares": lines | {"side": side} if is_squared and len(x) <= MAX_SQUARES else {}}


def build_rectangle_layer(bounds: View) -> Layer:
    return {side: [getattr(bounds, side)] for side in ("left", "right", "bottom", "top")}


def build_plane_layers(viewport: Viewport, plane: WeightPlane, sweep: ParameterSweep | None) -> Frame:
    def build_line_layer(points: Any) -> Layer:
        xs, ys = viewport.to_stage(points.real, points.imag)
        return {"xs": np.atleast_2d(xs).astype(np.float32), "ys": np.atleast_2d(ys).astype(np.float32)}

    def build_marker_layer(point: complex) -> Layer:
        return viewport.layer_to_stage({"x": np.array([point.real]), "y": np.array([point.imag])})

    left, right, bottom, top, *_ = viewport.world
    contours = plane.compute_contours(min(right - left, top - bottom) / 2 / CONTOUR_COUNT, CONTOUR_COUNT)
    first, second = map(format_weight_name, plane.powers)
    tick = float(f"{0.6 * min(right, top):.1g}")
    values = f"{first} = {plane.solution.real:z.2f}\n{second} = {plane.solution.imag:z.2f}".replace("-", "−")
    rows = [
        (right, 0, first, "bottom_right", -8, -3),
        (0, top, second, "top_left", 6, 5),
        (tick, 0, f"{tick:g}", "top_center", 0, 5),
        (0, tick, f"{tick:g}", "center_right", -7, 0),
    ]
    labels = build_text_layer(("x", "y", "text", "anchor", "dx", "dy"), rows)
    layers = {
        "contours": build_line_layer(contours[1:]),
        "plane_axes": build_line_layer(np.array([[left, right], [1j * bottom, 1j * top]])),
        "centre": build_marker_layer(plane.minimum),
        "fitted": build_marker_layer(plane.solution),
        "plane_words": viewport.layer_to_stage(labels),
        "plane_ticks": viewport.layer_to_stage({"x": np.array([tick, 0]), "y": np.array([0, tick])}),
        "plane_values": viewport.layer_to_stage({"x": np.array([right]), "y": np.array([top]), "text": [values]}),
    }
    if plane.objective.penalty != "none":
        layers |= {
            "touching": build_line_layer(contours[0]),
            "allowed": build_line_layer(plane.compute_constraint_region()),
        }
        if sweep and sweep.objective.penalty != "none" and len(sweep.features) > max(plane.powers):
            layers["track"] = build_line_layer(sweep.get_path(plane.powers))
    return layers


def symlog(weights: Any) -> Any:
    """Return a scale that is linear near 0 and logarithmic far from it, so that small weights stay visible."""
    return np.arcsinh(2 * weights)


def build_path_layers(
    sweep: ParameterSweep, strength: float, weights: F64Vector, labelled_powers: tuple[int, ...]
) -> Frame:
    """Return each weight's regularisation path, and markers for the nonzero weights at `strength`."""
    heights, nonzero_powers = (
        symlog(sweep.weights[: sweep.completed_count, 1:].T),
        np.flatnonzero(weights[1:]).astype(np.int32) + 1,
    )
    strengths = np.tile(sweep.param_values[: sweep.completed_count], (len(heights), 1))
    last = max(len(heights) - 1, 1)
    dots = {
        "x": np.full(len(nonzero_powers), strength),
        "y": symlog(weights[nonzero_powers]),
        "shade": (nonzero_powers - 1) / last,
    }
    return {
        "paths": {"xs": strengths[::-1], "ys": heights[::-1], "shade": np.arange(len(heights))[::-1] / last},
        "path_dots": dots
        | {
            "text": [format_weight_name(power) if power in labelled_powers else "" for power in nonzero_powers.tolist()]
        },
    }


def build_validation_layers(sweep: ParameterSweep, error_scale: float) -> Frame:
    """Return the errors times `error_scale`, with a band of one standard error and a marker at the best."""
    if not sweep.is_validated:
        return {}
    validation, standard_errors, training = (
        errors[: sweep.completed_count]
        for errors in (sweep.validation_errors, sweep.standard_errors, sweep.train_errors)
    )
    minimum, maximum = (
        max(training.max(), 1e-12) / ERROR_RANGE,
        max(training.max(), validation.min(), 1e-12) * ERROR_RANGE,
    )
    series = {
        "training": training,
        "held_out": validation,
        "low": np.maximum(validation - standard_errors, validation / 3),
        "high": validation + standard_errors,
    }
    series = {name: error_scale * errors.clip(minimum, maximum) for name, errors in series.items()}
    # If it were clipped, a very large error would appear to level off.
    series["held_out"][validation > maximum] = np.nan
    errors = series | {"choice": sweep.param_values[: sweep.completed_count].astype(np.float64)}
    return {"errors": errors, "best": {name: errors[name][[sweep.best_index]] for name in ("choice", "held_out")}}
