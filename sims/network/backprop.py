"""The forward pass and backpropagation (Rumelhart, Hinton and Williams 1986), for a tile of samples at a time.

The weights are one flat array of equal rows, padded with zeros. A hidden layer has a row for each of its inputs and
then a row of biases. The output layer has a row for each output, and then its biases.

The tape records a pass, with a row for each sample. tape[PREACTIVATIONS, n] holds the weighted sums of layer n,
tape[POSTACTIVATIONS, n] its outputs, and tape[DELTAS, n] the loss's gradient by the sums. Layer 0 is the input.
"""

import math

import numpy as np

from sims.arrays import F32Cube, F32Matrix, F32Vector, I32Vector
from sims.kernels import inline, kernel

from .activations import apply_activation, apply_activation_derivative
from .matmul import matmul_add, matmul_transposed

#: The samples in one pass: few enough for the tape to stay in the CPU cache.
TILE_SIZE = 32
PREACTIVATIONS, POSTACTIVATIONS, DELTAS = range(3)
#: The input layer has neither sums nor deltas, so those slots of the tape hold constants.
ZEROS, ONES = (PREACTIVATIONS, 0), (DELTAS, 0)
#: The fields of a network's `layout`.
INPUTS, UNITS, LAYERS, OUTPUTS, WIDTH, ACTIVATION, SOFTMAX = range(7)


@inline
def get_layer_offsets(layout: I32Vector, layer: int) -> tuple[int, int, int]:
    """Return the offsets of the weights and the biases of `layer`, and its fan-in."""
    inputs, units, width = int(layout[INPUTS]), int(layout[UNITS]), int(layout[WIDTH])
    fan_in = inputs if layer == 1 else units
    start = 0 if layer == 1 else inputs + 1 + (layer - 2) * (units + 1)
    rows = fan_in if layer <= layout[LAYERS] else int(layout[OUTPUTS])
    return start * width, (start + rows) * width, fan_in


@inline
def get_row_stride(layout: I32Vector, layer: int) -> int:
    """Return the stride of `layer`'s rows on the tape. Only the input layer can be wider than the weights' rows."""
    return int(layout[WIDTH] if layer else max(layout[WIDTH], layout[INPUTS]))


@inline
def load_input(layout: I32Vector, tape: F32Cube, row: int, x: F32Matrix, sample: int) -> None:
    """Copy x[sample] to `row` of the input layer."""
    offset = row * get_row_stride(layout, 0)
    for axis in range(x.shape[1]):
        tape[POSTACTIVATIONS, 0, np.uint64(offset + axis)] = x[sample, axis]


@inline
def forward(layout: I32Vector, weights: F32Vector, tape: F32Cube, count: int, first_layer: int) -> None:
    """Propagate `count` samples from the input of `first_layer` to the preactivations of the output layer."""
    layers, outputs, width = int(layout[LAYERS]), int(layout[OUTPUTS]), int(layout[WIDTH])
    for layer in range(first_layer, layers + 1):
        start, bias_start, fan_in = get_layer_offsets(layout, layer)
        sums, layer_input = tape[PREACTIVATIONS, layer], tape[POSTACTIVATIONS, layer - 1]
        strides = get_row_stride(layout, layer - 1), 1
        matmul_add(sums, weights[bias_start:], 0, layer_input, strides, weights[start:], (count, fan_in, width))
        apply_activation(layout[ACTIVATION], sums, tape[POSTACTIVATIONS, layer], count * width)
    start, bias_start, _ = get_layer_offsets(layout, layers + 1)
    sums = tape[PREACTIVATIONS, layers + 1]
    matmul_transposed(sums, tape[POSTACTIVATIONS, layers], weights[start:], (count, outputs, width))
    for output in range(outputs):
        for row in range(count):
            sums[row * width + output] += weights[bias_start + output]


@inline
def compute_loss(layout: I32Vector, tape: F32Cube, row: int, y: F32Matrix, sample: int) -> float:
    """Return one sample's loss, and write its deltas: squared error, or cross-entropy after a softmax."""
    last, outputs, offset = layout[LAYERS] + 1, y.shape[1], row * layout[WIDTH]
    sums, deltas, loss = tape[PREACTIVATIONS, last], tape[DELTAS, last], 0.0
    if not layout[SOFTMAX]:
        for k in range(outputs):
            error = float(sums[offset + k]) - y[sample, k]
            deltas[offset + k] = 2 * error / outputs
            loss += error * error
        return loss / outputs
    max_logit, total = sums[offset], 0.0
    for k in range(outputs):
        max_logit = max(max_logit, sums[offset + k])
    for k in range(outputs):
        deltas[offset + k] = math.exp(sums[offset + k] - max_logit)
        total += deltas[offset + k]
    for k in range(outputs):
        deltas[offset + k] = deltas[offset + k] / total - y[sample, k]
        loss -= y[sample, k] * (sums[offset + k] - max_logit)
    return loss + math.log(total)


@inline
def backward(layout: I32Vector, weights: F32Vector, tape: F32Cube, count: int, gradient: F32Vector) -> None:
    """Backpropagate the output layer's deltas, and accumulate the result in `gradient`."""
    layers, outputs, width = int(layout[LAYERS]), int(layout[OUTPUTS]), int(layout[WIDTH])
    start, bias_start, fan_in = get_layer_offsets(layout, layers + 1)
    deltas, d_weights = tape[DELTAS, layers + 1], gradient[start:]
    matmul_add(d_weights, d_weights, width, deltas, (1, width), tape[POSTACTIVATIONS, layers], (outputs, count, width))
    for output in range(outputs):
        # A sigmoid outputs 0.5 in the padding, whose weights must stay 0.
        d_weights[output * width + fan_in : (output + 1) * width] = 0
        total = np.float32(0)
        for row in range(count):
            total += deltas[row * width + output]
        gradient[bias_start + output] += total
    if layers:
        matmul_add(tape[DELTAS, layers], tape[ZEROS], 0, deltas, (width, 1), weights[start:], (count, outputs, width))

    for layer in range(layers, 0, -1):
        start, bias_start, fan_in = get_layer_offsets(layout, layer)
        deltas, d_weights, d_biases = tape[DELTAS, layer], gradient[start:], gradient[bias_start:]
        apply_activation_derivative(layout[ACTIVATION], tape[POSTACTIVATIONS, layer], deltas, count * width)
        layer_input, strides = tape[POSTACTIVATIONS, layer - 1], (1, get_row_stride(layout, layer - 1))
        matmul_add(d_weights, d_weights, width, layer_input, strides, deltas, (fan_in, count, width))
        matmul_add(d_biases, d_biases, 0, tape[ONES], (0, 0), deltas, (1, count, width))
        if layer > 1:
            matmul_transposed(tape[DELTAS, layer - 1], deltas, weights[start:], (count, fan_in, width))


@kernel(boundscheck=False)
def collect_forward(
    layout: I32Vector, weights: F32Vector, tape: F32Cube, x: F32Matrix, plane: int, first_layer: int, out: F32Cube
) -> None:
    """Run the forward pass on `x`, and copy one `plane` of the tape to out[layer - first_layer, sample, unit]."""
    for tile in range((len(x) + TILE_SIZE - 1) // TILE_SIZE):
        start = tile * TILE_SIZE
        count = min(TILE_SIZE, len(x) - start)
        for row in range(count):
            load_input(layout, tape, row, x, start + row)
        forward(layout, weights, tape, count, 1)
        for layer in range(len(out)):
            for row in range(count):
                source, target = tape[plane, first_layer + layer, row * layout[WIDTH] :], out[layer, start + row]
                for unit in range(len(target)):
                    target[unit] = source[unit]
