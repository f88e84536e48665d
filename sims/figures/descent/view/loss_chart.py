"""The chart of loss against step. Its curves hold the true losses, and only the visible range is limited."""

import math

import numpy as np

from sims.arrays import F64Vector, I32Vector
from sims.descent.runs import Run
from sims.simulation import Frame, Layer
from sims.toolkit.layers import freeze_frame

from .formatting import build_shape_layer, truncate_shapes

#: A logarithmic axis reaches down to this fraction of the initial loss. Smaller losses leave through the bottom.
MIN_LOSS_FRACTION = 1e-14
#: Diverged runs may extend the other runs' range at each end by this fraction of it, and then leave the chart.
DIVERGED_MARGIN = 0.3
PADDING = 0.05
#: The largest magnitude on the axis, which lets the padding fit in float64.
MAX_AXIS_VALUE = 1e250


class LossChart:
    def __init__(self, runs: list[Run], optimizer_indices: I32Vector) -> None:
        losses = [np.where(np.isfinite(run.losses), run.losses, np.nan) for run in runs]
        curves = [np.array([np.arange(len(values)), values]) for values in losses]
        layers = {"losses": build_shape_layer(curves, racer=optimizer_indices), "loss_view": _compute_view(runs)}
        self.static_layers = freeze_frame(layers)

    def get_layers(self, step: int) -> Frame:
        """Return the whole curves, the view, and the curves as far as `step`."""
        return self.static_layers | {"losses_so_far": truncate_shapes(self.static_layers["losses"], step + 1)}


def _compute_view(runs: list[Run]) -> Layer:
    """Return the ranges and the y scale, which is logarithmic unless that would hide a zero or negative loss."""
    runs = [run for run in runs if math.isfinite(run.losses[0])]
    if not runs:
        return {"x": [0, 1], "y": [0.0, 1.0], "y_scale": ["linear"]}
    floor = MIN_LOSS_FRACTION * float(runs[0].losses[0])
    is_logarithmic = floor > 0 and all(_fits_logarithmic_scale(run.losses, floor) for run in runs)

    def compute_extent(selected_runs: list[Run]) -> list[float]:
        losses = np.concatenate([run.losses for run in selected_runs])
        ends = np.clip([losses.min(), losses.max()], floor if is_logarithmic else -MAX_AXIS_VALUE, MAX_AXIS_VALUE)
        return (np.log10(ends) if is_logarithmic else ends).tolist()

    low, high = compute_extent(runs)
    if stable_runs := [run for run in runs if run.status != "diverged"]:
        stable_low, stable_high = compute_extent(stable_runs)
        margin = DIVERGED_MARGIN * (stable_high - stable_low) or math.inf
        low, high = max(low, stable_low - margin), min(high, stable_high + margin)
    padding = max(PADDING * (high - low), 1e-9 * abs(high)) if high > low else max(1.0, PADDING * abs(high))
    ends = [low - padding, high + padding]
    return {
        "x": [0, (1 + PADDING) * max(1, *(run.step_count for run in runs))],
        "y": [10**end for end in ends] if is_logarithmic else ends,
        "y_scale": ["log" if is_logarithmic else "linear"],
    }


def _fits_logarithmic_scale(losses: F64Vector, floor: float) -> bool:
    """Return whether a curve is positive until it first drops below `floor`, and never below -`floor`."""
    return bool(losses.min() >= -floor and losses[np.argmax(losses < floor)] > 0)
