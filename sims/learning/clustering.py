"""k-means, by the algorithm of Lloyd (1982), with the initialisation of Arthur and Vassilvitskii (2007).

The kernels take `points` with a row for each axis, and `centers` with a row for each cluster. Distances are squared.
"""

import math
from typing import Any

import numpy as np

from sims.arrays import F64Matrix, F64Vector, I32Vector
from sims.kernels import inline, kernel

from .validation import check_matrix

#: Points are processed this many at a time, so that their distances stay in the cache.
BLOCK_SIZE = 512
#: Rounding could make two labellings of equal inertia alternate indefinitely.
MAX_ITERATIONS = 10_000


def kmeans(X: Any, centres: Any) -> tuple[F64Matrix, I32Vector]:
    """Iterate from `centres` until the labels stop changing. Return the centres and the labels.

    A tie goes to the first centre. An empty cluster takes the point that is furthest from its own centre.
    """
    points, centres = np.ascontiguousarray(check_matrix(X).T), check_matrix(centres, "centres").copy()
    if centres.shape[1] != len(points):
        raise ValueError(f"the centres have {centres.shape[1]} columns, but X has {len(points)}")
    if len(centres) > points.shape[1]:
        raise ValueError(f"there are {len(centres)} centres, but only {points.shape[1]} points")
    labels = np.empty(points.shape[1], np.int32)
    run_lloyd(points, centres, labels, True, *allocate_workspace(*centres.shape))
    return centres, labels


def allocate_workspace(k: int, dimension_count: int) -> tuple[F64Matrix, F64Matrix]:
    """Return the `scratch` and the `sums` that the kernels need."""
    return np.empty((3, BLOCK_SIZE)), np.empty((k, dimension_count + 1))


@kernel(boundscheck=False)
def run_lloyd(
    points: F64Matrix, centers: F64Matrix, labels: I32Vector, relocate_empty: bool, scratch: F64Matrix, sums: F64Matrix
) -> int:
    """Alternate assignment and update until no label changes. Return the number of iterations."""
    labels[:] = -1
    iteration_count = 0
    while assign_labels(points, centers, labels, scratch) and iteration_count < MAX_ITERATIONS:
        update_centers(points, centers, labels, relocate_empty, sums)
        iteration_count += 1
    return iteration_count


@kernel(boundscheck=False)
def assign_labels(points: F64Matrix, centers: F64Matrix, labels: I32Vector, scratch: F64Matrix) -> int:
    """Label each point with its nearest center. Return the number of labels that changed."""
    change_count = np.int32(0)
    # Each point's minimum distance, and that center's index as a float, which has the same SIMD width.
    minima, nearest = scratch[0], scratch[1]
    for start in range(0, len(labels), BLOCK_SIZE):
        block = labels[start : start + BLOCK_SIZE]
        count = len(block)
        if len(points) == 2:
            _find_nearest_2d(
                points[0, start : start + count], points[1, start : start + count], centers, minima, nearest
            )
        else:
            _find_nearest_nd(points, start, centers, minima, nearest, scratch[2, :count])
        for i in range(count):
            label = np.int32(nearest[i])
            change_count = np.int32(change_count + (label != block[i]))
            block[i] = label
    return int(change_count)


@inline
def _update_nearest(
    x: float, y: float, center: tuple[float, float, float], best: tuple[float, float]
) -> tuple[float, float]:
    """`center` is (x, y, index), and `best` is (distance, index)."""
    distance = (x - center[0]) * (x - center[0]) + (y - center[1]) * (y - center[1])
    return distance if distance < best[0] else best[0], center[2] if distance < best[0] else best[1]


@inline
def _load_center(centers: F64Matrix, cluster: int) -> tuple[float, float, float]:
    cluster = min(cluster, len(centers) - 1)
    return centers[cluster, 0], centers[cluster, 1], float(cluster)


@inline
def _find_nearest_2d(x: F64Vector, y: F64Vector, centers: F64Matrix, minima: F64Vector, nearest: F64Vector) -> None:
    """Each pass over the points tests several centers, which saves loads and stores."""
    a, b, c = _load_center(centers, 0), _load_center(centers, 1), _load_center(centers, 2)
    for i in range(len(x)):
        best = (x[i] - a[0]) * (x[i] - a[0]) + (y[i] - a[1]) * (y[i] - a[1]), 0.0
        minima[i], nearest[i] = _update_nearest(x[i], y[i], c, _update_nearest(x[i], y[i], b, best))
    for cluster in range(3, len(centers), 2):
        a, b = _load_center(centers, cluster), _load_center(centers, cluster + 1)
        for i in range(len(x)):
            minima[i], nearest[i] = _update_nearest(
                x[i], y[i], b, _update_nearest(x[i], y[i], a, (minima[i], nearest[i]))
            )


@inline
def _find_nearest_nd(
    points: F64Matrix, start: int, centers: F64Matrix, minima: F64Vector, nearest: F64Vector, distances: F64Vector
) -> None:
    minima[:], nearest[:] = math.inf, 0.0
    for cluster in range(len(centers)):
        distances[:] = 0.0
        block, center = points[:, start:], centers[cluster]
        # Four axes in each pass save three quarters of the loads and stores of `distances`.
        for group in range(len(points) >> 2):
            axis = 4 * group
            a, b, c, d = center[axis], center[axis + 1], center[axis + 2], center[axis + 3]
            for i in range(len(distances)):
                p, q, r, s = block[axis, i] - a, block[axis + 1, i] - b, block[axis + 2, i] - c, block[axis + 3, i] - d
                distances[i] = distances[i] + p * p + q * q + r * r + s * s
        for axis in range(len(points) & ~3, len(points)):
            row, coordinate = points[axis, start : start + len(distances)], center[axis]
            for i in range(len(distances)):
                distances[i] += (row[i] - coordinate) * (row[i] - coordinate)
        for i in range(len(distances)):
            distance, best, best_index = distances[i], minima[i], nearest[i]
            minima[i], nearest[i] = (
                distance if distance < best else best,
                float(cluster) if distance < best else best_index,
            )


@kernel(boundscheck=False)
def update_centers(
    points: F64Matrix, centers: F64Matrix, labels: I32Vector, relocate_empty: bool, sums: F64Matrix
) -> None:
    """Move each center to the mean of its points. That of an empty cluster moves only with `relocate_empty`."""
    dimension_count = len(points)
    sums[:] = 0.0
    if dimension_count == 2:
        x, y = points[0], points[1]
        for i in range(len(labels)):
            # An unsigned index avoids the check for a negative one.
            label = np.uint32(labels[i])
            sums[label, 0] += x[i]
            sums[label, 1] += y[i]
            sums[label, 2] += 1.0
    else:
        for i in range(len(labels)):
            _accumulate_point(points, i, sums[np.uint32(labels[i])], 1.0)
    for cluster in range(len(centers)):
        if relocate_empty and sums[cluster, dimension_count] == 0:
            _relocate_empty_cluster(points, centers, labels, cluster, sums)
    for cluster in range(len(centers)):
        if sums[cluster, dimension_count] > 0:
            for axis in range(dimension_count):
                centers[cluster, axis] = sums[cluster, axis] / sums[cluster, dimension_count]


@inline
def _accumulate_point(points: F64Matrix, i: int, total: F64Vector, sign: float) -> None:
    for axis in range(len(points)):
        total[axis] += sign * points[axis, i]
    total[len(points)] += sign


@inline
def _relocate_empty_cluster(
    points: F64Matrix, centers: F64Matrix, labels: I32Vector, empty_cluster: int, sums: F64Matrix
) -> None:
    """Reassign the point furthest from its center, unless it is alone there or the distance is rounding error."""
    furthest, max_distance = -1, 0.0
    for i in range(len(labels)):
        distance, squared_norm = _squared_distance(points, i, centers[labels[i]]), 0.0
        for axis in range(len(points)):
            squared_norm += points[axis, i] * points[axis, i]
        if distance > max(max_distance, 1e-26 * squared_norm) and sums[labels[i], len(points)] > 1:
            furthest, max_distance = i, distance
    if furthest >= 0:
        _accumulate_point(points, furthest, sums[labels[furthest]], -1.0)
        _accumulate_point(points, furthest, sums[empty_cluster], 1.0)
        labels[furthest] = empty_cluster


@inline
def _squared_distance(points: F64Matrix, i: int, center: F64Vector) -> float:
    distance = 0.0
    for axis in range(len(points)):
        distance += (points[axis, i] - center[axis]) * (points[axis, i] - center[axis])
    return distance


@kernel(boundscheck=False)
def compute_inertia(points: F64Matrix, centers: F64Matrix, labels: I32Vector) -> float:
    """Return the sum of the squared distances from each point to its center."""
    total = 0.0
    for i in range(len(labels)):
        total += _squared_distance(points, i, centers[labels[i]])
    return total


@kernel(reorder=True, boundscheck=False)
def initialise_centers(
    points: F64Matrix, draws: F64Vector, use_kmeans_plusplus: bool, centers: F64Matrix, distances: F64Vector
) -> int:
    """Initialise `centers` at distinct 2-D points, with one of the uniform `draws` each. Return how many were set.

    In k-means++, a point's probability is proportional to its squared distance from the nearest center so far.
    """
    x, y = points[0], points[1]
    distances[:], total = math.inf, float(len(distances))
    for cluster in range(len(centers)):
        if not total > 0:
            return cluster
        chosen, remainder = 0, draws[cluster] * total
        for i in range(len(distances)):
            if distances[i] > 0:
                chosen, remainder = i, remainder - (distances[i] if use_kmeans_plusplus and cluster else 1.0)
                if remainder < 0:
                    break
        center_x, center_y, total = x[chosen], y[chosen], 0.0
        centers[cluster, 0], centers[cluster, 1] = center_x, center_y
        for i in range(len(distances)):
            distance = (x[i] - center_x) * (x[i] - center_x) + (y[i] - center_y) * (y[i] - center_y)
            distances[i] = distance = distance if distance < distances[i] else distances[i]
            total += distance if use_kmeans_plusplus else 1.0 if distance > 0 else 0.0
    return len(centers)
