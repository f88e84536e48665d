"""Exact t-SNE (van der Maaten and Hinton 2008), whose input points may change between iterations."""

import math

import numpy as np
from numba import njit
from numpy.typing import ArrayLike

from sims import chance
from sims.arrays import F32Matrix, F64Vector
from sims.learning.validation import check_matrix

MAX_POINTS = 2000
MOMENTUM = 0.8
#: Exaggeration can contract the map until float32 underflows, so it is scaled back up to this RMS radius.
MIN_RADIUS = 1e-3
ENTROPY_TOLERANCE = 1e-4


@njit(boundscheck=False, fastmath=True, error_model="numpy")
def _compute_affinities(points: F32Matrix, perplexity: float, log_precisions: F64Vector, joint: F32Matrix) -> None:
    """Write the symmetric p_ij to `joint`. Each point's Gaussian has the precision that gives `perplexity` (eq. 1).

    The paper bisects. Newton's method from the previous `log_precisions` takes about two iterations.
    """
    count = len(points)
    distances = np.empty(count, np.float32)
    for i in range(count):
        nearest = 1e30
        for j in range(count):
            squared_distance = np.float32(0)
            for axis in range(points.shape[1]):
                difference = points[i, axis] - points[j, axis]
                squared_distance += difference * difference
            distances[j] = squared_distance
            if j != i:
                nearest = min(nearest, float(squared_distance))
        low, high, total = -40.0, 40.0, 1.0
        for _ in range(60):
            precision, total, first_moment, second_moment = math.exp(log_precisions[i]), 0.0, 0.0, 0.0
            for j in range(count):
                energy = precision * (distances[j] - nearest)
                joint[i, j] = weight = math.exp(-energy) if j != i and energy < 18 else 0.0
                total += weight
                first_moment += weight * energy
                second_moment += weight * energy * energy
            mean = first_moment / total
            excess_entropy = math.log(total / perplexity) + mean
            if abs(excess_entropy) < ENTROPY_TOLERANCE or high - low < 1e-3:
                break
            low, high = (log_precisions[i], high) if excess_entropy > 0 else (low, log_precisions[i])
            # The derivative of the entropy by the log precision is minus the variance of the energy.
            newton_step = excess_entropy / max(second_moment / total - mean * mean, 1e-9)
            estimate = log_precisions[i] + min(max(newton_step, -2.0), 2.0)
            log_precisions[i] = estimate if low < estimate < high else (low + high) / 2
        for j in range(count):
            joint[i, j] *= np.float32(0.5 / (count * total))
    for i in range(count):
        for j in range(i):
            joint[i, j] = joint[j, i] = joint[i, j] + joint[j, i]


@njit(boundscheck=False, fastmath=True, error_model="numpy")
def _compute_gradient(joint: F32Matrix, positions: F32Matrix, exaggeration: float) -> F32Matrix:
    """Return 4 Σ_j (p_ij - q_ij)(y_i - y_j) / (1 + |y_i - y_j|²) (eq. 5), with p_ij times `exaggeration`."""
    count, one = len(joint), np.float32(1)
    gradient, repulsion = np.empty((2, count), np.float32), np.empty((2, count), np.float32)
    normalizer = 0.0
    for i in range(count):
        attraction_x = attraction_y = repulsion_x = repulsion_y = total = np.float32(0)
        for j in range(count):
            dx, dy = positions[0, i] - positions[0, j], positions[1, i] - positions[1, j]
            weight = one / (one + dx * dx + dy * dy)
            total += weight
            attraction_x += joint[i, j] * weight * dx
            attraction_y += joint[i, j] * weight * dy
            repulsion_x += weight * weight * dx
            repulsion_y += weight * weight * dy
        normalizer += float(total) - 1
        gradient[0, i], gradient[1, i] = attraction_x, attraction_y
        repulsion[0, i], repulsion[1, i] = repulsion_x, repulsion_y
    for axis in range(2):
        for i in range(count):
            gradient[axis, i] = 4 * (exaggeration * gradient[axis, i] - repulsion[axis, i] / normalizer)
    return gradient


@njit(boundscheck=False, fastmath=True, error_model="numpy")
def _descend(
    joint: F32Matrix, positions: F32Matrix, velocities: F32Matrix, exaggeration: float, iteration_count: int
) -> None:
    count = len(joint)
    # The attraction on a point has a stiffness of about 4 * exaggeration / count, which bounds a stable rate.
    learning_rate = count / (4 * exaggeration)
    for _ in range(iteration_count):
        gradient, mean_square = _compute_gradient(joint, positions, exaggeration), 1e-30
        for axis in range(2):
            for i in range(count):
                velocities[axis, i] = MOMENTUM * velocities[axis, i] - learning_rate * gradient[axis, i]
                positions[axis, i] += velocities[axis, i]
                mean_square += positions[axis, i] ** 2 / count
        scale = max(1.0, MIN_RADIUS / math.sqrt(mean_square))
        for axis in range(2):
            mean = 0.0
            for i in range(count):
                mean += positions[axis, i] / count
            for i in range(count):
                positions[axis, i] = scale * (positions[axis, i] - mean)


@njit(boundscheck=False, fastmath=True, error_model="numpy")
def _compute_divergence(joint: F32Matrix, positions: F32Matrix) -> float:
    divergence = normalizer = 0.0
    for i in range(len(joint)):
        for j in range(i):
            inverse_weight = 1.0 + (positions[0, i] - positions[0, j]) ** 2 + (positions[1, i] - positions[1, j]) ** 2
            normalizer += 2 / inverse_weight
            if joint[i, j] > 0:
                divergence += 2 * joint[i, j] * math.log(joint[i, j] * inverse_weight)
    return divergence + math.log(normalizer)


class TSNE:
    """A map of `point_count` points. `positions` has a row of x and a row of y, at first normal with sd `scale`."""

    def __init__(self, point_count: int, seed: int = 0, scale: float = 0.01) -> None:
        if not 3 <= point_count <= MAX_POINTS:
            raise ValueError(f"t-SNE takes from 3 to {MAX_POINTS:,} points; got {point_count:,}")
        self.positions = (scale * chance.normal(seed, 2, point_count)).astype(np.float32)
        self.velocities = np.zeros_like(self.positions)
        self.log_precisions = np.zeros(point_count)
        self.affinities = np.zeros((point_count, point_count), np.float32)

    def set_points(self, points: ArrayLike, perplexity: float) -> None:
        """Compute `affinities` from the Euclidean distances between the rows of `points`."""
        matrix, count = check_matrix(points, "points"), len(self.affinities)
        if len(matrix) != count:
            raise ValueError(f"points must have {count} rows; got {len(matrix)}")
        if not 1 <= perplexity <= count - 1:
            raise ValueError(f"perplexity must be from 1 to {count - 1}; got {perplexity!r}")
        # The affinities are invariant to this, and it keeps the squared distances within the range of float32.
        matrix = matrix - matrix[0]
        matrix /= np.abs(matrix).max() or 1
        _compute_affinities(matrix.astype(np.float32), float(perplexity), self.log_precisions, self.affinities)

    def run_descent(self, iteration_count: int, exaggeration: float = 1.0) -> None:
        """Take `iteration_count` steps of gradient descent with momentum."""
        if not 1 <= exaggeration <= 100:
            raise ValueError(f"exaggeration must be from 1 to 100; got {exaggeration!r}")
        _descend(self.affinities, self.positions, self.velocities, float(exaggeration), iteration_count)

    def compute_gradient(self) -> F32Matrix:
        """Return the gradient of the divergence with respect to `positions`."""
        return _compute_gradient(self.affinities, self.positions, 1.0)

    def compute_divergence(self) -> float:
        """Return the cost, KL(P || Q), in nats."""
        return _compute_divergence(self.affinities, self.positions)


def fit_tsne(points: ArrayLike, perplexity: float = 30.0, seed: int = 0) -> np.ndarray:
    """Return an (x, y) for each row of `points`, after 250 exaggerated iterations and 1,000 plain ones."""
    matrix = check_matrix(points, "points")
    tsne = TSNE(len(matrix), seed)
    tsne.set_points(matrix, perplexity)
    tsne.run_descent(250, exaggeration=4)
    tsne.run_descent(1000)
    return tsne.positions.T.astype(np.float64)
