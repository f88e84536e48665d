"""Hit tests, and the motion of a dragged object."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sims.toolkit.dragging import VELOCITY_WINDOW_STEPS, GrabTarget, find_nearest

POINTS = np.array([[0.0, 1.0, np.nan], [0.0, 0.0, 0.0]])


def test_find_nearest_measures_to_rim():
    assert find_nearest(POINTS, (0.45, 0), 0.5) == 0
    assert find_nearest(POINTS, (0.45, 0), 0.5, radius=[0, 0.2, 0]) == 1
    assert find_nearest(POINTS, (0.45, 0), 0.4) is None
    assert find_nearest(np.zeros((3, 0)), (0, 0, 0), 1) is None


def test_goal_keeps_offset_and_is_clamped():
    grab = GrabTarget(0, (1, 1), pointer_position=(1.1, 1), low=(0, 0), high=(2, 2))
    grab.set_goal((1.1, 1))
    assert grab.snap_to_goal() == pytest.approx([1, 1])
    grab.set_goal((0.6, 9))
    assert grab.snap_to_goal() == pytest.approx([0.5, 2])
    assert not grab.get_release_velocity().any()


def test_release_velocity_follows_pointer():
    grab = GrabTarget(0, (0, 0, 0), pointer_position=(0, 0, 0))
    for step in range(1, 11):
        grab.set_goal((0.3 * step, 0, -0.1 * step))
        grab.advance(0.1)
    assert grab.get_release_velocity() == pytest.approx([3, 0, -1])
    for _ in range(VELOCITY_WINDOW_STEPS):
        grab.advance(0.1)
    assert grab.get_release_velocity() == pytest.approx([0, 0, 0])


@given(st.floats(-9, 9), st.floats(-9, 9))
def test_advance_reaches_goal_within_max_speed(x, y):
    grab = GrabTarget(0, (0, 0), pointer_position=(0, 0), max_speed=2)
    grab.set_goal((x, y))
    assert max(np.hypot(*grab.advance(1)) for _ in range(7)) <= 2 + 1e-9
    assert grab.position == pytest.approx([x, y])
