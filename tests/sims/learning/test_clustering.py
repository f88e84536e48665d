"""k-means against scikit-learn and its fixed-point conditions."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reference_data import load_reference

from sims import chance
from sims.learning import kmeans

REFERENCE = load_reference("learning")


@pytest.mark.parametrize("case", REFERENCE["kmeans"]["cases"])
def test_kmeans_matches_scikit_learn(case):
    centers, labels = kmeans(REFERENCE["datasets"][case["dataset"]]["X"], case["initial_centres"])
    assert centers == pytest.approx(np.array(case["centres"]), abs=1e-9)
    assert labels.tolist() == case["labels"]


@settings(deadline=None)
@given(st.integers(9, 1200), st.integers(1, 9), st.integers(1, 9), st.sampled_from([0, 6]))
def test_kmeans_converges_to_fixed_point(count, axes, k, digits):
    rows = chance.normal(count, count, axes).round(digits)
    centers, labels = kmeans(rows, rows[:k])
    assert np.array_equal(labels, np.square(rows[:, None] - centers).sum(axis=2).argmin(axis=1))
    for label in set(labels):
        assert centers[label] == pytest.approx(rows[labels == label].mean(axis=0), abs=1e-12)


def test_empty_cluster_relocates_unless_points_coincide():
    centers, labels = kmeans([[0], [1], [10]], [[1], [99]])
    assert centers.tolist() == [[0.5], [10]] and labels.tolist() == [0, 0, 1]
    centers, labels = kmeans([[0.1]] * 3, [[0.1], [5]])
    assert centers[:, 0] == pytest.approx([0.1, 5]) and labels.tolist() == [0, 0, 0]


@pytest.mark.parametrize(
    ("rows", "centers", "cause"),
    [([], [[0]], "no points"), ([[0]], [[0], [1]], "only 1"), ([[0, 1]], [[0]], "columns"), ([[np.nan]], [[0]], "NaN")],
)
def test_kmeans_rejects_invalid_input(rows, centers, cause):
    with pytest.raises(ValueError, match=cause):
        kmeans(rows, centers)
