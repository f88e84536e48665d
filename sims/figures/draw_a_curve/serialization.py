"""Encodes a drawing for a link and for stored work.

In a link each stroke is a list of integers: the differences between its successive grid coordinates, x and then y.
"""

from functools import cached_property
from typing import Any

import numpy as np

from sims.points.cloud import MAX_COORDINATE
from sims.points.data import CUSTOM, Data
from sims.toolkit import url_state
from sims.toolkit.state_validation import is_integer_list

from .drawing import Drawing, Positions
from .drawing_tools import GRID_STEPS_PER_UNIT
from .table_import import CurveSource

#: A total length of about 100 times the width of [-1, 1].
MAX_DRAWN_POINTS = 10_000
#: A link holds this many separate lines and dots, whatever their positions.
MAX_STROKES = 500


class CurveData(Data[Drawing, CurveSource]):
    """Stored work identifies the preset by its name alone."""

    points_type = Drawing

    @cached_property
    def link_strokes(self) -> list[list[int]]:
        return encode_drawing(self.points)

    def _encode_preset(self) -> str:
        return self.preset

    @staticmethod
    def _decode_preset(value: str) -> tuple[str, ...]:
        return () if value == CUSTOM else (value,)


def fits_in_link(drawing: Drawing) -> bool:
    return len(drawing) <= MAX_DRAWN_POINTS and int(np.count_nonzero(~drawing.is_joined)) <= MAX_STROKES


def encode_drawing(drawing: Drawing) -> list[list[int]]:
    """Return the strokes for a link. If they are too long for it, each line is subsampled until they fit."""
    strokes, stride = drawing.split_strokes(), 1
    while True:
        encoded = [_encode_stroke(np.append(stroke[:-1:stride], stroke[-1])) for stroke in strokes]
        if stride >= len(drawing) or len(url_state.encode_state(encoded)) <= url_state.MAX_VALUE_LENGTH:
            return encoded
        stride += 1 + stride // 3


def parse_drawing(strokes: Any) -> Drawing:
    """Reverse `encode_drawing`, or raise ValueError."""
    if not isinstance(strokes, list) or not all(map(_is_encoded_stroke, strokes)):
        raise ValueError(f"the drawing must be a list of strokes of integer pairs; got {strokes!r:.40}")
    if (point_count := sum(map(len, strokes)) // 2) > MAX_DRAWN_POINTS:
        raise ValueError(f"the drawing must have at most {MAX_DRAWN_POINTS:,} points; got {point_count:,}")
    if not strokes:
        return Drawing()
    lines = [np.cumsum(np.array(deltas, float).reshape(2, -1), axis=1) / GRID_STEPS_PER_UNIT for deltas in strokes]
    x, y = np.concatenate(lines, axis=1)
    if (magnitude := np.abs([x, y]).max()) > MAX_COORDINATE:
        raise ValueError(f"the coordinates of the drawing must be within ±{MAX_COORDINATE:g}; got {magnitude:g}")
    return Drawing(x, y, np.concatenate([np.arange(line.shape[1]) > 0 for line in lines]))


def _encode_stroke(stroke: Positions) -> list[int]:
    grid_coordinates = np.rint(GRID_STEPS_PER_UNIT * np.array([stroke.real, stroke.imag])).astype(np.int32)
    return np.diff(grid_coordinates, prepend=0).ravel().tolist()


def _is_encoded_stroke(deltas: Any) -> bool:
    max_delta = 2 * MAX_COORDINATE * GRID_STEPS_PER_UNIT
    return is_integer_list(deltas, -max_delta, max_delta) and len(deltas) > 0 and len(deltas) % 2 == 0
