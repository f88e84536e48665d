"""The charts of the ratio test, RANSAC's trials and the conditioning of the direct linear transform."""

import numpy as np

from sims import Frame
from sims.arrays import F64Matrix, F64Vector
from sims.vision.points import normalize_points

from ..search import Search

BIN_COUNT = 20


def build_ratio_layers(search: Search | None, shows_inliers: bool) -> Frame:
    """Return a histogram of all the matches' ratios, of those that pass the test, and of the inliers."""
    groups = [np.zeros(0)] * 3
    if search:
        accepted = search.ratios[search.accepted]
        groups = [search.ratios, accepted, accepted[search.inliers & shows_inliers]]
    counts = [np.bincount((group * (BIN_COUNT - 1e-9)).astype(np.int32), minlength=BIN_COUNT) for group in groups]
    layer = dict(zip(("all", "accepted", "inliers"), counts, strict=True))
    return {"ratios": layer | {"ratio": (np.arange(BIN_COUNT) + 0.5) / BIN_COUNT}}


def build_trial_columns(search: Search | None) -> dict[str, F64Vector]:
    """Return each trial's inlier count, and that of the best trial up to it."""
    trials, best_counts = search.trials if search else [], [0]
    for trial in trials:
        best_counts.append(trial.inlier_count if trial.is_best else best_counts[-1])
    counts = np.array([trial.inlier_count for trial in trials], float)
    return {"trial": np.arange(1.0, len(trials) + 1), "inliers": counts, "best": np.array(best_counts[1:], float)}


def compute_singular_values(source: F64Matrix, target: F64Matrix) -> F64Vector:
    """Return the 8 largest singular values of the DLT's matrix A, relative to the first."""
    matrix = np.zeros((2, len(source), 9))
    for axis in range(2):
        matrix[axis, :, 3 * axis : 3 * axis + 2], matrix[axis, :, 3 * axis + 2] = source, 1
        matrix[axis, :, 6:8], matrix[axis, :, 8] = -target[:, axis, None] * source, -target[:, axis]
    values = np.linalg.svd(matrix.reshape(-1, 9), compute_uv=False)[:8]
    return np.maximum(values / values[0], 1e-9)


def build_conditioning_layers(source: F64Matrix, target: F64Matrix) -> Frame:
    if len(source) < 4:
        return {"singular_values": {"rank": [], "raw": [], "normalised": []}}
    raw = compute_singular_values(source, target)
    normalized = compute_singular_values(normalize_points(source)[0], normalize_points(target)[0])
    return {"singular_values": {"rank": np.arange(1.0, 9.0), "raw": raw, "normalised": normalized}}
