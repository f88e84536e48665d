"""The water figure's saved state: the position at which the ball was released."""

from typing import Any

from sims.toolkit.state_validation import parse_position

from .scenes import HEIGHT_M, WIDTH_M


def encode_state(ball_m: tuple[float, float] | None) -> Any:
    return ball_m and {"ball": list(ball_m)}


def decode_state(saved: Any) -> tuple[float, float]:
    x, y = parse_position(saved["ball"], (0, 0), (WIDTH_M, HEIGHT_M), "the ball")
    return x, y
