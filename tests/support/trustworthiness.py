"""Trustworthiness (Venna and Kaski 2001). A test checks it against scikit-learn's recorded values."""

import numpy as np


def sort_by_distance(points):
    """Return, for each point, the other points from the nearest to the furthest."""
    points = np.asarray(points, np.float64)
    distances = np.linalg.norm(points[:, None] - points, axis=-1)
    np.fill_diagonal(distances, np.inf)
    return distances.argsort(axis=1)


def compute_trustworthiness(points, positions, k=10):
    ranks, n = sort_by_distance(points).argsort(axis=1) + 1, len(points)
    excess = np.take_along_axis(ranks, sort_by_distance(positions)[:, :k], axis=1) - k
    return 1 - 2 * excess[excess > 0].sum() / (n * k * (2 * n - 3 * k - 1))
