"""The quadcopter figure's saved state: the position at which the target will stop."""

from typing import Any

from sims.toolkit.state_validation import parse_position

from .target import HOME_M, MAX_TARGET_M, MIN_TARGET_M, Target


def encode_target(target: Target) -> Any:
    position_m = target.stopping_point_m.round(3).tolist()
    return None if position_m == list(HOME_M) else position_m


def decode_target(saved: Any) -> Any:
    return parse_position(saved, MIN_TARGET_M, MAX_TARGET_M, "the target")
