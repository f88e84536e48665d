"""The hair figure's saved state: the position of the head."""

from typing import Any

from sims.arrays import F64Vector
from sims.toolkit.state_validation import parse_position

from .scalp import MAX_ORIGIN_M, MIN_ORIGIN_M

DECIMALS = 4


def encode_origin(origin_m: F64Vector) -> Any:
    return origin_m.round(DECIMALS).tolist() if origin_m.any() else None


def decode_origin(saved: Any) -> Any:
    return parse_position(saved, MIN_ORIGIN_M, MAX_ORIGIN_M, "the head")
