"""A support vector machine with a Gaussian kernel (Cortes and Vapnik 1995), for 2-D points.

It is trained by sequential minimal optimisation (Platt 1998), on the maximal violating pair (Keerthi and others 2001).
Rows of the kernel matrix are computed on demand, into a cache of bounded size.
"""

import numpy as np
from numpy import float32, int32

from sims.arrays import F32Matrix, F32Vector, F64Matrix, F64Vector, I32Vector
from sims.kernels import inline, kernel

#: Training ends when no pair violates the optimality conditions by more than this. The margin is 1.
TOLERANCE = 0.01
MAX_UPDATES_PER_SAMPLE = 30
#: The approximate number of kernel values that are cached.
CACHE_SIZE = 2**18
#: Subtracted from the score of a weight that is at its bound, which excludes it without a branch.
EXCLUSION_OFFSET = float32(1e9)


@inline
def exp_negative(x: float32) -> float32:
    """exp(-x) for x ≥ 0, to 1e-5. Unlike libm's exp, this vectorises."""
    x = (x if x < float32(32) else float32(32)) * float32(1 / 16)
    tail = float32(1 / 6) + x * (float32(1 / 24) + x * float32(1 / 120))
    value = float32(1) / (float32(1) + x * (float32(1) + x * (float32(0.5) + x * tail)))
    for _ in range(4):
        value *= value
    return value


@inline
def _rbf_kernel(points: F32Matrix, i: int, x: float32, y: float32) -> float32:
    """The kernel between point i and (x, y), in coordinates scaled so that it is exp(-distance²)."""
    dx, dy = points[0, i] - x, points[1, i] - y
    return exp_negative(dx * dx + dy * dy)


@inline
def _to_sortable_int(value: float32) -> int32:
    """Return an integer with the same ordering as `value`. An integer maximum vectorises, and a float one does not."""
    bits = float32(value).view(int32)
    return int32(bits ^ int32(int32(bits >> int32(31)) & int32(2**31 - 1)))


@inline
def _argmax_feasible(errors: F32Vector, exclusions: F32Vector, sign: float32) -> int:
    """Return the index of the largest sign · error among the samples whose entry in `exclusions` is 0."""
    index, maximum = int32(0), int32(-(2**31))
    for i in range(len(errors)):
        value = _to_sortable_int(sign * errors[i] - exclusions[i])
        maximum = value if value > maximum else maximum
    for i in range(len(errors)):
        candidate = int32(i) if _to_sortable_int(sign * errors[i] - exclusions[i]) == maximum else int32(0)
        index = candidate if candidate > index else index
    return int(index)


@inline
def _load_row(points: F32Matrix, i: int, slot: int, cache: F32Matrix, cached_indices: I32Vector) -> None:
    """Write row `i` of the kernel matrix to `cache[slot]`, unless it is there."""
    if cached_indices[slot] != i:
        cached_indices[slot], row, x, y = i, cache[slot], points[0, i], points[1, i]
        for n in range(len(row)):
            row[n] = _rbf_kernel(points, n, x, y)


@kernel(boundscheck=False)
def _solve_smo(
    points: F32Matrix,
    signs: F32Vector,
    C: float,
    tolerance: float,
    state: F32Matrix,
    cache: F32Matrix,
    cached_indices: I32Vector,
) -> float:
    """Maximise the dual. Write each weight, a sign times a Lagrange multiplier, to state[0], and return the bias."""
    weights, errors, upper_exclusions, lower_exclusions = state[0], state[1], state[2], state[3]
    limit, zero, i, j = float32(C), float32(0), 0, 0
    for n in range(len(signs)):
        weights[n], errors[n] = 0, signs[n]
        upper_exclusions[n], lower_exclusions[n] = (
            (zero, EXCLUSION_OFFSET) if signs[n] > 0 else (EXCLUSION_OFFSET, zero)
        )
    for _ in range(MAX_UPDATES_PER_SAMPLE * len(signs) + 1000):
        i, j = (
            _argmax_feasible(errors, upper_exclusions, float32(1)),
            _argmax_feasible(errors, lower_exclusions, float32(-1)),
        )
        if errors[i] - errors[j] < tolerance:
            break
        # The cache is direct-mapped, with a last slot for when i and j collide.
        spare_slot = len(cache) - 1
        slot_i, slot_j = i % spare_slot, j % spare_slot
        slot_j = spare_slot if slot_j == slot_i else slot_j
        _load_row(points, i, slot_i, cache, cached_indices)
        _load_row(points, j, slot_j, cache, cached_indices)
        row_i, row_j = cache[slot_i], cache[slot_j]
        # Weight moves from j to i until their errors agree, or one of them meets a bound.
        upper_bound, lower_bound = limit if signs[i] > 0 else zero, zero if signs[j] > 0 else -limit
        curvature = max(float32(2) - float32(2) * row_j[i], float32(1e-6))
        max_increase, max_decrease = upper_bound - weights[i], weights[j] - lower_bound
        delta = min((errors[i] - errors[j]) / curvature, max_increase, max_decrease)
        weights[i] = upper_bound if delta == max_increase else weights[i] + delta
        weights[j] = lower_bound if delta == max_decrease else weights[j] - delta
        upper_exclusions[i], lower_exclusions[i] = EXCLUSION_OFFSET if delta == max_increase else zero, zero
        upper_exclusions[j], lower_exclusions[j] = zero, EXCLUSION_OFFSET if delta == max_decrease else zero
        for n in range(len(errors)):
            errors[n] -= delta * (row_i[n] - row_j[n])
    return (errors[i] + errors[j]) / 2


@kernel(boundscheck=False)
def _accumulate_kernels(centers: F32Matrix, weights: F32Vector, queries: F32Matrix, sums: F32Vector) -> None:
    """Add each center's weighted kernel to the sum at each query."""
    for center in range(len(weights)):
        x, y, weight = centers[0, center], centers[1, center], weights[center]
        if weight:
            for n in range(len(sums)):
                sums[n] += weight * _rbf_kernel(queries, n, x, y)


def _scale_points(points: F64Matrix, width: float) -> F32Matrix:
    return np.ascontiguousarray(points.T / (width * 2**0.5), float32)


def fit(
    points: F64Matrix, is_positive: np.ndarray, width: float, C: float, tolerance: float = TOLERANCE
) -> tuple[F64Vector, float]:
    """Separate the samples in `is_positive` from the rest. Return the weights, 0 except for support vectors, and a
    bias.

    The kernel is exp(-distance² / 2 width²), and `C` is the penalty for each unit of margin violation.
    """
    if is_positive.all() or not is_positive.any():
        raise ValueError("A support vector machine needs points of two classes.")
    state, signs = np.empty((4, len(points)), float32), np.where(is_positive, float32(1), float32(-1))
    slot_count = min(len(points), CACHE_SIZE // len(points) + 1) + 1
    cache, cached_indices = np.empty((slot_count, len(points)), float32), np.full(slot_count, -1, int32)
    bias = _solve_smo(_scale_points(points, width), signs, C, tolerance, state, cache, cached_indices)
    return state[0].astype(float), bias


def decision_function(
    points: F64Matrix, weights: F64Vector, bias: float, width: float, queries: F64Matrix
) -> F32Vector:
    """Return the decision function at each query: 0 on the boundary, and ±1 on the margins."""
    sums = np.full(len(queries), bias, float32)
    _accumulate_kernels(_scale_points(points, width), weights.astype(float32), _scale_points(queries, width), sums)
    return sums
