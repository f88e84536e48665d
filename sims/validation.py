"""Validates the arguments of library functions."""

from numbers import Integral
from typing import Any


def check_integer(name: str, value: Any, minimum: int, maximum: int) -> int:
    """Return `value` as an int, or raise ValueError if it is not an integer from `minimum` to `maximum`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not minimum <= int(value) <= maximum:
        raise ValueError(f"{name} must be an integer from {minimum} to {maximum:,}; got {value!r:.40}")
    return int(value)
