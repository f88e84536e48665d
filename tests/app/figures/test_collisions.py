"""Browser tests of the collisions figure."""

import io

import numpy as np
import pytest
from PIL import Image


def test_throw_pour_add_and_query(open_figure):
    driver = open_figure("collisions", "method=quadtree")
    driver.drag(driver.plot_to_window(0.2, 0.47), driver.plot_to_window(0.2, 0.6), steps=1)
    driver.step(5)
    assert driver.get_frame("large")["large"]["y"][0] > 0.67

    driver.drag(driver.plot_to_window(0.1, 0.1), driver.plot_to_window(0.4, 0.1), steps=1)
    assert driver.readouts["discs"] == driver.settings["count"] > 2000

    driver.page.mouse.click(*driver.plot_to_window(1.4, 0.1))
    driver.drag(driver.plot_to_window(1.25, 0.72), driver.plot_to_window(0.85, 0.5))
    frame = driver.get_frame("discs", "large", "ring")
    assert len(frame["large"]["x"]) == 2
    distances = np.hypot(frame["discs"]["x"] - frame["ring"]["x"], frame["discs"]["y"] - frame["ring"]["y"])
    assert 100 < driver.readouts["in_ring"] == np.sum(distances < 0.12) < driver.readouts["ring_tests"] < 1000


def test_every_disc_is_drawn_at_its_position(open_figure):
    driver = open_figure("collisions", "scene=one_speed&count=3000&query_radius=0&cells=0")
    driver.page.wait_for_function("livefig.frame().discs.x.length === 3000")
    discs = driver.get_frame("discs")["discs"]
    (left, bottom), (right, top) = driver.plot_to_window(0, 0), driver.plot_to_window(1.5, 1)
    columns, rows = left + discs["x"] / 1.5 * (right - left), bottom + discs["y"] * (top - bottom)
    pixels = np.asarray(Image.open(io.BytesIO(driver.page.screenshot())).convert("RGB"), int)
    # At one speed the discs have one colour, which is redder than it is green. The floor and the large disc are not.
    redness = pixels[..., 0] - pixels[..., 1]
    box_redness = redness[int(top) : int(bottom), int(left) : int(right)]
    center_redness = redness[rows.astype(int), columns.astype(int)]
    floor_redness = np.median(box_redness)
    assert center_redness.min() > floor_redness + 40
    assert (box_redness.mean() - floor_redness) / (np.median(center_redness) - floor_redness) == pytest.approx(
        driver.settings["coverage"], rel=0.1
    )
