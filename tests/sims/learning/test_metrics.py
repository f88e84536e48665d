"""Classification metrics against known answers."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sims.learning import metrics

SEEDS = st.integers(0, 10_000)


def test_rates_follow_from_confusion_matrix():
    counts = metrics.confusion_matrix(np.array([0, 0, 0, 0, 1, 1, 2]), np.array([0, 0, 1, 2, 0, 1, 1]), 4)
    assert counts[:3, :3].tolist() == [[2, 1, 1], [1, 1, 0], [0, 1, 0]]
    assert metrics.compute_class_metrics(counts, 0) == pytest.approx((2 / 3, 1 / 2, 4 / 7, 1 / 3))
    assert metrics.compute_class_metrics(counts, 3) == (None, None, None, 0)


@given(SEEDS)
def test_roc_auc_equals_pairwise_ranking_probability(seed):
    scores, positive = np.random.default_rng(seed).integers(0, 6, 30), np.arange(30) < 11
    expected = (1 + np.sign(scores[positive, None] - scores[~positive])).mean() / 2
    assert metrics.auc(*metrics.roc_curve(positive, scores)) == pytest.approx(expected)
