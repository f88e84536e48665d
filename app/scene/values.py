"""The types of a scene's properties."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from ..support.errors import BuildError

Triple = tuple[float, float, float]
#: A constant, or the name of a column.
Value = float | str
#: {setting: values}. It holds while each of these settings has one of its values.
When = Mapping[str, Sequence[Any]]
#: (low, high). A limit that is None fits the data.
Limits = tuple[float | None, float | None]


def parse_limits(raw_limits: Any, subject: str) -> Limits:
    """Return `raw_limits` as Python floats, which JSON can hold. `subject` begins the error message."""
    error = BuildError(f"{subject} needs limits with low < high, each a finite number or None; got {raw_limits!r}.")
    try:
        low, high = (None if limit is None else float(limit) for limit in raw_limits)
    except TypeError, ValueError:
        raise error from None
    if not all(limit is None or math.isfinite(limit) for limit in (low, high)):
        raise error
    if low is not None and high is not None and low >= high:
        raise error
    return low, high
