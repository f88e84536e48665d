import pytest
from hypothesis import given
from hypothesis import strategies as st

from sims import Pointer, View
from sims.toolkit.viewport import Viewport

#: Ten columns and five rows, which count downwards.
GRID = Viewport(View(2, 4, 0, 2), View(0, 10, 5, 0))


def test_world_corners_map_to_bounds():
    assert [GRID.to_stage(0, 0), GRID.to_stage(10, 5)] == [(2, 2), (4, 0)]


@given(st.floats(-100, 100), st.floats(-100, 100))
def test_to_world_inverts_to_stage(x, y):
    assert GRID.to_world(*GRID.to_stage(x, y)) == pytest.approx((x, y), abs=1e-9)


def test_event_tolerance_is_in_world_units():
    event = GRID.event_to_world(Pointer("down", 3, 2, reach=0.2))
    assert (event.x, event.y, event.reach, event.reach * event.aspect) == pytest.approx((5, 0, 1, 0.5))


def test_fit_has_equal_scales_and_shows_requested_size():
    viewport = Viewport.fit(View(0, 4, 0, 2), 1 + 1j, half_width=1, half_height=3)
    assert viewport.world == View(-5, 7, -2, 4) and viewport.x_scale == viewport.y_scale


def test_bounds_without_size_map_to_corner():
    event = Viewport(View(1e18, 1e18, 0, 0), View(3, 4, 5, 6)).event_to_world(Pointer("down", 1, 1))
    assert (event.x, event.y, event.reach) == (3, 5, 0)
