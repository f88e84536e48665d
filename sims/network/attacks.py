"""The loss's gradient by a classifier's input, and the attacks that follow it, for inputs from 0 to 1."""

import math
import numbers

import numpy as np
from numpy import uint64
from numpy.typing import ArrayLike

from sims.arrays import F32Cube, F32Matrix, F32Vector, I32Vector
from sims.kernels import inline, kernel

from .activations import ONE, ZERO, apply_activation, apply_activation_derivative
from .backprop import (
    ACTIVATION,
    DELTAS,
    LAYERS,
    POSTACTIVATIONS,
    PREACTIVATIONS,
    TILE_SIZE,
    WIDTH,
    ZEROS,
    compute_loss,
    forward,
    get_layer_offsets,
)
from .matmul import LANES, add_sparse_product, matmul_add, matmul_transposed
from .perceptron import Network, check_integer


@inline
def _backpropagate_to_first_layer(
    layout: I32Vector, weights: F32Vector, tape: F32Cube, count: int, outputs: int
) -> None:
    """Compute the deltas of every hidden layer from those of the output layer, and no gradient of a weight."""
    layers, width = int(layout[LAYERS]), int(layout[WIDTH])
    start, _, fan_in = get_layer_offsets(layout, layers + 1)
    sizes = count, outputs, width
    matmul_add(tape[DELTAS, layers], tape[ZEROS], 0, tape[DELTAS, layers + 1], (width, 1), weights[start:], sizes)
    for layer in range(layers, 0, -1):
        deltas = tape[DELTAS, layer]
        apply_activation_derivative(layout[ACTIVATION], tape[POSTACTIVATIONS, layer], deltas, count * width)
        if layer > 1:
            start = get_layer_offsets(layout, layer)[0]
            matmul_transposed(tape[DELTAS, layer - 1], deltas, weights[start:], (count, fan_in, width))


@inline
def _compute_output_deltas(layout: I32Vector, tape: F32Cube, row: int, one_hot: F32Matrix, sample: int) -> None:
    """Write p - y. For the label, p - 1 rounds to 0 in a confident network, so it is minus the sum of the others."""
    compute_loss(layout, tape, row, one_hot, sample)
    deltas, label, total = tape[DELTAS, layout[LAYERS] + 1, row * layout[WIDTH] :], 0, ZERO
    for k in range(one_hot.shape[1]):
        if one_hot[sample, k]:
            label = k
        else:
            total += deltas[k]
    deltas[label] = -total


@inline
def _take_projected_step(
    x: F32Vector, original: F32Vector, gradient: F32Vector, step_size: np.float32, epsilon: np.float32
) -> None:
    """Move each item of `x` by its gradient's sign, and clip it to within `epsilon` of `original` and to [0, 1]."""
    for i in range(len(x)):
        slope = gradient[uint64(i)]
        value = x[i] + (step_size if slope > ZERO else ZERO) - (step_size if slope < ZERO else ZERO)
        low, high = original[i] - epsilon, original[i] + epsilon
        value = low if value < low else value
        value = high if high < value else value
        value = ZERO if value < ZERO else value
        x[i] = ONE if value > ONE else value


@kernel(boundscheck=False)
def _ascend_loss(
    layout: I32Vector,
    weights: F32Vector,
    transposed: F32Vector,
    tape: F32Cube,
    original: F32Matrix,
    one_hot: F32Matrix,
    x: F32Matrix,
    gradient: F32Vector,
    indices: I32Vector,
    epsilon: float,
    step_size: float,
    iterations: int,
) -> None:
    """Run PGD on `x` in place. `gradient` gets each sample's last gradient, with the row stride of `transposed`."""
    width = int(layout[WIDTH])
    stride, sums, biases = len(transposed) // width, tape[PREACTIVATIONS, 1], weights[x.shape[1] * width :]
    for tile in range((len(x) + TILE_SIZE - 1) // TILE_SIZE):
        start = tile * TILE_SIZE
        count = min(TILE_SIZE, len(x) - start)
        for _ in range(iterations):
            # Blank pixels and inactive ReLUs make about half of the terms of the first layer's products zero.
            for row in range(count):
                add_sparse_product(sums[row * width :], biases, x[start + row], weights, width, indices)
            apply_activation(layout[ACTIVATION], sums, tape[POSTACTIVATIONS, 1], count * width)
            forward(layout, weights, tape, count, 2)
            for row in range(count):
                _compute_output_deltas(layout, tape, row, one_hot, start + row)
            _backpropagate_to_first_layer(layout, weights, tape, count, one_hot.shape[1])
            for row in range(count):
                sample, row_gradient = start + row, gradient[(start + row) * stride :]
                row_deltas = tape[DELTAS, 1, row * width : (row + 1) * width]
                add_sparse_product(row_gradient, tape[ZEROS], row_deltas, transposed, stride, indices)
                _take_projected_step(
                    x[sample], original[sample], row_gradient, np.float32(step_size), np.float32(epsilon)
                )


def _run_pgd(
    network: Network,
    x: ArrayLike,
    labels: ArrayLike,
    start: ArrayLike | None,
    epsilon: float,
    step_size: float,
    iterations: int,
) -> tuple[F32Matrix, F32Matrix]:
    """Return the last iterate, and the gradient at the one before it."""
    if not network.softmax or not network.layers:
        raise ValueError("network must have softmax=True and at least one hidden layer.")
    original, one_hot = network.validate_data(x, labels)
    iterate = original.copy() if start is None else np.array(start, np.float32, order="C")
    if iterate.shape != original.shape or not (start is None or np.isfinite(iterate).all()):
        raise ValueError(f"start must be finite and have the shape of x, {original.shape}; got {iterate.shape}.")
    if iterations and step_size and original.size and not 0 <= original.min() <= original.max() <= 1:
        raise ValueError(f"x must be from 0 to 1; got values from {original.min():g} to {original.max():g}.")
    inputs, width = network.inputs, int(network.layout[WIDTH])
    stride = LANES * math.ceil(inputs / LANES)
    transposed, gradient = np.zeros((width, stride), np.float32), np.empty((len(original), stride), np.float32)
    transposed[:, :inputs] = network.weights[: inputs * width].reshape(inputs, width).T
    _ascend_loss(
        network.layout, network.weights, transposed.ravel(), network.tape, original, one_hot, iterate,
        gradient.ravel(), np.empty(max(inputs, width), np.int32), epsilon, step_size, iterations,
    )  # fmt: skip
    return iterate, gradient[:, :inputs]


def _check_distance(name: str, value: float) -> float:
    if not isinstance(value, numbers.Real) or not 0 <= value <= 1:
        raise ValueError(f"{name} must be a number from 0 to 1; got {value!r}.")
    return float(value)


def compute_input_gradient(network: Network, x: ArrayLike, labels: ArrayLike) -> F32Matrix:
    """Return the gradient of each sample's cross-entropy by its row of `x`."""
    return _run_pgd(network, x, labels, None, 0.0, 0.0, 1)[1]


def run_fgsm(network: Network, x: ArrayLike, labels: ArrayLike, epsilon: float, *, targeted: bool = False) -> F32Matrix:
    """The fast gradient sign method (Goodfellow, Shlens and Szegedy 2015, section 4): one step of size `epsilon`."""
    return run_pgd(network, x, labels, epsilon, epsilon, 1, targeted=targeted)


def run_pgd(
    network: Network,
    x: ArrayLike,
    labels: ArrayLike,
    epsilon: float,
    step_size: float,
    iterations: int,
    *,
    targeted: bool = False,
    start: ArrayLike | None = None,
) -> F32Matrix:
    """Projected gradient descent (Madry and others 2018, section 2.1), from `start` or else from `x`.

    Return inputs within `epsilon` of `x` in every component, with a high loss for `labels`, or a low one if `targeted`.
    """
    epsilon, step_size = _check_distance("epsilon", epsilon), _check_distance("step_size", step_size)
    iterations = check_integer("iterations", iterations, 0)
    return _run_pgd(network, x, labels, start, epsilon, -step_size if targeted else step_size, iterations)[0]
