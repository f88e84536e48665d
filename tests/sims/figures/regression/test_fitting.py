"""The optimality of the fits by absolute error."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sims.figures.regression.fitting import ZERO_TOLERANCE, Objective, build_polynomial_features

SEEDS = st.integers(0, 10**6)


def make_points(seed):
    """Return a few points. For odd seeds they lie on a coarse grid, so that many are coincident or collinear."""
    random = np.random.default_rng(seed)
    points = random.uniform(-1, 1, (2, random.integers(5, 10)))
    return (points * 3).round() / 3 if seed % 2 else points


@given(SEEDS, st.integers(0, 3), st.sampled_from([0, 1e-6, 0.02, 1]))
def test_absolute_error_fit_matches_best_vertex(seed, degree, strength):
    x, y = make_points(seed)
    objective = Objective("absolute", "lasso" if strength else "none")
    (weights,) = objective.fit(build_polynomial_features(x, degree), y, np.array([strength or degree]))
    rows = np.vstack([build_polynomial_features(x, degree).T / len(y), strength * np.eye(degree + 1)[1:]])
    targets = np.append(y / len(y), np.zeros(degree))
    vertices = np.array([*itertools.combinations(range(len(rows)), degree + 1)])
    candidates = (np.linalg.pinv(rows[vertices]) @ targets[vertices][..., None])[..., 0]
    min_loss = np.abs(candidates @ rows.T - targets).sum(axis=1).min()
    assert np.abs(rows @ weights - targets).sum() == pytest.approx(
        min_loss, abs=1e-9 + ZERO_TOLERANCE * (weights == 0).sum()
    )


@given(SEEDS, st.integers(1, 15), st.sampled_from([1e-6, 1e-3, 10]))
def test_absolute_ridge_fit_is_local_minimum(seed, degree, strength):
    (x, y), objective = make_points(seed), Objective("absolute", "ridge")
    (weights,) = objective.fit(build_polynomial_features(x, degree), y, np.array([strength]))
    candidates = weights + np.vstack([0 * weights, np.random.default_rng(seed).normal(0, 1e-4, (300, degree + 1))])
    losses = objective.compute_errors(candidates, build_polynomial_features(x, degree), y) + strength * (
        candidates[:, 1:] ** 2
    ).sum(axis=1)
    assert losses[0] <= losses.min() + 1e-9
