"""The estimators and their decision maps."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sims.figures.classifier import decision_maps, knn_grid
from sims.figures.classifier.decision_rule import DecisionRule
from sims.figures.classifier.estimators import ESTIMATORS, Hyperparameters
from sims.points import GENERATORS

AXIS = np.linspace(-1, 1, 40, dtype=np.float32)
NODES = np.stack(np.meshgrid(AXIS, AXIS), axis=-1).reshape(-1, 2).astype(float)
SEEDS = st.integers(0, 10_000)


def make_dataset(shape, count=150):
    x, y, labels = GENERATORS[shape](count, 0.6, 0)
    return np.column_stack([x, y]), labels.astype(np.int32)


@given(SEEDS, st.integers(1, 900), st.integers(1, 99), st.sampled_from([0, 0.01, 0.4, 3]), st.integers(2, 4))
def test_grid_matches_knn_at_every_node(seed, count, k, std, classes):
    rng = np.random.default_rng(seed)
    points, labels = rng.normal(rng.normal(size=2), std, (count, 2)), np.sort(rng.integers(0, classes, count))
    grid_probabilities = np.empty((classes, 40, 40), np.float32)
    knn_grid.predict_proba_grid(points, labels, k, AXIS, AXIS, grid_probabilities)
    squared_distances = np.square(NODES[:, None] - points).sum(axis=2)
    order = np.argsort(squared_distances, axis=1, kind="stable")
    expected = (labels[order[:, :k], None] == np.arange(classes)).mean(axis=1)
    # In float32, a near tie for the k-th neighbour may go either way. An exact tie goes to the lower label.
    last, after = np.take_along_axis(squared_distances, order[:, [min(k, count) - 1, min(k, count - 1)]], axis=1).T
    is_unambiguous = (after == last) | (after - last > 3e-6 * (last + 0.1))
    np.testing.assert_allclose(
        grid_probabilities.reshape(classes, -1).T[is_unambiguous], expected[is_unambiguous], atol=1e-6
    )
    np.testing.assert_allclose(grid_probabilities.sum(axis=0), 1, atol=1e-6)


@pytest.mark.parametrize("shape", ["moons", "four"])
@pytest.mark.parametrize(
    "params",
    [
        *map(Hyperparameters, ESTIMATORS),
        Hyperparameters("logistic", features="polynomial", degree=5),
        Hyperparameters("logistic", 1, "radial", 1, 4),
    ],
)
def test_proba_grid_matches_predict_proba(params, shape):
    estimator, (points, labels) = params.create_estimator(), make_dataset(shape)
    estimator.fit(points, labels)
    while estimator.is_training:
        estimator.partial_fit()
    grid_probabilities = estimator.predict_proba_grid(AXIS, AXIS).reshape(len(estimator.classes), -1)
    np.testing.assert_allclose(grid_probabilities, estimator.predict_proba(NODES)[estimator.classes], atol=1e-3)
    assert (estimator.predict_proba(points).argmax(axis=0) == labels).mean() > 0.8


def test_boundary_is_at_threshold():
    probability = np.tile(np.linspace(0, 1, 41, dtype=np.float32), (8, 1))
    _, (columns, _) = decision_maps.compute_regions(
        np.array([probability, 1 - probability]), DecisionRule(0, 0.71).class_weights[:2], np.arange(2)
    )
    np.testing.assert_allclose(columns[~np.isnan(columns)], 0.71 * 40, atol=0.15)


@pytest.mark.parametrize("k", [2, 5, 10, 20, 25])
def test_vote_at_threshold_is_positive_in_map_and_scores(k):
    for vote_count in range(1, k):
        rule, probabilities = DecisionRule(1, vote_count / k), np.array([[k - vote_count], [vote_count], [0], [0]]) / k
        levels, _ = decision_maps.compute_regions(
            probabilities[:, None].astype(np.float32), rule.class_weights, np.arange(4)
        )
        assert rule.predict(probabilities).item() == levels.item() // decision_maps.LEVELS_PER_CLASS == 1


@pytest.mark.parametrize(
    ("model", "change"), [("logistic", {"features": "polynomial"}), ("svm", {"width": 1}), ("network", {"units": 2})]
)
def test_title_distinguishes_hyperparameters(model, change):
    assert Hyperparameters(model).create_estimator().title != Hyperparameters(model, **change).create_estimator().title
