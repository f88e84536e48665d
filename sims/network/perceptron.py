"""A network's weights, and inference with them."""

import math
import numbers

import numpy as np
from numpy.typing import ArrayLike

from sims.arrays import F32Cube, F32Matrix, F32Vector

from . import initialisers
from .activations import ACTIVATIONS
from .backprop import (
    ONES,
    POSTACTIVATIONS,
    PREACTIVATIONS,
    TILE_SIZE,
    WIDTH,
    collect_forward,
    get_layer_offsets,
    get_row_stride,
)
from .matmul import LANES

MAX_LAYERS = 16


def check_integer(name: str, value: int, minimum: int, maximum: float = math.inf) -> int:
    """Return `value` if it is an integer within the bounds, or raise a ValueError that names `name`."""
    if not isinstance(value, numbers.Integral) or not minimum <= value <= maximum:
        bounds = f"from {minimum} to {maximum}" if maximum < math.inf else f"of at least {minimum}"
        raise ValueError(f"{name} must be a whole number {bounds}; got {value!r}.")
    return int(value)


class Network:
    """A multilayer perceptron, for inputs between about -1 and 1. The same seed gives the same weights.

    Its loss is the mean squared error. With `softmax` it is a classifier: the outputs are the classes' probabilities,
    the targets are class numbers, and the loss is the cross-entropy.
    """

    def __init__(
        self,
        units: int = 32,
        layers: int = 1,
        activation: str = "tanh",
        seed: int = 0,
        *,
        inputs: int = 1,
        outputs: int = 1,
        softmax: bool = False,
    ) -> None:
        if activation not in ACTIVATIONS:
            raise ValueError(f"There is no activation {activation!r}. Choose from {', '.join(ACTIVATIONS)}.")
        self.units, self.layers = check_integer("units", units, 1, 1024), check_integer("layers", layers, 0, MAX_LAYERS)
        self.inputs = check_integer("inputs", inputs, 1, 1024)
        self.outputs = check_integer("outputs", outputs, 1 + softmax, 1024)
        self.activation, self.softmax = activation, softmax
        width = LANES * math.ceil(max(outputs, units if layers else inputs) / LANES)
        self.layout = np.array(
            [inputs, units, layers, outputs, width, ACTIVATIONS.index(activation), softmax], np.int32
        )
        self.weights = np.zeros(get_layer_offsets(self.layout, layers + 1)[1] + width, np.float32)
        #: The approximate time of one sample's forward pass in a browser, in nanoseconds.
        self.forward_cost_ns = 10 + len(self.weights) // 10 + layers * width // 2

        # Each layer has its own seed.
        seed *= MAX_LAYERS + 1
        *hidden, (output_weights, _) = self.get_layers(self.weights)
        for depth, (weights, biases) in enumerate(hidden):
            weights[:], biases[:] = (
                initialisers.initialise_hidden_layer(seed + depth, activation, units)
                if depth
                else initialisers.initialise_first_layer(seed, activation, inputs, units)
            )
        output_weights[:] = initialisers.initialise_output_layer(seed + layers, len(output_weights), outputs)
        #: The number of weights and biases, without padding.
        self.parameter_count = sum(matrix.size + biases.size for matrix, biases in self.get_layers(self.weights))
        #: The scratch buffers of inference.
        self.tape = self.create_tape()

    def create_tape(self) -> F32Cube:
        """Allocate the buffers of a forward and backward pass."""
        tape = np.zeros((3, self.layers + 2, TILE_SIZE * get_row_stride(self.layout, 0)), np.float32)
        tape[ONES] = 1
        return tape

    def get_layers(self, flat: F32Vector) -> list[tuple[F32Matrix, F32Vector]]:
        """View the weights, or a gradient, as each layer's (inputs, units) matrix and biases. The output comes last."""
        views = []
        for layer in range(1, self.layers + 2):
            start, biases, fan_in = get_layer_offsets(self.layout, layer)
            rows = flat[start:biases].reshape(-1, self.layout[WIDTH])
            matrix = rows[:, : self.units] if layer <= self.layers else rows[:, :fan_in].T
            views.append((matrix, flat[biases : biases + matrix.shape[1]]))
        return views

    @property
    def output_bias(self) -> float:
        """The first output's bias."""
        return float(self.get_layers(self.weights)[-1][1][0])

    def predict(self, x: ArrayLike) -> np.ndarray:
        """Return a row of outputs for each point, or a number for each if there is one output."""
        out = np.exp(self._compute_log_probabilities(x)) if self.softmax else self._compute_logits(x)
        return out[:, 0] if self.outputs == 1 else out

    def classify(self, x: ArrayLike) -> np.ndarray:
        """Return the index of each point's largest output."""
        return np.asarray(self._compute_logits(x).argmax(axis=1))

    def compute_loss(self, x: ArrayLike, y: ArrayLike) -> float:
        """Return the mean loss over some points, or NaN if there are none."""
        x, y = self.validate_data(x, y)
        if not len(x):
            return math.nan
        if self.softmax:
            return float(-(y * self._compute_log_probabilities(x)).sum(dtype=np.float64) / len(x))
        return float(np.square(self._compute_logits(x) - y, dtype=np.float64).mean())

    def get_activations(self, x: ArrayLike) -> F32Cube:
        """Return the output of every hidden unit, as (layers, samples, units)."""
        return self._collect_forward(x, POSTACTIVATIONS, 1, self.layers, self.units)

    def get_contributions(self, x: ArrayLike) -> F32Matrix:
        """Return each last-layer hidden unit's term in the first output, as (units, samples)."""
        return self._apply_output_weights(
            self._collect_forward(x, POSTACTIVATIONS, self.layers, 1, self.units if self.layers else 0)[0]
        )

    def find_breakpoints(self, grid: ArrayLike) -> tuple[F32Vector, np.ndarray, np.ndarray]:
        """Find where ReLUs switch along a sorted `grid` of one input. Return each one's x, layer and unit, from 0.

        Preactivations are interpolated linearly between grid points, which is exact in the first layer.
        """
        xs = np.asarray(grid, np.float32)
        layers = self.layers if self.activation == "relu" else 0
        return _find_zero_crossings(xs, self._collect_forward(xs, PREACTIVATIONS, 1, layers, self.units))

    def evaluate_grid(self, grid: ArrayLike) -> tuple[F32Vector, F32Matrix, F32Vector]:
        """Return the first output, the contributions and the x of the breakpoints along `grid`, from one pass."""
        xs = np.asarray(grid, np.float32)
        if not self.layers:
            return self._compute_logits(xs)[:, 0], self.get_contributions(xs), xs[:0]
        if self.activation == "relu":
            sums = self._collect_forward(xs, PREACTIVATIONS, 1, self.layers, self.units)
            contributions = self._apply_output_weights(np.maximum(sums[-1], 0))
            breakpoints = _find_zero_crossings(xs, sums)[0]
        else:
            contributions, breakpoints = self.get_contributions(xs), xs[:0]
        return contributions.sum(axis=0) + self.output_bias, contributions, breakpoints

    def _apply_output_weights(self, activations: F32Matrix) -> F32Matrix:
        return np.multiply(activations.T, self.get_layers(self.weights)[-1][0][: activations.shape[1], :1], order="C")

    def validate_data(self, x: ArrayLike, y: ArrayLike) -> tuple[F32Matrix, F32Matrix]:
        """Validate the inputs `x` and the targets `y`, and copy them into rows of float32."""
        if self.softmax:
            y = np.reshape(y, (-1, 1)) == np.arange(self.outputs)
            if not y.any(axis=1).all():
                raise ValueError(f"Each class must be a whole number from 0 to {self.outputs - 1}.")
        x, y = _to_float32_rows("x", x, self.inputs), _to_float32_rows("y", y, self.outputs)
        if len(x) != len(y):
            raise ValueError(f"x has {len(x)} points, but y has {len(y)}.")
        if not (np.isfinite(x).all() and np.isfinite(y).all()):
            raise ValueError("Every x and y must be a finite number that fits in float32.")
        return x, y

    def _compute_logits(self, x: ArrayLike) -> F32Matrix:
        return self._collect_forward(x, PREACTIVATIONS, self.layers + 1, 1, self.outputs)[0]

    def _compute_log_probabilities(self, x: ArrayLike) -> F32Matrix:
        sums = self._compute_logits(x)
        sums -= sums.max(axis=1, keepdims=True)
        return sums - np.log(np.exp(sums).sum(axis=1, keepdims=True))

    def _collect_forward(self, x: ArrayLike, plane: int, first_layer: int, layers: int, units: int) -> F32Cube:
        rows = _to_float32_rows("x", x, self.inputs)
        out = np.empty((layers, len(rows), units), np.float32)
        if out.size:
            collect_forward(self.layout, self.weights, self.tape, rows, plane, first_layer, out)
        return out


def _find_zero_crossings(xs: F32Vector, sums: F32Cube) -> tuple[F32Vector, np.ndarray, np.ndarray]:
    is_active = sums > 0
    crossings = is_active[:, 1:] != is_active[:, :-1]
    layer, point, unit = np.unravel_index(np.flatnonzero(crossings), crossings.shape)
    before, after = sums[layer, point, unit], sums[layer, point + 1, unit]
    return xs[point] + (xs[point + 1] - xs[point]) * before / (before - after), layer, unit


def _to_float32_rows(name: str, values: ArrayLike, column_count: int) -> F32Matrix:
    with np.errstate(over="ignore"):
        rows = np.array(values, np.float32, order="C")
    if rows.ndim == 1 and (column_count == 1 or not rows.size):
        rows = rows.reshape(-1, column_count)
    if rows.shape[1:] != (column_count,):
        raise ValueError(f"{name} must have the shape (points, {column_count}); got {rows.shape}.")
    return rows
