"""The pen, the eraser, and the drawing in a link."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sims.figures.draw_a_curve import serialization
from sims.figures.draw_a_curve.drawing import Drawing
from sims.figures.draw_a_curve.drawing_tools import POINT_SPACING, Eraser, Pen
from sims.toolkit import url_state

POSITIONS = st.builds(complex, st.floats(-4, 4), st.floats(-4, 4))


def draw_stroke(path, background=None, overwrite=False):
    pen = Pen(background or Drawing(), path[0], overwrite)
    for position in path[1:]:
        pen.move_to(position)
    return pen.build_drawing()


def test_sparse_events_give_smooth_circle():
    angles = np.linspace(0, 2 * np.pi, 25)
    stroke = draw_stroke(0.5 * np.exp(1j * angles)).positions[10:-10]
    # Straight chords would cut 0.0043 inside it.
    assert np.abs(np.abs(stroke) - 0.5).max() < 0.001


@pytest.mark.parametrize("event_count", [2, 20, 2000])
def test_point_spacing_is_independent_of_pointer_speed(event_count):
    stroke = draw_stroke(np.linspace(-1, 1, event_count) + 0j).positions
    assert np.abs(np.diff(stroke[:-1])) == pytest.approx(POINT_SPACING, abs=1e-3)
    assert stroke[0] == -1 and stroke[-1] == pytest.approx(1, abs=POINT_SPACING)


def test_overwrite_replaces_only_lines_in_x_range():
    old = draw_stroke([0.1 - 0.5j], draw_stroke([-1, 1]))
    new = draw_stroke([-0.3 + 0.5j, 0.3 + 0.5j], old, overwrite=True)
    ends = [(stroke[0], stroke[-1]) for stroke in new.split_strokes()]
    assert ends == [(-1, -0.32), (0.32, 1), (0.1 - 0.5j, 0.1 - 0.5j), (-0.3 + 0.5j, 0.3 + 0.5j)]


def test_eraser_sweeps_between_events():
    eraser = Eraser(draw_stroke([-1, 1]), 0.5j, 0.05 + 0.1j)
    assert eraser.move_to(-0.5j)
    left, right = eraser.drawing.split_strokes()
    assert (left[-1], right[0]) == (-0.06, 0.06)


@given(st.lists(st.lists(POSITIONS, min_size=1, max_size=4), min_size=1, max_size=3), POSITIONS)
def test_drawing_round_trips_through_link(paths, erased_position):
    drawing = Drawing()
    for path in paths:
        drawing = draw_stroke(path, drawing)
    drawing = Eraser(drawing, erased_position, 0.5 + 0.5j).drawing
    restored = serialization.parse_drawing(
        url_state.decode_state(url_state.encode_state(serialization.encode_drawing(drawing)))
    )
    assert np.array_equal(restored.positions, drawing.positions) and np.array_equal(
        restored.is_joined, drawing.is_joined
    )


def test_densest_drawing_is_subsampled_to_fit_link():
    rng, drawing = np.random.default_rng(0), Drawing()
    for _ in range(serialization.MAX_STROKES):
        steps = POINT_SPACING * np.exp(
            2j * np.pi * rng.random(serialization.MAX_DRAWN_POINTS // serialization.MAX_STROKES)
        )
        drawing = drawing.with_stroke(complex(*rng.uniform(-3, 3, 2)) + steps.cumsum())
    assert serialization.fits_in_link(drawing)
    saved = serialization.encode_drawing(drawing)
    assert len(url_state.encode_state(saved)) <= url_state.MAX_VALUE_LENGTH
    ends = [stroke[-1] for stroke in serialization.parse_drawing(saved).split_strokes()]
    assert ends == pytest.approx([stroke[-1] for stroke in drawing.split_strokes()], abs=1e-3)


@pytest.mark.parametrize("saved", [{}, [[]], [[1]], [[0.5, 1]], [[True, 1]], [[3000, 3000, 0, 0]], [[0] * 20_002]])
def test_invalid_drawing_is_rejected(saved):
    with pytest.raises(ValueError, match="drawing"):
        serialization.parse_drawing(saved)
