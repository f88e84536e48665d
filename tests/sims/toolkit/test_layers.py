"""The toolkit's helpers for layers, ticks and saved state."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sims.toolkit import state_validation
from sims.toolkit.layers import build_arrow_polyline, join_polylines
from sims.toolkit.memo import LastValueCache
from sims.toolkit.ticks import ceil_tick_step, compute_ticks
from sims.trace import Trace


@given(st.floats(1e-12, 1e12))
def test_tick_step_rounds_up_to_1_2_or_5(min_step):
    step = ceil_tick_step(min_step)
    assert f"{step:.6e}"[:8] in ("1.000000", "2.000000", "5.000000")
    assert min_step <= step <= 2.5001 * min_step


def test_ticks_include_ends_despite_rounding():
    assert compute_ticks(-0.3, 0.3, 0.08) == pytest.approx([-0.3, -0.2, -0.1, 0, 0.1, 0.2, 0.3])


def test_polylines_are_separated_by_nan():
    line = join_polylines(np.array([[0.0, 1], [2, 3]]), np.array([[4.0, 5], [6, 7]]))
    np.testing.assert_array_equal(line, [[0, 4, np.nan, 1, 5, np.nan], [2, 6, np.nan, 3, 7, np.nan]])


def test_arrow_head_shrinks_with_shaft():
    long, short = build_arrow_polyline(np.array([1j, 0]), np.array([10, 1 + 0j]), max_head_length=1).reshape(2, -1)
    assert long[~np.isnan(long)].tolist() == [1j, 10 + 1j, 9 + 0.5j, 10 + 1j, 9 + 1.5j]
    assert short[3] == pytest.approx(0.6 - 0.2j)


def test_cache_recomputes_only_for_new_key():
    cache = LastValueCache()
    assert [cache.get(key, str, index) for index, key in enumerate([None, None, [1], [1], None])] == list("00224")


def test_position_bounds_are_inclusive():
    assert state_validation.parse_position([0, 1], (0, 0), (1, 1), "the ball") == (0.0, 1.0)


@pytest.mark.parametrize("values", [None, "01", [0], [0, True], [0, "1"], [0, 2], [0, math.nan], [0, 10**400]])
def test_invalid_position_error_has_name(values):
    with pytest.raises(ValueError, match="the ball"):
        state_validation.parse_position(values, (0, 0), (1, 1), "the ball")


def test_trace_requires_value_per_name():
    with pytest.raises(TypeError, match="each of time, energy; got 1"):
        Trace("time", "energy").add(1)
    with pytest.raises(TypeError, match="an argument of its own"):
        Trace(["time", "energy"])
