"""A map that is updated after a move equals one that is evaluated in full."""

import numpy as np
import pytest

from sims.figures.classifier import knn_update
from sims.figures.classifier.decision_maps import GRID_SIZE, get_grid_axes
from sims.figures.classifier.estimators import Hyperparameters
from sims.pointer import View

AXES = get_grid_axes(View(-1.2, 1.2, -1.5, 1.5))


def compute_map(estimator, samples, labels, axes=AXES):
    estimator.fit(samples, labels)
    return estimator.predict_proba_grid(*axes)


@pytest.mark.parametrize(("count", "k"), [(300, 9), (300, 1), (40, 15), (5, 9)])
@pytest.mark.parametrize("decimals", [1, 8], ids=["ties", "distinct"])
def test_updated_map_equals_full_map(count, k, decimals):
    rng, params = np.random.default_rng(k), Hyperparameters("knn", k=k)
    samples, labels = rng.uniform(-1, 1, (count, 2)).round(decimals), np.arange(count, dtype=np.int32) % 3
    estimator = params.create_estimator()
    for distance in [0.01, 0.1, 0.5] * 5:
        index = rng.integers(count)
        samples[index] = (samples[index] + distance * rng.normal(size=2)).round(decimals)
        expected = compute_map(params.create_estimator(), samples, labels)
        np.testing.assert_array_equal(compute_map(estimator, samples, labels), expected)


@pytest.mark.parametrize("other_change", ["label", "point", "region", None])
def test_only_single_move_evaluates_part_of_map(other_change, monkeypatch):
    samples, labels = np.random.default_rng(0).uniform(-1, 1, (300, 2)), np.arange(300, dtype=np.int32) % 2
    estimator, axes = Hyperparameters("knn", k=9).create_estimator(), AXES
    samples[0] = 0
    compute_map(estimator, samples, labels)
    samples[0] = 0.02
    if other_change == "label":
        labels[1] = 0
    elif other_change == "point":
        samples[1] += 0.02
    elif other_change == "region":
        axes = get_grid_axes(View(-1, 1, -1, 1))
    node_counts = []
    monkeypatch.setattr(knn_update, "predict_proba_grid", lambda *arguments: node_counts.append(arguments[-1][0].size))
    compute_map(estimator, samples, labels, axes)
    (node_count,) = node_counts
    assert node_count == GRID_SIZE**2 if other_change else node_count < GRID_SIZE**2 / 5
