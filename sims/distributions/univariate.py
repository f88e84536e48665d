"""Univariate distributions. Each has a density or mass function, a CDF, its inverse, and moments."""

import math

import numpy as np
from numpy.typing import ArrayLike

from sims.arrays import F32Vector, F64Vector

from . import inverse_transform

#: Draws are computed as int32, so every outcome must be below 2^31.
MAX_POISSON_RATE = 2e9


class Distribution:
    """A distribution on the real line. `deviation` is its standard deviation."""

    mean: float
    deviation: float
    skewness: float = 0.0
    #: The points at which the density or its derivative is discontinuous.
    breakpoints: ArrayLike = ()

    def density(self, x: F64Vector) -> F64Vector:
        """Return the PDF at each x or, for a discrete distribution, the PMF."""
        raise NotImplementedError

    def cdf(self, x: F64Vector) -> F64Vector:
        """Return P(X <= x)."""
        raise NotImplementedError

    def invert(self, u: F32Vector) -> None:
        """Replace each u in (0, 1) with its quantile, in place."""
        raise NotImplementedError

    def _set_moments(self, x: F64Vector, masses: F64Vector, kernel_variance: float = 0.0) -> None:
        """Set the moments of `masses` at `x`, convolved with a symmetric kernel of variance `kernel_variance`."""
        self.mean = float((masses * x).sum())
        self.deviation = math.sqrt((masses * (x - self.mean) ** 2).sum() + kernel_variance)
        cubed = self.deviation**3
        self.skewness = float((masses * (x - self.mean) ** 3).sum()) / cubed if cubed else 0.0


def normalise_weights(weights: ArrayLike) -> F64Vector:
    """Return `weights` scaled to sum to 1."""
    values = np.array(weights, np.float64)
    if values.ndim != 1 or not (np.isfinite(values).all() and (values >= 0).all() and values.any()):
        raise ValueError(f"weights must be finite numbers, none below 0 and at least one above; got {values}")
    values /= values.max()
    return values / values.sum()


def accumulate_probabilities(masses: F64Vector) -> F64Vector:
    """Return cumulative probabilities from exactly 0 to exactly 1."""
    total = np.cumsum(np.append(0.0, masses))
    return total / total[-1]


def require_positive(value: float, name: str) -> float:
    """Return `value`, or raise a ValueError that names it if it is not positive and finite."""
    if not 0 < value < math.inf:
        raise ValueError(f"{name} must be above 0; got {value}")
    return value


class Categorical(Distribution):
    """Consecutive integers from `first`, with probabilities proportional to `weights`."""

    def __init__(self, weights: ArrayLike, first: int = 1) -> None:
        self.masses, self.first = normalise_weights(weights), first
        self.outcomes = first + np.arange(len(self.masses), dtype=np.float64)
        self.cumulative = accumulate_probabilities(self.masses)
        self.guide_table = inverse_transform.build_guide_table(self.cumulative)
        self.thresholds = np.append(self.cumulative[1:], np.ones(inverse_transform.MAX_SMALL_SUPPORT)).astype(
            np.float32
        )
        self._set_moments(self.outcomes, self.masses)

    def density(self, x: F64Vector) -> F64Vector:
        return np.where(x == np.floor(x), np.interp(x, self.outcomes, self.masses, 0, 0), 0.0)

    def cdf(self, x: F64Vector) -> F64Vector:
        return self.cumulative[np.searchsorted(self.outcomes, x, "right")]

    def invert(self, u: F32Vector) -> None:
        if len(self.masses) <= inverse_transform.MAX_SMALL_SUPPORT:
            inverse_transform.small_discrete_ppf(u, self.thresholds, self.first)
        else:
            inverse_transform.discrete_ppf(u, self.cumulative, self.guide_table, self.first, np.empty(len(u), np.int32))


def bernoulli(p: float) -> Categorical:
    """1 with probability p, and otherwise 0."""
    return binomial(1, p)


def binomial(trials: int, p: float) -> Categorical:
    """The number of successes in up to 1,000 independent trials."""
    if not (0 <= p <= 1 and 0 <= trials <= 1000):
        raise ValueError(f"p must be between 0 and 1, and trials between 0 and 1,000; got {p} and {trials}")
    return Categorical([math.comb(trials, k) * p**k * (1 - p) ** (trials - k) for k in range(trials + 1)], first=0)


def poisson(rate: float) -> Categorical:
    """The number of independent events, when `rate` are expected. The table omits under 1e-15 at each end."""
    if require_positive(rate, "rate") > MAX_POISSON_RATE:
        raise ValueError(f"rate must be at most {MAX_POISSON_RATE:g}; got {rate:g}")
    deviation = math.sqrt(rate)
    first, end = max(0, int(rate - 9 * deviation)), int(rate + 9 * deviation) + 16
    # P(k) / P(k - 1) = rate / k. Summing its logarithm avoids the cancellation in k log(rate) - log(k!).
    log_masses = np.cumsum(np.append(0.0, -np.log(np.arange(first + 1.0, end) / max(rate, 1e-300))))
    distribution = Categorical(np.exp(log_masses - log_masses.max()), first)
    distribution.mean, distribution.deviation, distribution.skewness = float(rate), deviation, 1 / deviation
    return distribution


class Uniform(Distribution):
    """The continuous uniform distribution on [low, high]."""

    def __init__(self, low: float, high: float) -> None:
        self.low, self.high, self.width = low, high, require_positive(high - low, "high - low")
        self.mean, self.deviation, self.breakpoints = (low + high) / 2, self.width / math.sqrt(12), (low, high)

    def density(self, x: F64Vector) -> F64Vector:
        return ((self.low <= x) & (x <= self.high)) / self.width

    def cdf(self, x: F64Vector) -> F64Vector:
        return np.clip((x - self.low) / self.width, 0, 1)

    def invert(self, u: F32Vector) -> None:
        inverse_transform.uniform_ppf(u, self.low, self.width)


class Degenerate(Distribution):
    """A point mass at `value`. It has no density."""

    def __init__(self, value: float) -> None:
        self.mean, self.deviation = value, 0.0

    def density(self, x: F64Vector) -> F64Vector:
        return np.zeros_like(x)

    def cdf(self, x: F64Vector) -> F64Vector:
        return np.asarray(x >= self.mean, np.float64)

    def invert(self, u: F32Vector) -> None:
        u[:] = self.mean


class Exponential(Distribution):
    """The waiting time between the events of a Poisson process."""

    skewness, breakpoints = 2.0, (0.0,)

    def __init__(self, rate: float) -> None:
        self.mean = self.deviation = 1 / require_positive(rate, "rate")

    def density(self, x: F64Vector) -> F64Vector:
        return (x >= 0) * np.exp(-np.abs(x) / self.mean) / self.mean

    def cdf(self, x: F64Vector) -> F64Vector:
        return -np.expm1(-np.maximum(x, 0) / self.mean)

    def invert(self, u: F32Vector) -> None:
        inverse_transform.exponential_ppf(u, self.mean)


class Normal(Distribution):
    """The normal distribution with mean `mu` and standard deviation `sigma`."""

    def __init__(self, mu: float, sigma: float) -> None:
        self.mean, self.deviation = mu, require_positive(sigma, "sigma")

    def density(self, x: F64Vector) -> F64Vector:
        return np.exp(-0.5 * ((x - self.mean) / self.deviation) ** 2) / (self.deviation * math.sqrt(2 * math.pi))

    def cdf(self, x: F64Vector) -> F64Vector:
        scores = (self.mean - x) / (self.deviation * math.sqrt(2))
        return np.reshape([math.erfc(z) / 2 for z in np.ravel(scores)], np.shape(x))

    def invert(self, u: F32Vector) -> None:
        inverse_transform.normal_ppf(u, self.mean, self.deviation)


class Drawn(Distribution):
    """A piecewise linear density through evenly spaced `heights`, which is zero at 0 and at `span`."""

    def __init__(self, heights: ArrayLike, span: float = 10.0) -> None:
        masses = np.concatenate([[0], normalise_weights(heights), [0]])
        self.breakpoints = self.knots = np.linspace(0, require_positive(span, "span"), len(masses))
        self.spacing = float(self.knots[1])
        self.heights, self.masses = masses / self.spacing, masses.astype(np.float32)
        self.cumulative = accumulate_probabilities(masses[:-1] + masses[1:])
        self.guide_table = inverse_transform.build_guide_table(self.cumulative)
        # The density is a mixture of triangular kernels, one at each knot.
        self._set_moments(self.knots, masses, kernel_variance=self.spacing**2 / 6)

    def density(self, x: F64Vector) -> F64Vector:
        return np.interp(x, self.knots, self.heights)

    def cdf(self, x: F64Vector) -> F64Vector:
        x = np.clip(x, 0, self.knots[-1])
        k = np.searchsorted(self.knots, x, "right") - 1
        return self.cumulative[k] + (x - self.knots[k]) * (self.heights[k] + self.density(x)) / 2

    def invert(self, u: F32Vector) -> None:
        inverse_transform.piecewise_linear_ppf(
            u, self.cumulative, self.guide_table, self.masses, self.spacing, np.empty((3, len(u)), np.float32)
        )
