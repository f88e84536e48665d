"""Validates the JSON values that a link passes to `Simulation.restore`."""

from collections.abc import Sequence
from typing import Any


def is_number_list(values: Any) -> bool:
    """Return whether `values` is a list of numbers. True and False do not count."""
    return isinstance(values, list) and all(type(value) in (int, float) for value in values)


def is_integer_list(values: Any, low: float, high: float) -> bool:
    """Return whether `values` is a list of integers from `low` to `high`."""
    return isinstance(values, list) and all(type(value) is int and low <= value <= high for value in values)


def parse_position(values: Any, low: Sequence[float], high: Sequence[float], name: str) -> tuple[float, ...]:
    """Return `values` as a point between the corners `low` and `high`, or raise a ValueError that includes `name`."""
    if not is_number_list(values) or len(values) != len(low):
        raise ValueError(f"the position of {name} must be {len(low)} numbers; got {values!r:.40}")
    if not all(minimum <= value <= maximum for minimum, value, maximum in zip(low, values, high, strict=True)):
        raise ValueError(f"the position of {name} is out of bounds; got {values!r:.40}")
    return tuple(map(float, values))
