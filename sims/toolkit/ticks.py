"""Chooses round values for the ticks of an axis."""

import math


def ceil_tick_step(min_step: float) -> float:
    """Return the smallest step of 1, 2 or 5 times a power of ten that is at least `min_step`."""
    decade = 10.0 ** math.floor(math.log10(min_step))
    return next(mantissa * decade for mantissa in (1, 2, 5, 10) if mantissa * decade >= min_step)


def choose_tick_step(low: float, high: float, min_step: float, min_count: int) -> float:
    """Return `ceil_tick_step(min_step)`, reduced until `low` to `high` holds `min_count` of its multiples."""
    step = ceil_tick_step(min_step)
    while high > low and len(_get_multipliers(low, high, step)) < min_count:
        # The next smaller round step is 0.4 or 0.5 times this one.
        step = ceil_tick_step(0.35 * step)
    return step


def compute_ticks(low: float, high: float, min_step: float, min_count: int = 2) -> list[float]:
    """Return the multiples of a round step from `low` to `high`. It takes two ticks to read a scale."""
    step = choose_tick_step(low, high, min_step, min_count)
    return [multiplier * step for multiplier in _get_multipliers(low, high, step)]


def _get_multipliers(low: float, high: float, step: float) -> range:
    """A multiple that misses an end only by rounding error is included."""
    return range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
