"""The regression figure's tables, in data units."""

from typing import TYPE_CHECKING

import numpy as np

from sims.arrays import F64Vector
from sims.simulation import Frame, Layer
from sims.toolkit.axis_scaling import AxisScaling
from sims.toolkit.export import build_unscaled_table, concatenate_tables

from .coefficients import compute_coefficients
from .fitting import build_polynomial_features
from .parameter_sweep import ParameterSweep
from .view.stage import CURVE_SAMPLES
from .view.text import format_variable

if TYPE_CHECKING:
    from .model import Regression


def build_tables(model: Regression) -> Frame:
    """Return the coefficients, the fitted curve and the two charts."""
    if not len(model.cloud):
        return {}
    scaling, sweep = model.cloud.scaling, model.displayed_sweep
    left, right = model.extent["x"]
    x = np.linspace(left, right, CURVE_SAMPLES)
    tables = {
        "coefficients": _build_coefficient_table(model.weights, scaling),
        "fit": build_unscaled_table(scaling, x, model.weights @ build_polynomial_features(x, model.settings.degree)),
    }
    if sweep and sweep.objective.penalty != "none":
        strengths, weights = sweep.param_values[: sweep.completed_count], sweep.weights[: sweep.completed_count]
        paths = {power: {"strength": strengths, "weight": weights[:, power]} for power in range(1, weights.shape[1])}
        tables["paths"] = concatenate_tables("power", paths)
    if sweep and sweep.is_validated:
        tables["errors"] = _build_error_table(sweep, model.error_scale)
    return tables


def _build_coefficient_table(weights: F64Vector, scaling: AxisScaling) -> Layer:
    """Powers of x cancel catastrophically far from 0, so the expansion about the axis's center is included too."""
    x_axis = scaling.x
    columns = {"power": np.arange(len(weights)), "coefficient": compute_coefficients(weights, scaling, 0.0)}
    if x_axis.center:
        heading = f"coefficient for {format_variable(x_axis.name, x_axis.center)}"
        columns[heading] = compute_coefficients(weights, scaling, x_axis.center)
    return columns | {"weight": weights}


def _build_error_table(sweep: ParameterSweep, error_scale: float) -> Layer:
    errors = {
        f"training_mean_{sweep.objective.error}_error": sweep.train_errors,
        f"held_out_mean_{sweep.objective.error}_error": sweep.validation_errors,
        "held_out_standard_error": sweep.standard_errors,
    }
    param_column = {
        "degree" if sweep.objective.penalty == "none" else "strength": sweep.param_values[: sweep.completed_count]
    }
    return param_column | {heading: error_scale * values[: sweep.completed_count] for heading, values in errors.items()}
