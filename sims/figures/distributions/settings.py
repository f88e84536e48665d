"""The distributions figure's settings."""

import param

from sims.setting_group import SettingGroup
from sims.settings import Logarithmic, Notation

from .drawn_density import SHAPES

CUSTOM_SHAPE = "own"
NAMED_DISTRIBUTIONS = ("bernoulli", "categorical", "binomial", "poisson", "uniform", "exponential", "normal")
MAX_CATEGORIES = 20


class DistributionsSettings(SettingGroup):
    """A distribution, its parameters, and how it is sampled."""

    distribution: param.Selector[str] = param.Selector(
        objects={"Draw a density": "drawn"} | {name.capitalize(): name for name in NAMED_DISTRIBUTIONS},
        doc="Where the draws come from.",
    )
    shape: param.Selector[str] = param.Selector(
        objects={name.capitalize(): name for name in SHAPES} | {"Your own": CUSTOM_SHAPE},
        doc="A curve to start from. Your own is kept while you look at the others.",
    )
    p = param.Number(
        0.3, bounds=(0, 1), step=0.01, label="Chance of success, p", doc="The chance that a trial gives 1."
    )
    trials = param.Integer(20, bounds=(1, 100), label="Trials, m", doc="One draw counts the successes in this many.")
    weights = Notation(
        "5, 1, 2, 0.5, 1, 4",
        doc=f"2 to {MAX_CATEGORIES} numbers or fractions, in proportion to the chances of 1, 2, 3 and so on.",
    )
    events = param.Number(
        3.0, bounds=(0.1, 50), step=0.1, label="Events expected, λ", doc="The mean of the count, and also its variance."
    )
    low = param.Number(-2.0, bounds=(-5, 5), step=0.2, label="One end, a", doc="The lesser end is the least value.")
    high = param.Number(
        3.0, bounds=(-5, 5), step=0.2, label="Other end, b", doc="The greater end is the greatest value."
    )
    rate = param.Number(
        1.0, bounds=(0.25, 4), step=0.05, label="Rate, λ", doc="Events in a unit of time. The mean wait is 1/λ."
    )
    mu = param.Number(0.0, bounds=(-4, 4), step=0.05, label="Mean, μ", doc="Where the bell is centred.")
    sigma = param.Number(1.2, bounds=(0.25, 3), step=0.05, label="Standard deviation, σ", doc="How wide the bell is.")
    n = param.Integer(16, bounds=(1, 100), label="Draws in a sample, n", doc="How many draws go into each mean.")
    speed = Logarithmic(
        60.0, bounds=(0.5, 10_000), label="Samples a second", doc="Slow it right down to follow one sample."
    )
    samples = param.Integer(
        5000, bounds=(10, 50_000), step=10, label="Samples in all", doc="The run stops at this many."
    )
    magnify = param.Boolean(True, label="Magnify the means", doc="Turn this off to see both piles on one scale.")

    restart_on = {"distribution"}
    work_settings = {"distribution", "shape"}


def parse_weights(text: str) -> list[float]:
    """Parse a list such as "1, 2.5, 1/6"."""
    parts = [part.partition("/") for part in text.replace(",", " ").replace(";", " ").strip("[]() ").split()]
    if not 2 <= len(parts) <= MAX_CATEGORIES:
        raise ValueError(f"weights must be 2 to {MAX_CATEGORIES} numbers, with commas between; got {len(parts)}")
    try:
        return [float(numerator) / float(denominator if slash else 1) for numerator, slash, denominator in parts]
    except ValueError, ZeroDivisionError:
        raise ValueError("weights must be numbers or fractions, such as 1, 2.5, 1/6") from None
