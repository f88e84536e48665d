"""Synthetic matches between two calibrated cameras, with their true geometry."""

from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

INTRINSICS = np.array([[600.0, 0, 320], [0, 630, 240], [0, 0, 1]])


class TwoViews(NamedTuple):
    first: np.ndarray
    second: np.ndarray
    exact: tuple[np.ndarray, np.ndarray]
    points: np.ndarray
    rotation: np.ndarray
    translation: np.ndarray


def project(points):
    return (points @ INTRINSICS.T)[:, :2] / points[:, 2:]


def generate_views(seed, count, noise=0.0, wrong_fraction=0.0, plane_fraction=0.0, baseline=1.5):
    """The wrong matches are the first rows, and the coplanar points the last."""
    rng = np.random.default_rng(seed)
    points = rng.uniform([-2, -1.5, 4], [2, 1.5, 9], (count, 3))
    coplanar = slice(count - round(plane_fraction * count), count)
    points[coplanar, 2] = 6 + 0.4 * points[coplanar, 0]
    rotation = Rotation.from_rotvec(rng.normal(0, 0.12, 3)).as_matrix()
    translation = rng.normal(size=3)
    translation *= baseline / np.linalg.norm(translation)
    exact = project(points), project(points @ rotation.T + translation)
    first, second = exact + rng.normal(0, noise, (2, count, 2))
    wrong_count = round(wrong_fraction * count)
    second[:wrong_count] = rng.uniform(0, [640, 480], (wrong_count, 2))
    return TwoViews(first, second, exact, points, rotation, translation)


def measure_epipolar_error(matrix, first, second):
    """Return the mean distance of the points from their epipolar lines, in both images."""
    first, second = (np.column_stack([points, np.ones(len(points))]) for points in (first, second))
    residuals = np.abs(np.sum(second @ matrix * first, axis=1))
    return np.mean([residuals / np.hypot(*lines[:, :2].T) for lines in (first @ matrix.T, second @ matrix)])
