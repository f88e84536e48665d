"""Validates a drawing, which is a list of strokes [x, y, x, y, ...] in integer pad coordinates."""

from typing import Any

from sims.toolkit.state_validation import is_integer_list

#: Pad coordinates run from 0 to PAD_SIZE, to the right and downwards.
PAD_SIZE = 200
MAX_POINT_COUNT = 1000
Strokes = tuple[tuple[int, ...], ...]


def encode_strokes(strokes: Strokes | None) -> list[list[int]] | None:
    return None if strokes is None else list(map(list, strokes))


def decode_strokes(saved: Any) -> Strokes:
    if not isinstance(saved, list) or not all(
        is_integer_list(row, 0, PAD_SIZE) and row and len(row) % 2 == 0 for row in saved
    ):
        raise ValueError(f"state must be a list of [x, y, x, y, ...] strokes, with integers from 0 to {PAD_SIZE}")
    strokes = tuple(map(tuple, saved))
    check_point_count(strokes)
    return strokes


def check_point_count(strokes: Strokes) -> None:
    if sum(map(len, strokes)) > 2 * MAX_POINT_COUNT:
        raise ValueError(f"a drawing may have at most {MAX_POINT_COUNT:,} points; undo or clear some strokes")
