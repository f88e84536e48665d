"""Decision maps: each class's probability at the nodes of a grid, the predicted class, and the decision boundaries."""

import math

import numpy as np
from numpy import float32

from sims.arrays import F32Cube, F32Matrix, F32Vector, F64Matrix, F64Vector, I32Vector, U8Matrix
from sims.kernels import inline, kernel
from sims.learning.svm import exp_negative
from sims.network.activations import tanh
from sims.pointer import View

#: The number of nodes along each side of the grid.
GRID_SIZE = 200
#: A node's level is its predicted label times this, plus its quantised margin over the second class.
LEVELS_PER_CLASS = 64
#: Smaller weights have no visible effect, and would produce slow, subnormal numbers.
MIN_WEIGHT = 1e-9
MAX_SEGMENTS = 20_000


def get_grid_axes(region: View) -> tuple[F32Vector, F32Vector]:
    """Return the x of each column and the y of each row of the grid that covers `region`."""
    t = (np.arange(GRID_SIZE) + 0.5) / GRID_SIZE
    return (region.left + t * region.width).astype(float32), (region.bottom + t * region.height).astype(float32)


def evaluate_separable(weights: F64Matrix, x_factors: F64Matrix, y_factors: F64Matrix, probabilities: F32Cube) -> None:
    """Fill `probabilities` with the softmax of Σⱼ weights[class, j] · x_factors[j, column] · y_factors[j, row].

    Monomials, radial basis functions and naive Bayes all factorise so, and are evaluated only along the two axes.
    """
    arrays = [_flush_small_values(array) for array in (weights, x_factors, y_factors)]
    _evaluate_factors(arrays[0], arrays[1], arrays[2], probabilities)


def evaluate_gaussians(
    weights: F64Matrix, centers: F64Matrix, width: float, xs: F32Vector, ys: F32Vector, probabilities: F32Cube
) -> None:
    """As `evaluate_separable`, for Gaussians at `centers`. The last column of `weights` is a constant term.

    With one row of `weights` there are two classes, and the first has the negation of that score.
    """
    x_factors, y_factors = (np.ones((len(centers) + 1, len(values)), float32) for values in (xs, ys))
    fill_gaussians(centers[:, 0].copy(), width, xs, x_factors)
    fill_gaussians(centers[:, 1].copy(), width, ys, y_factors)
    _evaluate_factors(_flush_small_values(weights), x_factors, y_factors, probabilities)


def _flush_small_values(array: F64Matrix) -> F32Matrix:
    return np.ascontiguousarray(array * (np.abs(array) > MIN_WEIGHT), float32)


def _evaluate_factors(weights: F32Matrix, x_factors: F32Matrix, y_factors: F32Matrix, probabilities: F32Cube) -> None:
    terms, scales = np.empty(len(x_factors), np.int32), np.empty(len(x_factors), float32)
    if len(weights) < len(probabilities):
        sum_products(weights, x_factors, y_factors, terms, scales, probabilities[1:])
        softmax_binary(probabilities)
    else:
        sum_products(weights, x_factors, y_factors, terms, scales, probabilities)
        softmax(probabilities, np.empty((2, probabilities.shape[2]), float32))


@inline
def exp_negative_f64(x: float) -> float:
    """exp(-x) for 0 ≤ x ≤ 21, to a relative 1e-11. Unlike libm's exp, this vectorises."""
    x *= -1 / 128
    tail = 1 / 120 + x * (1 / 720 + x * (1 / 5040 + x * (1 / 40320 + x * (1 / 362880))))
    value = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x * tail))))
    for _ in range(7):
        value *= value
    return value


@kernel(boundscheck=False)
def fill_gaussians(centers: F64Vector, width: float, values: F32Vector, factors: F32Matrix) -> None:
    """Fill a row of `factors` for each of `centers`. A factor below MIN_WEIGHT is 0."""
    max_exponent, scale = -math.log(MIN_WEIGHT), 1 / (2 * width * width)
    for row, center in enumerate(centers):
        line = factors[row]
        for i in range(len(values)):
            exponent = (values[i] - center) * (values[i] - center) * scale
            factor = exp_negative_f64(exponent if exponent < max_exponent else max_exponent)
            line[i] = factor if exponent < max_exponent else 0.0


def evaluate_mlp(
    layers: list[tuple[F32Matrix, F32Vector]], xs: F32Vector, ys: F32Vector, probabilities: F32Cube
) -> None:
    """Fill `probabilities` with the softmax output of a network that has one hidden layer of tanh units."""
    (hidden_weights, hidden_biases), (output_weights, biases) = layers
    probabilities[:] = biases[:, None, None]
    x_terms, y_terms = np.outer(hidden_weights[0], xs), np.outer(hidden_weights[1], ys) + hidden_biases[:, None]
    add_hidden_units(x_terms, y_terms, output_weights.copy(), xs.copy(), probabilities)
    softmax(probabilities, np.empty((2, probabilities.shape[2]), float32))


@kernel(boundscheck=False)
def add_hidden_units(
    x_terms: F32Matrix, y_terms: F32Matrix, weights: F32Matrix, activations: F32Vector, scores: F32Cube
) -> None:
    """Add each unit's output to `scores`. Its pre-activation is x_terms[unit, column] + y_terms[unit, row]."""
    for row in range(scores.shape[1]):
        for unit in range(len(weights)):
            sums, shift = x_terms[unit], y_terms[unit, row]
            for i in range(len(activations)):
                activations[i] = tanh(sums[i] + shift)
            for label in range(len(scores)):
                weight, line = weights[unit, label], scores[label, row]
                for i in range(len(line)):
                    line[i] += weight * activations[i]


@kernel(boundscheck=False)
def sum_products(
    weights: F32Matrix, x_factors: F32Matrix, y_factors: F32Matrix, terms: I32Vector, scales: F32Vector, scores: F32Cube
) -> None:
    """Sum each class's terms, four in each pass over a row. `terms` and `scales` are scratch."""
    for label in range(len(weights)):
        for row in range(scores.shape[1]):
            line, count = scores[label, row], 0
            for term in range(len(x_factors)):
                terms[count], scales[count] = term, weights[label, term] * y_factors[term, row]
                count += abs(scales[count]) > MIN_WEIGHT
            line[:] = 0
            for k in range(0, count - 3, 4):
                a, b, c, d = scales[k], scales[k + 1], scales[k + 2], scales[k + 3]
                first, second = x_factors[terms[k]], x_factors[terms[k + 1]]
                third, fourth = x_factors[terms[k + 2]], x_factors[terms[k + 3]]
                for i in range(len(line)):
                    line[i] = line[i] + a * first[i] + b * second[i] + c * third[i] + d * fourth[i]
            for k in range(count - count % 4, count):
                scale, factors = scales[k], x_factors[terms[k]]
                for i in range(len(line)):
                    line[i] += scale * factors[i]


@kernel(boundscheck=False)
def softmax(scores: F32Cube, scratch: F32Matrix) -> None:
    """Turn scores into probabilities, in place."""
    maximum, total = scratch[0], scratch[1]
    for row in range(scores.shape[1]):
        maximum[:], total[:] = -np.inf, 0
        for label in range(len(scores)):
            line = scores[label, row]
            for i in range(len(line)):
                maximum[i] = line[i] if line[i] > maximum[i] else maximum[i]
        for label in range(len(scores)):
            line = scores[label, row]
            for i in range(len(line)):
                line[i] = exp_negative(maximum[i] - line[i])
                total[i] += line[i]
        for label in range(len(scores)):
            line = scores[label, row]
            for i in range(len(line)):
                line[i] /= total[i]


@kernel(boundscheck=False)
def softmax_binary(scores: F32Cube) -> None:
    """As `softmax`, for the two scores -scores[1] and scores[1]."""
    for row in range(scores.shape[1]):
        first, second = scores[0, row], scores[1, row]
        for i in range(len(second)):
            score = second[i]
            odds = exp_negative(abs(score + score))
            larger, smaller = float32(1) / (float32(1) + odds), odds / (float32(1) + odds)
            first[i], second[i] = smaller if score > 0 else larger, larger if score > 0 else smaller


@kernel(boundscheck=False)
def compute_levels(
    probabilities: F32Cube, class_weights: F32Vector, labels: F32Vector, scratch: F32Matrix, levels: U8Matrix
) -> None:
    """Set each node's level from the two largest of its probabilities, after multiplying by `class_weights`."""
    best, second, winner = scratch[0], scratch[1], scratch[2]
    for row in range(len(levels)):
        best[:], second[:], winner[:] = 0, 0, labels[0]
        for label in range(len(probabilities)):
            line, class_weight, class_label = probabilities[label, row], class_weights[label], labels[label]
            for i in range(len(line)):
                probability, leader, runner_up, current_label = line[i] * class_weight, best[i], second[i], winner[i]
                smaller = leader if probability > leader else probability
                second[i] = smaller if smaller > runner_up else runner_up
                best[i], winner[i] = (
                    probability if probability > leader else leader,
                    class_label if probability > leader else current_label,
                )
        out = levels[row]
        for i in range(len(out)):
            margin = (best[i] - second[i]) / (best[i] + second[i] + float32(1e-30))
            out[i] = np.int32(winner[i] * float32(LEVELS_PER_CLASS) + margin * float32(LEVELS_PER_CLASS - 0.01))


@inline
def interpolate_crossing(a: int, b: int) -> float:
    """Return where the boundary lies between nodes of levels `a` and `b`, as a fraction of their distance."""
    return (a % LEVELS_PER_CLASS + 0.5) / (a % LEVELS_PER_CLASS + b % LEVELS_PER_CLASS + 1)


@kernel(boundscheck=False)
def trace_boundaries(levels: U8Matrix, crossings: F32Matrix, line: F32Matrix) -> int:
    """Marching squares. Write each segment to `line` as two (column, row) vertices and a NaN. Return the length."""
    count = 0
    for row in range(len(levels) - 1):
        below, above = levels[row], levels[row + 1]
        for column in range(len(below) - 1):
            a, b, c, d = below[column], below[column + 1], above[column], above[column + 1]
            if (a ^ b) | (a ^ c) | (a ^ d) < LEVELS_PER_CLASS or count + 12 > line.shape[1]:
                continue
            crossing_count = 0
            for edge in range(4):
                first, last = (a, b) if edge == 0 else (c, d) if edge == 1 else (a, c) if edge == 2 else (b, d)
                if first ^ last >= LEVELS_PER_CLASS:
                    t = interpolate_crossing(first, last)
                    x, y = (t, float(edge)) if edge < 2 else (float(edge - 2), t)
                    crossings[0, crossing_count], crossings[1, crossing_count] = column + x, row + y
                    crossing_count += 1
            # Two crossings are joined to each other, and more than two to the center of the cell.
            for end in range(1 if crossing_count == 2 else crossing_count):
                line[0, count], line[1, count] = crossings[0, end], crossings[1, end]
                line[0, count + 1] = crossings[0, 1] if crossing_count == 2 else column + 0.5
                line[1, count + 1] = crossings[1, 1] if crossing_count == 2 else row + 0.5
                line[0, count + 2] = line[1, count + 2] = np.nan
                count += 3
    return count


def compute_regions(
    probabilities: F32Cube, class_weights: np.ndarray, classes: np.ndarray
) -> tuple[U8Matrix, F32Matrix]:
    """Return the levels, and the columns and rows of the boundaries. `classes` labels the planes of `probabilities`."""
    levels, line = np.empty(probabilities.shape[1:], np.uint8), np.empty((2, 3 * MAX_SEGMENTS), float32)
    scratch = np.empty((3, probabilities.shape[2]), float32)
    compute_levels(probabilities, class_weights.astype(float32), classes.astype(float32), scratch, levels)
    return levels, line[:, : trace_boundaries(levels, np.empty((2, 4), float32), line)]
