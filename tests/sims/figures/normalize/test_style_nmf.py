"""Counting spelling rules, and factorising the counts into styles."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from sims.figures.normalize.style_nmf import MAX_RULES, count_rules, factorise
from sims.normalize.rules import Rule


def test_count_rules_keeps_most_common():
    common_rule, rare_rule = Rule("ng", "n"), Rule("th", "d")
    rule_counts = count_rules(
        [("a", rare_rule), ("b", common_rule), ("b", common_rule), ("b", rare_rule), ("a", common_rule)]
    )
    assert (rule_counts.authors, rule_counts.rules, rule_counts.counts.tolist()) == (
        ["b", "a"],
        [common_rule, rare_rule],
        [[2, 1], [1, 1]],
    )
    assert count_rules((str(n), Rule(str(n), "")) for n in range(99)).counts.shape == (MAX_RULES, MAX_RULES)


@pytest.mark.parametrize("seed", range(5))
def test_planted_styles_are_recovered(seed):
    rng = np.random.default_rng(seed)
    styles = np.kron(np.eye(4), np.ones(5)) * rng.uniform(0.3, 1, 20)
    styles /= np.linalg.norm(styles, axis=1, keepdims=True)
    author_weights = np.vstack([np.eye(4)] * 4 + [rng.uniform(0, 0.7, (8, 4))])
    factors = factorise(rng.poisson(200 * author_weights @ styles) / 200, 4, seed)[-1]
    similarity = styles @ factors.styles.T
    assert similarity.max(axis=1).min() > 0.99
    np.testing.assert_allclose(factors.author_weights[:, similarity.argmax(axis=1)], author_weights, atol=0.15)


@given(arrays(float, array_shapes(min_dims=2, max_dims=2, max_side=7), elements=st.integers(0, 9)), st.integers(1, 4))
def test_error_never_increases(matrix, count):
    matrix[0, 0] += 1
    iterations = factorise(matrix, count)
    assert all(later.error <= earlier.error + 1e-9 for earlier, later in pairwise(iterations))
    for author_weights, styles, error in iterations:
        assert author_weights.min() >= 0 and styles.min() >= 0
        assert error == pytest.approx(((matrix - author_weights @ styles) ** 2).sum() / (matrix**2).sum(), abs=1e-9)
