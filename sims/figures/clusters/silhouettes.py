"""The silhouette coefficient (Rousseeuw 1987)."""

import math

import numpy as np

from sims.arrays import F32Vector, F64Matrix, F64Vector, I32Vector
from sims.kernels import kernel


def silhouette_samples(points: F64Matrix, labels: I32Vector) -> F64Vector:
    """Return (b - a) / max(a, b) for each 2-D point. It is 0 in a singleton cluster, or with only one cluster."""
    cluster_ends, order = np.bincount(labels).cumsum(dtype=np.int32), np.empty(len(labels), np.int32)
    x, y = np.empty(len(labels), np.float32), np.empty(len(labels), np.float32)
    sort_by_cluster(np.ascontiguousarray(points), labels, cluster_ends.copy(), order, x, y)
    scores = np.empty(len(labels))
    score_sorted_samples(x, y, cluster_ends, order, scores)
    return scores


@kernel(boundscheck=False)
def sort_by_cluster(
    points: F64Matrix, labels: I32Vector, cursors: I32Vector, order: I32Vector, x: F32Vector, y: F32Vector
) -> None:
    """A stable counting sort into `x` and `y`. `cursors` begins as the end of each cluster."""
    for i in range(len(labels) - 1, -1, -1):
        cursors[labels[i]] -= 1
        index = cursors[labels[i]]
        order[index], x[index], y[index] = i, points[0, i], points[1, i]


@kernel(reorder=True, boundscheck=False)
def score_sorted_samples(
    x: F32Vector, y: F32Vector, cluster_ends: I32Vector, order: I32Vector, scores: F64Vector
) -> None:
    """The points are sorted by cluster. `a` is the mean intra-cluster distance, and `b` the nearest-cluster one."""
    for i in range(len(x)):
        a, b, start = -1.0, math.inf, 0
        for end in cluster_ends:
            xs, ys, total = x[start:end], y[start:end], np.float32(0)
            for j in range(len(xs)):
                total += np.sqrt((xs[j] - x[i]) * (xs[j] - x[i]) + (ys[j] - y[i]) * (ys[j] - y[i]))
            if start <= i < end:
                a = float(total) / (len(xs) - 1) if len(xs) > 1 else -1.0
            elif len(xs):
                b = min(b, float(total) / len(xs))
            start = int(end)
        scores[order[i]] = (b - a) / max(a, b) if a >= 0 and b < math.inf and max(a, b) > 0 else 0.0
