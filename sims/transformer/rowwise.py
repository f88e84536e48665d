"""The operations on one token at a time: embedding, layer normalisation, ReLU and the loss, with their gradients."""

import math

import numpy as np

from sims.arrays import F32Vector, I32Vector
from sims.kernels import kernel
from sims.lanes import four, load, store

from .attention import apply_softmax, dot

#: As in torch.nn.LayerNorm.
EPSILON = 1e-5


@kernel(boundscheck=False)
def gather_rows(out: F32Vector, table: F32Vector, indices: I32Vector, width: int) -> None:
    for row in range(len(indices)):
        for k in range(0, width, 4):
            store(out, row * width + k, load(table, indices[row] * width + k))


@kernel(boundscheck=False)
def scatter_rows(d_table: F32Vector, d_out: F32Vector, indices: I32Vector, width: int) -> None:
    """Write the gradient of `gather_rows`."""
    for index in range(len(d_table)):
        d_table[index] = 0
    for row in range(len(indices)):
        for k in range(0, width, 4):
            offset = indices[row] * width + k
            store(d_table, offset, load(d_table, offset) + load(d_out, row * width + k))


@kernel(boundscheck=False)
def add_and_normalise(
    out: F32Vector,
    standardised: F32Vector,
    scales: F32Vector,
    stream: F32Vector,
    update: F32Vector,
    parameters: F32Vector,
    row_count: int,
) -> None:
    """stream += update, then out = gain · (stream − mean) / deviation + bias (Ba, Kiros and Hinton 2016)."""
    width = len(parameters) // 2
    for row in range(row_count):
        offset, total = row * width, four(0)
        for k in range(offset, offset + width, 4):
            store(stream, k, load(stream, k) + load(update, k))
            total += load(stream, k)
        mean = (total[0] + total[1] + total[2] + total[3]) / width
        for k in range(offset, offset + width, 4):
            store(standardised, k, load(stream, k) - mean)
        scales[row] = 1 / math.sqrt(dot(standardised, offset, standardised, offset, width) / width + EPSILON)
        for k in range(0, width, 4):
            z = load(standardised, offset + k) * scales[row]
            store(standardised, offset + k, z)
            store(out, offset + k, z * load(parameters, k) + load(parameters, width + k))


@kernel(boundscheck=False)
def backpropagate_normalisation(
    d_stream: F32Vector,
    gradient: F32Vector,
    d_out: F32Vector,
    standardised: F32Vector,
    scales: F32Vector,
    parameters: F32Vector,
    row_count: int,
) -> None:
    """Write the `gradient` of the gain and the bias, and add (dz − mean(dz) − z mean(z dz)) / deviation to d_stream."""
    width = len(parameters) // 2
    for index in range(len(gradient)):
        gradient[index] = 0
    for row in range(row_count):
        offset, total = row * width, four(0)
        for k in range(0, width, 4):
            d_y, z = load(d_out, offset + k), load(standardised, offset + k)
            store(gradient, k, load(gradient, k) + d_y * z)
            store(gradient, width + k, load(gradient, width + k) + d_y)
            total += d_y * load(parameters, k) * z
        slope = (total[0] + total[1] + total[2] + total[3]) / width
        mean = dot(d_out, offset, parameters, 0, width) / width
        for k in range(0, width, 4):
            d_z = load(d_out, offset + k) * load(parameters, k) - mean - load(standardised, offset + k) * slope
            store(d_stream, offset + k, load(d_stream, offset + k) + d_z * scales[row])


@kernel(boundscheck=False)
def apply_relu(values: F32Vector, count: int) -> None:
    for index in range(count):
        values[index] = values[index] if values[index] > 0 else np.float32(0)


@kernel(boundscheck=False)
def backpropagate_relu(gradient: F32Vector, activations: F32Vector, count: int) -> None:
    for index in range(count):
        gradient[index] *= np.float32(1) if activations[index] > 0 else np.float32(0)


@kernel(boundscheck=False)
def compute_cross_entropy(
    d_logits: F32Vector, logits: F32Vector, targets: I32Vector, vocabulary_size: int, width: int
) -> float:
    """Return the mean of −log p(target) over the rows whose target is not negative, and write its gradient."""
    loss, target_count = 0.0, 0
    for row in range(len(targets)):
        target_count += 1 if targets[row] >= 0 else 0
    for row in range(len(targets)):
        offset, target = row * width, targets[row]
        for k in range(offset, offset + width, 4):
            store(d_logits, k, load(logits, k) if target >= 0 else four(0))
        if target < 0:
            continue
        apply_softmax(d_logits, offset, vocabulary_size)
        # p(target) may have been rounded to 0, so its logarithm comes from the most probable token's.
        best = offset
        for k in range(offset, offset + vocabulary_size):
            best = k if logits[k] > logits[best] else best
        loss += logits[best] - logits[offset + target] - math.log(d_logits[best])
        d_logits[offset + target] -= 1
        for k in range(offset, offset + width):
            d_logits[k] = d_logits[k] / target_count if k < offset + vocabulary_size else 0
    return loss / max(target_count, 1)


class LayerNorm:
    """Adds a layer's output to the residual stream, and normalises the sum. `parameters` has the gain and the bias."""

    def __init__(self, parameters: F32Vector, gradient: F32Vector, max_rows: int) -> None:
        self.parameters, self.gradient = parameters, gradient
        self._output, self._standardised = np.zeros((2, max_rows * len(parameters) // 2), np.float32)
        self._scales = np.zeros(max_rows, np.float32)

    def forward(self, stream: F32Vector, update: F32Vector, row_count: int) -> F32Vector:
        add_and_normalise(self._output, self._standardised, self._scales, stream, update, self.parameters, row_count)
        return self._output

    def backward(self, d_stream: F32Vector, d_output: F32Vector, row_count: int) -> None:
        backpropagate_normalisation(
            d_stream, self.gradient, d_output, self._standardised, self._scales, self.parameters, row_count
        )
