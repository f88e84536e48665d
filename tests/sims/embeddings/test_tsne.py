"""t-SNE against finite differences and scikit-learn."""

import numpy as np
import pytest
from pytest import approx
from reference_data import load_reference
from trustworthiness import compute_trustworthiness

from sims.embeddings import TSNE, fit_tsne


@pytest.fixture(scope="module", params=["words", "swiss_roll"])
def case(request):
    return load_reference("embeddings")[request.param]


def compute_divergence(affinities, positions):
    weights = 1 / (1 + ((positions[:, :, None] - positions[:, None]) ** 2).sum(axis=0))
    np.fill_diagonal(weights, 0)
    p, q = affinities[affinities > 0].astype(np.float64), (weights / weights.sum())[affinities > 0]
    return (p * np.log(p / q)).sum()


def test_gradient_matches_central_differences():
    tsne = TSNE(23, seed=1, scale=2.0)
    tsne.set_points(np.random.default_rng(0).normal(size=(23, 5)), 6)
    positions, expected = tsne.positions.astype(np.float64), np.empty((2, 23))
    for index in np.ndindex(2, 23):
        delta = np.zeros((2, 23))
        delta[index] = 1e-5
        above, below = (compute_divergence(tsne.affinities, positions + sign * delta) for sign in (1, -1))
        expected[index] = (above - below) / 2e-5
    assert tsne.compute_gradient() == approx(expected, abs=1e-5 * np.abs(expected).max())
    assert tsne.compute_divergence() == approx(compute_divergence(tsne.affinities, positions), rel=1e-5)


def test_measures_of_scikit_learn_map_match_its_own(case):
    assert compute_trustworthiness(case["points"], case["positions"]) == approx(case["trustworthiness"], abs=1e-5)
    tsne = TSNE(len(case["points"]))
    tsne.set_points(case["points"], case["perplexity"])
    tsne.positions[:] = np.transpose(case["positions"])
    assert tsne.compute_divergence() == approx(case["divergence"], abs=1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_map_is_as_trustworthy_as_scikit_learn(case, seed):
    positions = fit_tsne(case["points"], case["perplexity"], seed)
    assert compute_trustworthiness(case["points"], positions) > case["trustworthiness"] - 0.01


@pytest.mark.parametrize("scale", [1e-60, 1e60])
def test_affinities_are_invariant_to_scale_and_earlier_points(scale):
    points, other_points = np.random.default_rng(0).normal(size=(2, 30, 4))
    fresh, reused = TSNE(30), TSNE(30)
    fresh.set_points(points, 8)
    reused.set_points(other_points**5, 2)
    reused.set_points(scale * points, 8)
    assert reused.affinities == approx(fresh.affinities, abs=1e-5)
    assert fresh.affinities.sum() == approx(1, abs=1e-5)


@pytest.mark.parametrize("points", [np.ones((9, 2)), np.repeat(np.eye(3), 6, axis=0), np.eye(3)])
def test_tied_distances_give_finite_map(points):
    assert np.isfinite(fit_tsne(points, 2)).all()


@pytest.mark.parametrize(
    ("points", "perplexity", "message"),
    [
        (np.eye(2), 1, "from 3 to 2,000 points"),
        (np.zeros((2001, 1)), 5, "from 3 to 2,000 points"),
        (np.eye(5), 5, "perplexity must be from 1 to 4"),
        (np.eye(5), np.nan, "perplexity"),
        (np.full((5, 2), np.nan), 2, "points"),
    ],
)
def test_invalid_input_raises(points, perplexity, message):
    with pytest.raises(ValueError, match=message):
        fit_tsne(points, perplexity)
