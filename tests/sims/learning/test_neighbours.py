"""k-nearest neighbours against scikit-learn and a full sort."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference_data import load_reference

from sims.learning import knn
from sims.learning.neighbours import find_neighbours

REFERENCE = load_reference("learning")
SEEDS = st.integers(0, 10_000)


@pytest.mark.parametrize("case", REFERENCE["knn"]["cases"])
def test_knn_matches_scikit_learn(case):
    data = REFERENCE["datasets"][case["dataset"]]
    np.testing.assert_allclose(knn(data["X"], data["y"], data["queries"], case["k"]), case["probabilities"], atol=1e-6)


@given(SEEDS, st.integers(1, 300), st.integers(1, 5), st.integers(1, 90), st.sampled_from([2.0**-600, 1, 2.0**600]))
def test_nearest_matches_full_sort_with_ties(seed, count, columns, k, scale):
    points, queries = np.split(np.random.default_rng(seed).integers(-4, 5, (count + 9, columns)).astype(float), [count])
    order = np.argsort(np.square(queries[:, None] - points).sum(axis=2), axis=1, kind="stable")[:, :k]
    indices = find_neighbours(scale * points, scale * queries, k)
    assert np.array_equal(np.sort(indices), np.sort(order)) and np.array_equal(indices[:, -1], order[:, -1])


def test_knn_accepts_text_labels_and_k_above_sample_count():
    assert knn([[0], [1], [5]], ["b", "b", "a"], [[9]], 31).tolist() == [[1 / 3, 2 / 3]]
    for k in (0, 1.5):
        with pytest.raises(ValueError, match="k must be"):
            knn([[0]], [0], [[0]], k)
