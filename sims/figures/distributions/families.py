"""For each option of `distribution`: the distribution, its axis ranges, and the handles for its parameters."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from sims.arrays import I32Vector
from sims.distributions import univariate

from . import drawn_density
from .sampling import Bins
from .settings import DistributionsSettings, parse_weights

#: The maximum height of a curve, as a fraction of its viewport's.
MAX_CURVE_FRACTION = 0.88


class Handle(NamedTuple):
    """A draggable point. `get_settings` returns the settings for dragging it to an x and a height."""

    x: float
    height: float
    get_settings: Callable[[float, float], dict[str, Any]]


class Family(NamedTuple):
    """A distribution and its display. The axes are fixed over most parameter values, so that their effect shows."""

    title: str
    distribution: univariate.Distribution
    bins: Bins
    min_y_limit: float
    handles: list[Handle]

    @property
    def is_discrete(self) -> bool:
        return isinstance(self.distribution, univariate.Categorical)


#: Provides the axes while the drawing is blank. It is never sampled.
BLANK_FAMILY = Family(
    "Draw a density here", univariate.Uniform(0, drawn_density.SPAN), Bins.from_range(0, drawn_density.SPAN), 0.2, []
)


def reweight_outcome(masses: list[float], index: int, _: float, probability: float) -> dict[str, Any]:
    """Set the probability of outcome `index`, and scale the others so that the total is 1."""
    probability, others = min(max(probability, 0.0), 1.0), np.delete(masses, index)
    others = univariate.normalise_weights(others if others.any() else others + 1) * (1 - probability)
    return {"weights": ", ".join(f"{mass:.3g}" for mass in np.insert(others, index, round(probability, 2)))}


def build_drawn_family(heights: I32Vector) -> Family | None:
    """Return the family of a drawing, or None if it is blank."""
    if not heights.any():
        return None
    distribution = univariate.Drawn(heights, drawn_density.SPAN)
    y_limit = distribution.heights.max() * drawn_density.MAX_HEIGHT / heights.max() / MAX_CURVE_FRACTION
    return Family("Draw on this curve", distribution, Bins.from_range(0, drawn_density.SPAN), y_limit, [])


def build_named_family(settings: DistributionsSettings) -> Family:
    """Return the family that `settings` select."""
    distribution: univariate.Distribution
    p, trials, events, rate = settings.p, settings.trials, settings.events, settings.rate
    match settings.distribution:
        case "bernoulli":
            distribution, bins = univariate.bernoulli(p), Bins(-1.5, 1, 4)
            handles = [Handle(0, 1 - p, lambda _, y: {"p": 1 - y}), Handle(1, p, lambda _, y: {"p": y})]
            return Family(f"Bernoulli, p = {p:g}", distribution, bins, 1 / MAX_CURVE_FRACTION, handles)
        case "categorical":
            distribution = univariate.Categorical(parse_weights(settings.weights))
            masses = distribution.masses.tolist()
            handles = [Handle(k + 1, mass, partial(reweight_outcome, masses, k)) for k, mass in enumerate(masses)]
            return Family("Categorical", distribution, Bins(0.5, 1, len(masses)), min(1, 3.3 / len(masses)), handles)
        case "binomial":
            distribution, bins = univariate.binomial(trials, p), Bins(-0.5, 1, trials + 1)
            handles = [Handle(distribution.mean, 0, lambda x, _: {"p": x / trials})]
            return Family(f"Binomial, m = {trials}, p = {p:g}", distribution, bins, 1.15 / math.sqrt(trials), handles)
        case "poisson":
            max_outcome, y_limit = (20, 0.3) if events <= 10 else (45, 0.15) if events <= 25 else (80, 0.1)
            distribution, bins = univariate.poisson(events), Bins(-0.5, 1, max_outcome + 1)
            handles = [Handle(events, 0, lambda x, _: {"events": x})]
            return Family(f"Poisson, λ = {events:g}", distribution, bins, y_limit, handles)
        case "uniform":
            low, high = sorted([settings.low, settings.high])
            # If the ends coincide, the distribution is degenerate.
            distribution = univariate.Uniform(low, high) if high - low > 1e-3 else univariate.Degenerate(low)
            height = 1 / (high - low) if distribution.deviation else 0
            handles = [
                Handle(settings.low, height, lambda x, _: {"low": x}),
                Handle(settings.high, height, lambda x, _: {"high": x}),
            ]
            return Family(f"Uniform, from {low:g} to {high:g}", distribution, Bins(-5.4, 0.2, 54), 0.32, handles)
        case "exponential":
            distribution, bins = univariate.Exponential(rate), Bins.from_range(0, 6)
            handles = [Handle(1 / rate, 0, lambda x, _: {"rate": 1 / max(x, 0.01)})]
            return Family(f"Exponential, λ = {rate:g}", distribution, bins, 1.15, handles)
    mu, sigma = settings.mu, settings.sigma
    distribution, bins = univariate.Normal(mu, sigma), Bins.from_range(-6, 6)
    peak = 1 / (sigma * math.sqrt(2 * math.pi))
    handles = [
        Handle(mu, peak, lambda x, _: {"mu": x}),
        Handle(mu + math.copysign(sigma, -mu or 1), peak * math.exp(-0.5), lambda x, _: {"sigma": abs(x - mu)}),
    ]
    return Family(f"Normal, μ = {mu:g}, σ = {sigma:g}", distribution, bins, 0.42, handles)
