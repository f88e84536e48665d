"""The gravity page, in a browser."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect


def get_body_count(driver):
    driver.flush()
    return driver.readouts["count"]


def test_launch_share_delete_and_undo(open_figure):
    driver = open_figure("gravity")
    page = driver.page
    driver.drag(driver.stage_to_window(0.5, 0.15), driver.stage_to_window(0.62, 0.12), release=False)
    predicted = driver.get_frame("prediction")["prediction"]
    page.mouse.up()
    assert get_body_count(driver) == 4
    driver.step(30)
    assert driver.get_frame("bodies")["bodies"]["x"][3] == pytest.approx(predicted["x"][30], abs=1e-12)

    page.wait_for_url("**/*state=*")
    link = urlsplit(page.url).query
    page.keyboard.press("Delete")
    assert get_body_count(driver) == 3
    page.keyboard.press("Control+z")
    assert get_body_count(driver) == 4
    page.get_by_role("button", name="Undo").click()
    assert get_body_count(driver) == 3
    assert get_body_count(open_figure("gravity", link)) == 4


def test_click_shows_body_settings(open_figure):
    driver = open_figure("gravity")
    mass = driver.page.locator("[data-control=mass]").get_by_role("textbox")
    expect(mass).to_be_hidden()
    driver.page.mouse.click(*driver.stage_to_window(0.5, 0.5))
    mass.fill("8")
    mass.press("Enter")
    driver.flush()
    radii = driver.get_frame("bodies")["bodies"]["radius"]
    assert radii[2] == pytest.approx(2 * radii[0])


def test_touch_launches_after_activating_tap(open_figure):
    driver = open_figure("gravity")
    driver.drag(driver.stage_to_window(0.5, 0.15), driver.stage_to_window(0.5, 0.15), device="touch")
    assert get_body_count(driver) == 3
    driver.drag(driver.stage_to_window(0.3, 0.85), driver.stage_to_window(0.32, 0.7), device="touch")
    assert get_body_count(driver) == 4


def test_button_refusal_clears_on_next_input(open_figure):
    driver = open_figure("gravity")
    refusal = driver.page.locator("[data-control=delete] .refusal")
    driver.page.get_by_role("button", name="Delete").click()
    driver.flush()
    assert refusal.text_content() == "select a body first"
    driver.page.mouse.click(*driver.plot_to_window(0, 0))
    assert refusal.text_content() == ""


def test_button_refusal_covers_no_control_and_expires(open_figure):
    page = open_figure("gravity").page
    refusal = page.locator("[data-control=delete] .refusal")
    page.get_by_role("button", name="Delete").click()
    expect(refusal).to_be_visible()
    box = refusal.bounding_box()
    for control in page.locator(".control [data-slot]:visible, .more summary").all():
        other = control.bounding_box()
        assert other["y"] + other["height"] <= box["y"] + 1 or other["y"] >= box["y"] + box["height"] - 1
    expect(refusal).to_be_empty(timeout=15_000)


def test_keyboard_help_fades_after_use(open_figure):
    driver = open_figure("gravity")
    get_final_opacity = (
        "(keys) => (keys.getAnimations().forEach((fade) => fade.finish()), getComputedStyle(keys).opacity)"
    )
    for key, opacity in (("Shift", "1"), ("ArrowUp", "0")):
        driver.stage.press(key)
        assert driver.page.locator(".keys").evaluate(get_final_opacity) == opacity
    driver.stage.blur()
    driver.stage.press("Escape")
    driver.stage.blur()
    assert driver.page.locator(".keys").evaluate("(keys) => getComputedStyle(keys).opacity") == "0"
