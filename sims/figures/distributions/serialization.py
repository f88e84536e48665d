"""Validates a drawn density from a link."""

from typing import Any

import numpy as np

from sims.arrays import I32Vector
from sims.toolkit.state_validation import is_integer_list

from .drawn_density import KNOTS, MAX_HEIGHT


def decode_heights(saved: Any) -> I32Vector:
    if not is_integer_list(saved, 0, MAX_HEIGHT) or len(saved) != len(KNOTS):
        raise ValueError(f"a drawing must be {len(KNOTS)} integers from 0 to {MAX_HEIGHT}")
    return np.array(saved, np.int32)
