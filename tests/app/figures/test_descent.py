"""Browser tests of the descent figure."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

ARE_ARROWS_VISIBLE = """Bokeh.index.roots.flatMap((view) => view.model.renderers ?? [])
  .find((renderer) => renderer.data_source?.name === "arrows").visible"""
CHART_HAS_SCALE = """(type) => Bokeh.index.roots.find((view) => view.el.closest(".chart"))
  .computed_renderer_views.every((renderer) => renderer.coordinates.y_scale.type === type)"""


@pytest.mark.parametrize("view", ["map", "3d"])
def test_drag_start(open_figure, view):
    driver = open_figure("descent")
    driver.page.get_by_role("button", name={"map": "Contours", "3d": "3-D"}[view]).click()
    expect(driver.stage.locator(".picture:not(.inactive)")).to_have_attribute("data-slot", f"stage-{int(view == '3d')}")
    before = driver.settings
    x, y = driver.find_grip("hold", near=(0.5, 0.8))
    driver.drag((x, y), (x + 60, y - 60))
    assert driver.settings["start_x"] > before["start_x"] and driver.settings["start_y"] > before["start_y"]


def test_play_button_is_visible_on_short_screen(open_figure):
    page = open_figure("descent").page
    page.set_viewport_size({"width": 1366, "height": 640})
    expect(page.locator("[data-action=play]")).to_be_in_viewport(ratio=1)


def test_contours_follow_zoom(open_figure):
    driver = open_figure("descent")
    initial_xs = driver.get_frame("bands")["bands"]["xs"]
    for _ in range(4):
        driver.stage.press("+")
    driver.flush()
    zoomed_xs = driver.get_frame("bands")["bands"]["xs"]
    assert np.nanmax(zoomed_xs) < 0.7 * np.nanmax(initial_xs)


def test_valid_formula_runs_and_invalid_formula_reports_position(open_figure):
    driver = open_figure("descent", "optimizers=momentum")
    field = driver.page.locator("[data-control=formula]")
    for text in ("(x - 1)^2 + 2y^2", "x + 9**9**9"):
        field.get_by_role("textbox").fill(text)
        field.get_by_role("textbox").press("Enter")
        driver.flush()
    expect(field.locator(".refusal")).to_contain_text("at character")
    driver.step(500)
    assert driver.get_frame("racers")["racers"]["x"] == pytest.approx([1], abs=1e-3)
    expect(driver.page.locator(".key > :visible")).to_contain_text(re.compile(r"loss \d.*,\s+converged"))


def test_parsed_formula_note_and_chart_scale(open_figure):
    for formula, parsed_text, scale in [("cos x e^(-y^2)", "cos(x) · e^(−y²)", "Linear"), ("xx", "x · x", "Log")]:
        driver = open_figure("descent", f"formula={formula}&start_y=1")
        expect(driver.page.locator("[data-control=formula] .control-note")).to_have_text(f"Read as {parsed_text}")
        driver.page.wait_for_function(CHART_HAS_SCALE, arg=f"{scale}Scale")


def test_arrows_show_only_while_paused(open_figure):
    driver = open_figure("descent")
    assert driver.page.evaluate(ARE_ARROWS_VISIBLE)
    driver.page.get_by_role("button", name="Play", exact=True).click()
    assert not driver.page.evaluate(ARE_ARROWS_VISIBLE)
