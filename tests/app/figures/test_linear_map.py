"""The linear-map page in a browser."""

import pytest
from playwright.sync_api import expect


def test_matrix_input_drag_undo_and_invalid_text(open_figure):
    driver = open_figure("linear-map")
    matrix_input = driver.page.locator("[data-control=matrix] input")
    matrix_input.fill("[[1/2, -1], [0, 2]]")
    matrix_input.press("Enter")
    driver.page.wait_for_function("livefig.readouts.determinant === 1")

    driver.drag(driver.find_grip("hold"), driver.stage_to_window(0.5, 0.5))
    assert driver.readouts["determinant"] == pytest.approx(0, abs=0.7)
    assert matrix_input.input_value() == driver.settings["matrix"] != "[[1/2, -1], [0, 2]]"
    driver.stage.press("Control+z")
    driver.page.wait_for_function("livefig.readouts.determinant === 1")

    matrix_input.fill("1 2 3")
    matrix_input.press("Enter")
    driver.page.get_by_text("two rows of two numbers, as in").first.wait_for()
    assert driver.readouts["determinant"] == 1


def test_matrix_input_follows_drag_before_release(open_figure):
    driver = open_figure("linear-map")
    initial_text = driver.settings["matrix"]
    driver.drag(driver.find_grip("hold"), driver.stage_to_window(0.3, 0.7), release=False)
    assert driver.settings["matrix"] != initial_text
    expect(driver.page.locator("[data-control=matrix] input")).to_have_value(driver.settings["matrix"])
