"""Browser tests of the water figure."""

import numpy as np
import pytest


def test_liquid_is_opaque_up_to_rest_level(open_figure):
    driver = open_figure("water", "scene=still")
    pixels = driver.get_pixels()
    rows, columns = np.nonzero(pixels[..., 2] > pixels[..., 0] + 60)
    height, width = np.ptp(rows) + 1, np.ptp(columns) + 1
    assert height / width == pytest.approx(0.65 / 4, rel=0.06)
    assert len(rows) > 0.97 * height * width


@pytest.mark.parametrize("device", ["mouse", "touch"])
def test_ball_follows_drag(open_figure, device):
    driver = open_figure("water", "scene=still&ball=true&particles=1000")
    driver.drag(driver.stage_to_window(0.5, 0.67), driver.stage_to_window(0.25, 0.3), device=device, steps=3)
    ball = driver.get_frame("ball")["ball"]
    assert ball["x"][0] < -0.9 and ball["y"][0] > 0.3


def test_tilt_tool_updates_setting(open_figure):
    driver = open_figure("water", "tool=tilt&particles=1000")
    driver.drag(driver.stage_to_window(0.85, 0.5), driver.stage_to_window(0.85, 0.35), steps=1)
    assert 8 < driver.settings["tilt"] < 25
