"""Every hand-drawn axis has enough round ticks to read its scale."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sims.pointer import View
from sims.points import view
from sims.toolkit.axis_scaling import Axis, AxisScaling
from sims.toolkit.ticks import compute_ticks

SPANS = st.floats(-9, 12).map(lambda exponent: 10**exponent)


def get_x_ticks(low, high):
    """Return the (labelled value, value at the label's position) pairs of an axis fitted to data from low to high."""
    axis = Axis.fit("x", np.array([low, high]), 0.95)
    ticks = view.build_tick_layer(AxisScaling(axis), View(-1.1, 1.1, -1.1, 1.1))
    rows = zip(ticks["text"], ticks["x"], ticks["anchor"], strict=True)
    return [
        (float(text.replace("−", "-").replace(",", "")), float(axis.unscale(x)))
        for text, x, anchor in rows
        if anchor == "bottom_center"
    ]


def test_axis_from_0_to_10_has_four_ticks():
    assert [label for label, _ in get_x_ticks(0, 10)] == [2, 4, 6, 8]


@settings(max_examples=300)
@given(span=SPANS, offset=st.floats(-1000, 1000))
def test_point_axis_has_three_to_five_accurate_labels(span, offset):
    labels, positions = zip(*get_x_ticks(offset * span, (offset + 1) * span), strict=True)
    assert 3 <= len(labels) <= 5
    assert labels == pytest.approx(positions, rel=0, abs=1e-6 * span)
    assert np.diff(labels) == pytest.approx(labels[1] - labels[0], rel=1e-6, abs=0)


@settings(max_examples=300)
@given(span=SPANS, offset=st.floats(-1000, 1000), step_fraction=st.floats(0.01, 10))
def test_at_least_two_ticks_are_in_range(span, offset, step_fraction):
    low = offset * span
    values = compute_ticks(low, low + span, step_fraction * span)
    assert len(values) >= 2
    assert low - 1e-6 * span <= values[0] < values[-1] <= low + (1 + 1e-6) * span
    assert f"{values[1] - values[0]:.3e}"[:5] in {"1.000", "2.000", "5.000"}
