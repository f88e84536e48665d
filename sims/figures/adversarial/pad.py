"""The drawing pad: the reader's strokes, or else a sample digit."""

import math
from typing import Any

import numpy as np

from sims.toolkit.undo import EditTransaction, UndoStack

from .digits import Polyline, trace_sample
from .serialization import PAD_SIZE, Strokes, decode_strokes, encode_strokes

#: Pad units for each unit of a style's coordinates.
SAMPLE_SCALE = 15


class Pad:
    def __init__(self) -> None:
        #: None while the sample is shown. An empty tuple is a blank pad.
        self.strokes: Strokes | None = None
        self.undo_stack = UndoStack[Any]()

    def get_state(self) -> Any:
        return encode_strokes(self.strokes)

    def set_state(self, state: Any) -> None:
        self.strokes = None if state is None else decode_strokes(state)

    def begin_edit(self) -> EditTransaction[Any]:
        return EditTransaction(self.get_state, self.set_state, self.undo_stack)

    def replace_strokes(self, strokes: Strokes | None) -> None:
        """Replace the drawing, as one step of undo."""
        with self.begin_edit():
            self.strokes = strokes

    def build_polyline(self, sample_digit: int) -> Polyline:
        if self.strokes is None:
            return PAD_SIZE / 2 + SAMPLE_SCALE * trace_sample(sample_digit)
        coordinates = [value for stroke in self.strokes for value in (*stroke, math.nan, math.nan)]
        return np.array(coordinates, np.float64).reshape(-1, 2)
