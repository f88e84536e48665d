"""Browser tests of the quadcopter figure."""

import pytest
from playwright.sync_api import expect


def get_position(driver, layer):
    return [driver.get_frame(layer)[layer][axis][0] for axis in "xyz"]


def test_craft_tracks_dragged_target(open_figure):
    driver = open_figure("drone", "task=chase")
    x, y = driver.stage_to_window(0.5, 0.45)
    driver.drag((x, y), (x + 150, y - 40))
    target = get_position(driver, "target")
    assert target[0] > 0.5 and target[1] > 1.2
    driver.step(240)
    assert get_position(driver, "body") == pytest.approx(target, abs=0.02)
    driver.page.wait_for_url("**state=*")


def test_key_steers_until_release_or_blur(open_figure):
    driver = open_figure("drone", "task=chase")
    keyboard = driver.page.keyboard
    for key, release, expected_m in (("d", lambda: keyboard.up("d"), 0.75), ("a", driver.stage.blur, 0)):
        driver.stage.focus()
        keyboard.down(key)
        driver.step(30)
        release()
        driver.step(120)
        assert get_position(driver, "body")[0] == pytest.approx(expected_m, abs=0.03)
    keyboard.up("a")


def test_browser_shortcut_is_ignored_and_crosshair_works(open_figure):
    driver = open_figure("drone")
    driver.stage.press("Control+a")
    driver.flush()
    assert driver.settings["task"] == "tour"
    for key in ["ArrowRight"] * 22 + ["Enter", "Enter"]:
        driver.page.keyboard.press(key)
    driver.flush()
    assert driver.settings["task"] == "chase"
    assert get_position(driver, "target")[0] > get_position(driver, "focus")[0] + 0.4


def test_crash_shows_message(open_figure):
    driver = open_figure("drone", "task=chase&fail_safe=false")
    driver.page.get_by_role("button", name="Front left").click()
    driver.step(400)
    expect(driver.page.locator(".message")).to_contain_text("Crashed")
