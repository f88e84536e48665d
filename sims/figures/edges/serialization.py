"""Encodes each stroke as [x, y, x, y, ...], in integer pixels."""

from collections.abc import Sequence
from typing import Any

from sims.toolkit.state_validation import is_integer_list

from .scenes import WIDTH, Stroke

MAX_POINT_COUNT = 1500


def encode_strokes(strokes: Sequence[Stroke]) -> list[list[int]]:
    return [[coordinate for point in stroke for coordinate in point] for stroke in strokes]


def decode_strokes(saved: Any, max_coordinate: float = WIDTH) -> tuple[Stroke, ...]:
    """Validate and decode the result of `encode_strokes`."""
    if not isinstance(saved, list) or not all(
        is_integer_list(row, 0, max_coordinate) and row and len(row) % 2 == 0 for row in saved
    ):
        raise ValueError(f"state must be a list of [x, y, x, y, ...] strokes, with integers from 0 to {max_coordinate}")
    strokes = tuple(tuple(zip(row[::2], row[1::2], strict=True)) for row in saved)
    check_capacity(strokes)
    return strokes


def check_capacity(strokes: Sequence[Stroke]) -> None:
    if sum(map(len, strokes)) > MAX_POINT_COUNT:
        raise ValueError(f"a drawing may have at most {MAX_POINT_COUNT:,} points; undo or clear some strokes")
