"""k-nearest neighbours (Fix and Hodges 1951), in any number of dimensions.

The points are sorted along their widest axis. A search works outwards along it, a block at a time, and stops where
that axis alone puts a point too far away (Friedman, Baskett and Shustek 1975).
"""

import numbers

import numpy as np
from numpy import uint64
from numpy.typing import ArrayLike

from sims.arrays import F64Matrix, F64Vector, I32Matrix, I32Vector
from sims.kernels import inline, kernel

from .validation import check_matrix, check_problem_size, check_queries, encode_labels

BLOCK_SIZE = 32
#: Above this many columns the sorted axis prunes little, so rows × columns × queries is limited.
MAX_PRUNED_COLUMNS, MAX_PROBLEM_SIZE = 3, 30_000_000_000


def knn(X: ArrayLike, y: ArrayLike, queries: ArrayLike, k: int) -> F64Matrix:
    """Return probabilities[query][class]: each class's fraction of the `k` rows of `X` nearest to the query.

    Classes are sorted. A tie in distance goes to the earlier row, and if there are fewer than `k` rows, all count.
    """
    points = check_matrix(X)
    (classes, labels), query_rows = encode_labels(y, len(points)), check_queries(queries, points.shape[1])
    if not isinstance(k, numbers.Integral) or k < 1:
        raise ValueError(f"k must be a whole number of at least 1; got {k!r}.")
    if points.shape[1] > MAX_PRUNED_COLUMNS:
        check_problem_size("rows × columns × queries", points.size * len(query_rows), MAX_PROBLEM_SIZE)
    return compute_vote_fractions(points, labels, len(classes), query_rows, int(k))


def compute_vote_fractions(
    points: F64Matrix, labels: np.ndarray, class_count: int, queries: F64Matrix, k: int
) -> F64Matrix:
    """`knn`, for validated arrays and `labels` that count from 0."""
    votes, batch_size = np.zeros((len(queries), class_count)), max(1, 2**22 // min(k, len(points)))
    for start in range(0, len(queries), batch_size):
        neighbour_labels = labels[find_neighbours(points, queries[start : start + batch_size], k)]
        bins = (neighbour_labels + class_count * np.arange(len(neighbour_labels))[:, None]).ravel()
        votes[start : start + batch_size] = np.bincount(bins, minlength=len(neighbour_labels) * class_count).reshape(
            -1, class_count
        )
    return votes / min(k, len(points))


def find_neighbours(points: F64Matrix, queries: F64Matrix, k: int) -> I32Matrix:
    """Return the rows of the k points nearest to each query. The furthest comes last, and the rest in no order."""
    k = min(k, len(points))
    # Scaling by a power of two is exact, and keeps squares from overflowing or vanishing.
    exponent = -np.frexp(np.abs(points).max())[1]
    columns, query_rows = np.ldexp(points.T, exponent, order="C"), np.ldexp(queries, exponent, order="C")
    axis = int(np.argmax(columns.var(axis=1)))
    order = np.argsort(columns[axis]).astype(np.int32)
    columns = columns.take(order, axis=1)
    starts = np.searchsorted(columns[axis], query_rows[:, axis]).astype(np.int32)
    neighbours, capacity = np.empty((len(queries), k), np.int32), 2 * k + 2 * BLOCK_SIZE
    _search_sorted_axis(
        columns,
        order,
        axis,
        query_rows,
        starts,
        np.empty(BLOCK_SIZE),
        np.empty(capacity),
        np.empty(capacity, np.int32),
        neighbours,
    )
    return neighbours


@kernel(boundscheck=False)
def _search_sorted_axis(
    columns: F64Matrix,
    order: I32Vector,
    axis: int,
    queries: F64Matrix,
    starts: I32Vector,
    block: F64Vector,
    distances: F64Vector,
    rows: I32Vector,
    neighbours: I32Matrix,
) -> None:
    """Collect candidates by squared distance. Whenever there are 2k, keep the nearest k and tighten the bound."""
    k, sorted_coordinates, count = neighbours.shape[1], columns[axis], len(order)
    for query in range(len(queries)):
        left = right = int(starts[query])
        candidate_count, bound, coordinate = 0, np.inf, queries[query, axis]
        while left > 0 or right < count:
            rightwards = left == 0 or (
                right < count and sorted_coordinates[right] - coordinate < coordinate - sorted_coordinates[left - 1]
            )
            if (sorted_coordinates[right if rightwards else left - 1] - coordinate) ** 2 > bound:
                break
            first, end = (right, min(right + BLOCK_SIZE, count)) if rightwards else (max(left - BLOCK_SIZE, 0), left)
            left, right = min(left, first), max(right, end)
            block[:] = 0
            for feature in range(len(columns)):
                values, value = columns[feature, first:end], queries[query, feature]
                for i in range(len(values)):
                    block[i] += (values[i] - value) * (values[i] - value)
            for i in range(end - first):
                distances[uint64(candidate_count)], rows[uint64(candidate_count)] = block[i], order[uint64(first + i)]
                candidate_count += block[i] <= bound
            if candidate_count >= 2 * k:
                candidate_count, bound = k, _quickselect(distances, rows, candidate_count, k)
        _quickselect(distances, rows, candidate_count, k)
        for i in range(k):
            neighbours[query, i] = rows[i]


@inline
def _quickselect(distances: F64Vector, rows: I32Vector, count: int, k: int) -> float:
    """Move the `k` nearest candidates to the front, the k-th last, and return its distance (Hoare 1961)."""
    low, high = 0, count - 1
    while low < high:
        _swap_candidates(distances, rows, (low + high) // 2, high)
        pivot_distance, pivot_row, split = distances[uint64(high)], rows[uint64(high)], low
        # An unconditional swap and a conditional increment avoid an unpredictable branch.
        for i in range(low, high):
            is_nearer = (distances[uint64(i)] < pivot_distance) | (
                (distances[uint64(i)] == pivot_distance) & (rows[uint64(i)] < pivot_row)
            )
            _swap_candidates(distances, rows, i, split)
            split += is_nearer
        _swap_candidates(distances, rows, split, high)
        low, high = split + 1 if split < k else low, split - 1 if split >= k - 1 else high
    return distances[k - 1]


@inline
def _swap_candidates(distances: F64Vector, rows: I32Vector, first: int, second: int) -> None:
    i, j = uint64(first), uint64(second)
    distances[i], distances[j], rows[i], rows[j] = distances[j], distances[i], rows[j], rows[i]
