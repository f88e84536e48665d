"""The river crossing and its timeline, under a real pointer and keyboard."""

from page_driver import PHONE_VIEWPORT
from playwright.sync_api import expect


def test_crossing_animates_while_paused(open_figure):
    driver = open_figure("river", "solver=you")
    page = driver.page
    page.mouse.click(*driver.stage_to_window(0.06, 0.49))
    page.mouse.click(*driver.stage_to_window(0.42, 0.5))
    expect(page.locator(".message")).to_contain_text("on the left bank, 3 to 2")
    page.mouse.click(*driver.stage_to_window(0.06, 0.35))
    page.mouse.click(*driver.stage_to_window(0.42, 0.5))
    page.wait_for_function("livefig.readouts.crossings === 1")
    page.get_by_role("button", name="Step back").click()
    page.wait_for_function("livefig.readouts.crossings === 0")


def test_timeline_scrubs_and_replays(open_figure):
    driver = open_figure("river", "speed=0.5")
    page = driver.page
    page.set_viewport_size(PHONE_VIEWPORT)
    scrubber = page.get_by_role("slider", name="Timeline")
    scrubber.scroll_into_view_if_needed()
    box, last_step = scrubber.bounding_box(), driver.readouts["last_step"]
    y = box["y"] + box["height"] / 2
    page.evaluate("livefig.play()")
    driver.drag((box["x"] + 7, y), (box["x"] + box["width"] / 2, y), device="touch")
    assert abs(driver.readouts["steps"] - last_step / 2) <= 1
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    assert len({tools.bounding_box()["y"] for tools in page.locator(".tools").all()}) == 1

    scrubber.press("End")
    page.get_by_role("button", name="Play again").click()
    page.wait_for_function("livefig.readouts.steps < 9 && livefig.readouts.status === 'running'")
    page.evaluate("livefig.pause().then(() => livefig.seek(12))")
    expect(scrubber).to_have_value("12")
    assert "whole number" in page.evaluate("livefig.seek(0.5).catch((error) => error.message)")

    page.evaluate("['step', 'step', 'back'].forEach((name) => document.querySelector(`[data-action=${name}]`).click())")
    page.evaluate("livefig.set({}).then(() => livefig.set({}))")
    assert driver.readouts["steps"] == 13
