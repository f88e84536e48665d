"""Painting a line of cells."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sims.search import shortest_path
from sims.toolkit.grid_brush import paint_line

CELLS = st.tuples(st.integers(0, 19), st.integers(0, 19))


@given(CELLS, CELLS)
def test_erased_stroke_is_connected(start, end):
    walls = np.ones((20, 20), np.uint8)
    paint_line(walls, start, end, 0)
    moves = abs(start[0] - end[0]) + abs(start[1] - end[1])
    assert (shortest_path(walls, start, end)[1], (walls == 0).sum()) == (moves, moves + 1)
