"""Documented functions handle large inputs, or reject them at a stated limit before computing anything."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from sims import learning
from sims.distributions import poisson
from sims.learning import logistic_regression, newton_cg
from sims.learning.softmax import softmax
from sims.orbits import integrate


def create_correlated_rows(row_count, column_count, seed=0):
    generator = np.random.default_rng(seed)
    mixing = generator.normal(size=(20, column_count))
    return generator.normal(size=(row_count, 20)) @ mixing + 0.1 * generator.normal(size=(row_count, column_count))


@pytest.mark.parametrize("scale", [1, 255])
def test_logistic_solves_500_rows_of_784_columns_in_10_classes(scale):
    X, y = scale * create_correlated_rows(500, 784), np.arange(500) % 10
    coef, intercept = learning.logistic(X, y, 1)
    errors = np.eye(10)[y] - softmax(X @ coef.T + intercept)
    assert_allclose(errors.sum(axis=0), 0, atol=1e-5)
    assert_allclose(errors.T @ X, coef, atol=1e-4 * np.abs(coef).max())


@given(st.integers(0, 99), st.integers(2, 5), st.sampled_from([3, 60]), st.sampled_from([0.01, 1, 100]))
def test_conjugate_gradients_match_dense_solver(seed, class_count, column_count, C):
    X, y = create_correlated_rows(40, column_count, seed), np.arange(40) % class_count
    expected = learning.logistic(X, y, C)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(logistic_regression, "MAX_DENSE_WEIGHTS", 0)
        for actual_part, expected_part in zip(learning.logistic(X, y, C), expected, strict=True):
            assert_allclose(actual_part, expected_part, atol=1e-6)


def test_logistic_raises_without_convergence(monkeypatch):
    monkeypatch.setattr(newton_cg, "MAX_TOTAL_ITERATIONS", 3)
    with pytest.raises(ValueError, match="did not converge in 3 iterations"):
        learning.logistic(create_correlated_rows(200, 200), np.arange(200) % 5)


@pytest.mark.parametrize("alpha", [0, 2])
def test_large_ridge_has_minimum_norm(alpha):
    X, y = create_correlated_rows(520, 600), np.sin(np.arange(520))
    augmented = np.vstack([X - X.mean(axis=0), math.sqrt(alpha) * np.eye(600)])
    expected = np.linalg.lstsq(augmented, np.append(y - y.mean(), np.zeros(600)))[0]
    assert_allclose(learning.ridge(X, y, alpha)[0], expected, atol=1e-8)


@pytest.mark.parametrize("rate", [1e-9, 200, 1e6, 1e9, 2e9])
def test_poisson_table_has_exact_moments(rate):
    distribution = poisson(rate)
    assert (distribution.mean, distribution.deviation, distribution.skewness) == pytest.approx(
        (rate, rate**0.5, rate**-0.5), rel=1e-15
    )
    assert distribution.masses @ distribution.outcomes == pytest.approx(rate, rel=1e-11)
    assert distribution.masses @ (distribution.outcomes - rate) ** 2 == pytest.approx(rate, rel=1e-9)


def test_large_poisson_matches_stirling_and_ramanujan():
    distribution, peak = poisson(1e9), 1 / math.sqrt(math.tau * 1e9)
    assert distribution.density(1e9) == pytest.approx(peak, rel=1e-9)
    assert distribution.cdf(1e9) == pytest.approx(0.5 + 2 / 3 * peak, abs=1e-10)
    draws = np.array([0.5, 0.841345], np.float32)
    distribution.invert(draws)
    assert_allclose(draws, [1e9, 1e9 + 1e9**0.5], rtol=0, atol=64)


def test_oversized_inputs_are_rejected():
    square, positions = np.zeros((3500, 3500)), np.arange(150_000).reshape(-1, 3)
    for call, message in [
        (lambda: integrate(np.ones(50_000), positions, 0 * positions, 1), "50,000 bodies are too many.*10,000 bodies"),
        (lambda: poisson(1e18), r"rate must be at most 2e\+09"),
        (lambda: learning.logistic(positions, np.arange(50_000)), "classes must be at most 100,000,000"),
        (lambda: learning.ridge(square, square[0]), "must be at most 40,000,000,000"),
        (lambda: learning.lasso(square, square[0]), "must be at most 40,000,000,000"),
        (lambda: learning.knn(square, square[0], square, 1), "queries must be at most 30,000,000,000"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
