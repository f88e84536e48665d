"""Builds the layers that show the points and the fit. It computes in scaled coordinates, and returns data units."""

from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from sims.arrays import F64Matrix, F64Vector
from sims.kernels import inline, kernel
from sims.simulation import Frame, Layer
from sims.toolkit.axis_scaling import AxisScaling
from sims.toolkit.layers import LINE_BREAK, freeze, freeze_frame, freeze_layer

from .dataset import Dataset
from .drawing import Positions
from .presets import CURVES
from .training_run import TrainingRun

#: The half-width + i · the half-height of the visible region: by default, and with the setting `beyond`.
DEFAULT_EXTENT, WIDE_EXTENT = 1.15 + 1.1j, 3.2 + 2.2j
#: More dots than this would only cover one another.
MAX_VISIBLE_DOTS = 2500
MAX_VISIBLE_ERRORS = 400
#: The number of x values at which the fit is drawn. It is lower for a network that is slow to evaluate.
MIN_CURVE_SAMPLES, MAX_CURVE_SAMPLES = 129, 513
#: The same for a piecewise linear fit. Its breakpoints define it, so these only preserve its slope where it is clipped.
PIECEWISE_LINEAR_SAMPLES = 17
#: The limits for one frame: the approximate time to evaluate the fit, and the vertices of all the units' curves.
FIT_BUDGET_NS, MAX_UNIT_VERTICES = 1_000_000, 6_000
#: Scaled coordinates are clipped to this, since a line far outside the view is slow to paint.
CLIP_LIMIT = 50.0
NO_POSITIONS: Positions = np.zeros(0, complex)
EMPTY_LAYER = freeze_layer({"x": np.zeros(0), "y": np.zeros(0)})
EMPTY_CAPTION_LAYER = freeze_layer(EMPTY_LAYER | {"text": []})
EMPTY_ERROR_LAYER = freeze_layer({"x": [], "miss": []})
NO_VALIDATION_LAYERS = freeze_frame(
    {
        "held_losses": dict.fromkeys(("epochs", "validation"), np.zeros(0)),
        "loss_names": dict.fromkeys(("epochs", "training", "validation"), np.zeros(0)),
    }
)
NO_PINNED_LAYERS = freeze_frame(
    {"pinned": EMPTY_LAYER, "pinned_losses": {"epochs": [], "training": []}, "pin_label": EMPTY_CAPTION_LAYER}
)


class PlotArea(NamedTuple):
    """The visible region, which is centered on the scaled origin. `extent` is its top right corner."""

    scaling: AxisScaling
    extent: complex

    def build_layer(self, positions: Positions) -> Layer:
        if not len(positions):
            return EMPTY_LAYER
        x, y = np.empty(len(positions)), np.empty(len(positions))
        unscale_positions(np.ascontiguousarray(positions, complex), self.get_transform(), x, y)
        return {"x": x, "y": y}

    def get_transform(self) -> F64Vector:
        """Return the center and the half-range of x, and then those of y."""
        x_axis, y_axis = self.scaling
        return np.array([x_axis.center, x_axis.half_range, y_axis.center, y_axis.half_range], np.float64)

    def build_marker_layer(self, positions: Positions) -> Layer:
        """The column "share" sets the size of the markers. It is 1 for a single one, and tends to 0 for many."""
        return self.build_layer(positions) | {
            "share": _get_constant_column(len(positions), max(1, len(positions)) ** -0.5)
        }

    def build_caption_layer(self, text: str, is_at_top: bool) -> Layer:
        """Return `text` in the top left or the bottom left corner."""
        if not text:
            return EMPTY_CAPTION_LAYER
        corner = -self.extent.conjugate() if is_at_top else -self.extent
        return self.build_layer(np.array([corner])) | {"text": [text]}

    def sample_x(self, count: int) -> F64Vector:
        return _sample_symmetric_range(self.extent.real, count)


@inline
def unscale_point(x: float, y: float, transform: F64Vector) -> tuple[float, float]:
    """Clip `y` to CLIP_LIMIT, and convert the point to data units. NaN stays NaN."""
    if abs(y) > CLIP_LIMIT:
        y = CLIP_LIMIT if y > 0 else -CLIP_LIMIT
    return transform[0] + transform[1] * x, transform[2] + transform[3] * y


@kernel
def unscale_positions(positions: Positions, transform: F64Vector, x: F64Vector, y: F64Vector) -> None:
    for i, position in enumerate(positions):
        x[i], y[i] = unscale_point(position.real, position.imag, transform)


@kernel
def outline_areas(x: F64Matrix, y: F64Matrix, transform: F64Vector, xs: F64Matrix, ys: F64Matrix) -> None:
    """Write each curve in data units, followed by the points at y = 0 under its last and its first vertex."""
    end = x.shape[1]
    for curve in range(len(x)):
        for i in range(end):
            xs[curve, i], ys[curve, i] = unscale_point(x[curve, i], y[curve, i], transform)
        xs[curve, end], xs[curve, end + 1] = xs[curve, end - 1], xs[curve, 0]
        ys[curve, end] = ys[curve, end + 1] = transform[2]


@kernel
def fill_relu_segments(parameters: F64Matrix, input_scale: float, edge: float, x: F64Matrix, y: F64Matrix) -> None:
    """Write each unit's segment. The rows of `parameters` are the input weights, the biases and the output weights."""
    for unit in range(len(x)):
        slope, bias = parameters[0, unit] / input_scale, parameters[1, unit]
        x[unit, 0] = np.minimum(np.maximum(-bias / slope, -edge), edge) if slope != 0 else -edge
        x[unit, 1] = -edge if slope < 0 else edge
        for end in range(2):
            y[unit, end] = parameters[2, unit] * np.maximum(0.0, slope * x[unit, end] + bias)


@lru_cache(maxsize=16)
def _get_constant_column(row_count: int, value: float) -> F64Vector:
    return freeze(np.full(row_count, value))


@lru_cache(maxsize=4)
def _sample_symmetric_range(half_width: float, count: int) -> F64Vector:
    return freeze(np.linspace(-half_width, half_width, count))


def build_data_layers(area: PlotArea, dataset: Dataset, preset: str) -> Frame:
    """Return the layers that depend only on the data and `area`. They are read-only, so no frame compares them."""
    drawing, extent, (x_axis, y_axis) = dataset.drawing, area.extent, area.scaling
    samples, train, validation = dataset.x + 1j * dataset.y, dataset.train_indices, dataset.validation_indices
    # Without noise or a validation set, a line is its training samples, so they need no dots.
    is_unmodified = not dataset.has_noise and not len(validation)
    if is_unmodified:
        train = train[~drawing.is_on_line[train]]
    visible_fraction = min(1.0, MAX_VISIBLE_DOTS / max(1, len(train) + len(validation)))
    train, validation = (indices[: round(visible_fraction * len(indices))] for indices in (train, validation))
    lines = drawing.positions[drawing.is_on_line]
    lines = np.insert(lines, np.flatnonzero(~drawing.is_joined[drawing.is_on_line])[1:], LINE_BREAK)
    ground_truth = NO_POSITIONS
    if preset in CURVES and extent == WIDE_EXTENT:
        x = area.sample_x(MAX_CURVE_SAMPLES)
        ground_truth = np.where(np.abs(x) >= 1, x + 1j * CURVES[preset](x), LINE_BREAK)
    x_range, axis_labels = dataset.x_range, {"x_label": [x_axis.name[:60]], "y_label": [y_axis.name[:60]]}
    frame = {
        "view": area.build_layer(np.array([-extent, extent])) | axis_labels,
        "ink": area.build_layer(lines if is_unmodified else NO_POSITIONS),
        "faint_ink": area.build_layer(NO_POSITIONS if is_unmodified else lines),
        "dots": area.build_marker_layer(samples[train]),
        "held": area.build_marker_layer(samples[validation]),
        "truth": area.build_layer(ground_truth),
        "outside": {
            "left": x_axis.unscale(np.array([-CLIP_LIMIT, *x_range[1:]])[: len(x_range)]),
            "right": x_axis.unscale(np.array([*x_range[:1], CLIP_LIMIT])[: len(x_range)]),
        },
    }
    return freeze_frame(frame)


class FitView:
    """Evaluates the current network across `area`. A breakpoint is an x at which a ReLU switches on or off."""

    def __init__(self, area: PlotArea, run: TrainingRun) -> None:
        network = run.network
        self.area, self.run, self.network = area, run, network
        self.is_single_relu_layer = network.activation == "relu" and network.layers == 1
        sample_count = min(max(FIT_BUDGET_NS // network.forward_cost_ns, MIN_CURVE_SAMPLES), MAX_CURVE_SAMPLES)
        self.grid_x = area.sample_x(PIECEWISE_LINEAR_SAMPLES if self.is_single_relu_layer else sample_count)
        grid_y, self.unit_outputs, breakpoint_inputs = network.evaluate_grid(self.grid_x / run.input_scale)
        stride = 1 + len(breakpoint_inputs) // max(len(self.grid_x), network.units + 1)
        breakpoint_x = run.input_scale * breakpoint_inputs[::stride].astype(np.float64)
        # With a vertex at each breakpoint, a ReLU network is drawn exactly. A slow network's are interpolated.
        extra_x = np.concatenate([breakpoint_x, run.dataset.x_range])
        is_within_budget = len(extra_x) * network.forward_cost_ns <= FIT_BUDGET_NS
        extra_y = run.predict(extra_x) if is_within_budget else np.interp(extra_x, self.grid_x, grid_y)
        x = np.concatenate([extra_x, self.grid_x])
        y: F64Vector = np.concatenate([extra_y, grid_y])
        vertices = x + 1j * y
        self.breakpoints, self.curve = vertices[: len(breakpoint_x)], vertices[x.argsort(kind="stable")]

    def build_layers(self, show_units: bool, show_breakpoints: bool) -> Frame:
        area, curve, dataset = self.area, self.curve, self.run.dataset
        interpolated = extrapolated = breakpoints = NO_POSITIONS
        if len(dataset.x_range):
            low, high = dataset.x_range
            interpolated = curve[(curve.real >= low) & (curve.real <= high)]
            extrapolated = np.concatenate([curve[curve.real <= low][::-1], [LINE_BREAK], curve[curve.real >= high]])
            breakpoints = self.breakpoints if show_breakpoints else NO_POSITIONS
        breakpoint_layer = area.build_marker_layer(breakpoints) | {"place": breakpoints.real}
        if dataset.has_noise or len(dataset.validation_indices) or not dataset.drawing.is_joined.any():
            # Among dots, a large marker would be mistaken for a sample.
            breakpoint_layer["share"] = np.minimum(breakpoint_layer["share"], 0.045)
        return {
            "fit": area.build_layer(interpolated),
            "guess": area.build_layer(extrapolated),
            "bends": breakpoint_layer,
            "misses": self._build_error_layer(dataset.train_indices[:MAX_VISIBLE_ERRORS]),
            "held_misses": self._build_error_layer(dataset.validation_indices[:MAX_VISIBLE_ERRORS]),
            "units": self._build_unit_layer(show_units and len(dataset.x_range) > 0 and self.network.layers > 0),
        }

    def _build_error_layer(self, indices: np.ndarray) -> Layer:
        """Return prediction minus target. Interpolating `curve` is far cheaper than evaluating the network again."""
        if not len(indices):
            return EMPTY_ERROR_LAYER
        dataset = self.run.dataset
        indices = indices[np.abs(dataset.x[indices]) <= self.area.extent.real]
        errors = np.interp(dataset.x[indices], self.curve.real, self.curve.imag) - dataset.y[indices]
        return {"x": dataset.drawing.x[indices], "miss": errors * self.area.scaling.y.half_range}

    def _build_unit_layer(self, is_visible: bool) -> Layer:
        """Return each unit's weighted output as a curve, the area under it, and the x that selects its colour."""
        if not is_visible:
            return {name: [] for name in ("xs", "ys", "area_xs", "area_ys", "place", "share", "area_share")}
        x, y, colour_x = self._compute_relu_segments() if self.is_single_relu_layer else self._sample_unit_curves()
        xs, ys = np.empty((len(x), x.shape[1] + 2)), np.empty((len(x), x.shape[1] + 2))
        outline_areas(x, np.ascontiguousarray(y), self.area.get_transform(), xs, ys)
        return {
            "xs": xs[:, :-2],
            "ys": ys[:, :-2],
            "area_xs": xs,
            "area_ys": ys,
            "place": colour_x,
            "share": _get_constant_column(len(x), len(x) ** -0.5),
            # A tanh is far from zero almost everywhere, so the areas under many would only cover one another.
            "area_share": _get_constant_column(len(x), len(x) ** -0.5 * (self.network.activation != "tanh")),
        }

    def _compute_relu_segments(self) -> tuple[F64Matrix, F64Matrix, F64Vector]:
        """Return x, y and the breakpoints. A ReLU is a segment from its breakpoint to one edge, and 0 elsewhere."""
        (weights, biases), (output_weights, _) = self.network.get_layers(self.network.weights)
        parameters = np.array([weights[0], biases, output_weights[:, 0]], np.float64)
        x, y = np.empty((len(biases), 2)), np.empty((len(biases), 2))
        fill_relu_segments(parameters, self.run.input_scale, self.area.extent.real, x, y)
        return x, y, x[:, 0]

    def _sample_unit_curves(self) -> tuple[F64Matrix, F64Matrix, F64Vector]:
        """Return x, y and each curve's mean x, weighted by its curvature."""
        count = min(len(self.grid_x), max(MIN_CURVE_SAMPLES // 4 + 1, MAX_UNIT_VERTICES // self.network.units))
        indices = np.linspace(0, len(self.grid_x) - 1, count).round().astype(np.intp)
        x, y = self.grid_x[indices], self.unit_outputs[:, indices].astype(np.float64)
        curvature = np.abs(np.diff(np.diff(y) / np.diff(x))) + 1e-9
        return np.tile(x, (len(y), 1)), y, (curvature * x[1:-1]).sum(axis=1) / curvature.sum(axis=1)


def build_loss_layers(run: TrainingRun) -> Frame:
    """Return the loss curves, and the positions of their labels if there are two."""
    rows = np.fromiter(chain.from_iterable(run.loss_curve), np.float64, 3 * len(run.loss_curve)).reshape(-1, 3)
    # A logarithmic axis can show neither zero nor infinity.
    losses = np.minimum(np.maximum(rows, 1e-14 * run.loss_unit), 1e14 * run.loss_unit)
    epochs, training, validation = rows[:, 0], losses[:, 1], losses[:, 2]
    frame = NO_VALIDATION_LAYERS | {"losses": freeze_layer({"epochs": epochs, "training": training})}
    if np.count_nonzero(has_validation := ~np.isnan(validation)):
        last_row = {"epochs": epochs[-1:], "training": training[-1:], "validation": validation[-1:]}
        frame["held_losses"] = {"epochs": epochs[has_validation], "validation": validation[has_validation]}
        frame["loss_names"] = {name: values[has_validation[-1:]] for name, values in last_row.items()}
    return freeze_frame(frame)


class PinnedFit(NamedTuple):
    """A snapshot of a fit, for comparison. Stored work holds its fields in this order."""

    label: str
    scaling: AxisScaling
    curve: Positions
    loss_layer: Layer

    @classmethod
    def from_run(cls, run: TrainingRun, label: str) -> PinnedFit:
        scaling = run.dataset.drawing.scaling
        curves = [FitView(PlotArea(scaling, extent), run).curve for extent in (DEFAULT_EXTENT, WIDE_EXTENT)]
        return cls(label, scaling, np.sort(np.concatenate(curves)), build_loss_layers(run)["losses"])


def build_pinned_layers(area: PlotArea, fit: PinnedFit | None) -> Frame:
    """Return the layers of the pinned `fit`. They are empty if it has other columns or units than `area`."""
    if not fit or fit.scaling != area.scaling:
        return NO_PINNED_LAYERS
    return {
        "pinned": area.build_layer(fit.curve),
        "pinned_losses": fit.loss_layer,
        "pin_label": area.build_caption_layer(fit.label, is_at_top=True),
    }
