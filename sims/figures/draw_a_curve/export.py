"""The draw-a-curve figure's tables, in data units."""

from typing import Any

import numpy as np

from sims.simulation import Frame, Layer
from sims.toolkit.export import build_table, build_unscaled_table, concatenate_tables
from sims.toolkit.layers import transpose_rows

from .training_run import TrainingRun
from .view import MAX_CURVE_SAMPLES, PinnedFit, PlotArea


def build_tables(run: TrainingRun, area: PlotArea, unit_layer: Layer, pinned_fit: PinnedFit | None) -> Frame:
    """Return the points, the fit, each hidden unit's contribution, the two charts and any pinned fit."""
    dataset, scaling = run.dataset, area.scaling
    if not len(dataset.drawing):
        return {}
    x = area.sample_x(MAX_CURVE_SAMPLES)
    errors = scaling.y.half_range * (run.predict(dataset.x) - dataset.y)
    unit_tables = {
        number: build_table(zip((scaling.x.name, scaling.y.name), curve, strict=True))
        for number, curve in enumerate(zip(unit_layer["xs"], unit_layer["ys"], strict=True), 1)
    }
    loss_headings = ("epochs", "training", "validation")[: 3 if len(dataset.validation_indices) else 2]
    tables = {
        "points": build_point_table(run),
        "fit": build_unscaled_table(scaling, x, run.predict(x)),
        "units": concatenate_tables("unit", unit_tables),
        "misses": build_table([(scaling.x.name, dataset.drawing.x), ("miss", errors)]),
        "losses": transpose_rows(loss_headings, run.loss_curve),
    }
    if pinned_fit and pinned_fit.scaling == scaling:
        tables["pinned"] = build_unscaled_table(scaling, pinned_fit.curve.real, pinned_fit.curve.imag)
        tables["pinned_losses"] = pinned_fit.loss_layer
    return tables


def build_point_table(run: TrainingRun) -> Layer:
    """Return each point with the network's prediction for it."""
    dataset = run.dataset
    drawing, (x_axis, y_axis) = dataset.drawing, dataset.drawing.scaling
    y_name = y_axis.name if y_axis.name != x_axis.name else f"{y_axis.name} (y)"
    columns: dict[str, Any] = {x_axis.name: drawing.x, y_name: drawing.y}
    results: dict[str, Any] = {"fit": y_axis.unscale(run.predict(dataset.x))}
    if dataset.has_noise:
        results["with noise"] = drawing.y + y_axis.half_range * dataset.noise
    if len(dataset.validation_indices):
        results["held out"] = np.bincount(dataset.validation_indices, minlength=len(drawing))
    for heading, values in results.items():
        while heading in columns:
            heading += " (network)"
        columns[heading] = values
    return columns
