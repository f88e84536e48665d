"""Links and embeds carry the position on the timeline."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect


def test_scrubbed_step_reaches_url_link_and_embed(open_figure):
    driver = open_figure("descent", paused=False)
    page = driver.page
    page.get_by_role("slider", name="Timeline").fill("17")
    page.wait_for_url(re.compile(r"paused=1&step=17$"))
    page.get_by_role("button", name="Embed").click()
    expect(page.get_by_role("textbox", name="Plain iframe")).to_have_value(re.compile("step=17"))
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Copy link").click()
    query = urlsplit(page.evaluate("navigator.clipboard.readText()")).query
    open_figure("descent")
    open_figure("descent", query, paused=False)
    page.wait_for_function("livefig.readouts.steps === 17")


def test_step_alone_opens_paused(open_figure):
    driver = open_figure("descent", "step=9", paused=False)
    driver.page.wait_for_function("livefig.readouts.steps >= 9")
    expect(driver.page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    assert driver.readouts["steps"] == 9


@pytest.mark.parametrize("text", ["-1", "2.5", "soon"])
def test_invalid_step_gets_notice(open_figure, text):
    driver = open_figure("descent", f"step={text}")
    assert driver.notices == [f"step must be a whole number; got {text}."] and driver.readouts["steps"] == 0


def test_step_beyond_furthest_is_computed(open_figure):
    driver = open_figure("robot")
    driver.step(150)
    expected = driver.hash_frame()
    open_figure("robot", "step=150")
    driver.page.wait_for_function("livefig.readouts.steps === 150")
    assert driver.hash_frame() == expected
