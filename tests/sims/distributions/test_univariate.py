"""The distributions, against closed forms."""

import math
from statistics import NormalDist

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sims.distributions import Categorical, Drawn, Exponential, Normal, Uniform, bernoulli, binomial, poisson
from sims.figures.distributions.sampling import Bins, Sampler, derive_key

#: {name: (distribution, mean, variance, skewness)}
KNOWN_MOMENTS = {
    "bernoulli": (bernoulli(0.2), 0.2, 0.16, 1.5),
    "die": (Categorical([1] * 6), 3.5, 35 / 12, 0),
    "binomial": (binomial(100, 0.1), 10, 9, 0.8 / 3),
    "poisson": (poisson(49), 49, 49, 1 / 7),
    "rare": (poisson(0.1), 0.1, 0.1, 10**0.5),
    "uniform": (Uniform(-1, 5), 2, 3, 0),
    "exponential": (Exponential(4), 0.25, 1 / 16, 2),
    "normal": (Normal(1, 3), 1, 9, 0),
    # The triangular distribution on (0, 4) with its mode at 1.
    "triangle": (Drawn([3, 2, 1], span=4), 5 / 3, 13 / 18, 2**0.5 * 70 / (5 * 13**1.5)),
}
UNIFORM_GRID = ((np.arange(0, 2**23, 47) + 0.5) / 2**23).astype(np.float32)
UNIFORM_VARIATES = np.append(UNIFORM_GRID, np.float32(1 - 2**-24))


def ppf(distribution, u=UNIFORM_VARIATES):
    x = u.copy()
    distribution.invert(x)
    return x.astype(float)


@pytest.mark.parametrize("name", KNOWN_MOMENTS)
def test_moments_match_closed_forms(name):
    distribution, *moments = KNOWN_MOMENTS[name]
    assert [distribution.mean, distribution.deviation**2, distribution.skewness] == pytest.approx(moments, abs=1e-10)


@pytest.mark.parametrize("name", KNOWN_MOMENTS)
def test_draws_match_cdf_and_means_match_central_limit_theorem(name):
    distribution, mean, variance, skewness = KNOWN_MOMENTS[name]
    bins = Bins.from_range(
        mean - 4 * distribution.deviation, mean + 4 * distribution.deviation, isinstance(distribution, Categorical)
    )
    sampler = Sampler(distribution, bins, 25, 40_000, derive_key(1))
    sampler.sample_until(40_000)
    assert sampler.counts.sum() == 10**6
    # The Kolmogorov-Smirnov critical value at a significance level of 0.001.
    assert np.abs(np.cumsum(sampler.counts[:-1]) / 10**6 - distribution.cdf(bins.edges)).max() < 1.95e-3
    scores = (sampler.means.astype(float) - mean) / math.sqrt(variance / 25)
    assert scores.mean() == pytest.approx(0, abs=0.02)
    assert scores.var() == pytest.approx(1, abs=0.035)
    assert (scores**3).mean() == pytest.approx(skewness / 5, abs=0.09)


def test_approximate_ppf_matches_exact_ppf():
    np.testing.assert_allclose(
        ppf(Normal(0, 1)), [*map(NormalDist().inv_cdf, UNIFORM_VARIATES.tolist())], atol=2e-6, rtol=0
    )
    np.testing.assert_allclose(ppf(Exponential(1)), -np.log1p(-UNIFORM_VARIATES.astype(float)), rtol=5e-7)


WEIGHTS = st.lists(st.sampled_from([0, 0, 1e-9, 1, 3, 1000]), min_size=1, max_size=30).filter(any)


@given(WEIGHTS)
def test_ppf_inverts_cdf_for_any_weights(weights):
    u, continuous, discrete = (
        np.append(UNIFORM_VARIATES[::200], UNIFORM_VARIATES[-1]),
        Drawn(weights),
        Categorical(weights),
    )
    np.testing.assert_allclose(continuous.cdf(ppf(continuous, u)), u, atol=3e-6)
    outcomes = ppf(discrete, u)
    assert (discrete.cdf(outcomes - 1) <= u).all() and (u < discrete.cdf(outcomes)).all()
    assert discrete.density(outcomes).all()


def test_cdf_accepts_scalar():
    assert Normal(0, 1).cdf(0.5) == pytest.approx(NormalDist().cdf(0.5))
