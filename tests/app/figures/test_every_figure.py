"""What every figure does, in a browser, for each entry in panel.yaml."""

import re
from types import SimpleNamespace
from urllib.parse import parse_qs, urlencode, urlsplit

import numpy as np
import pytest
from axe import find_violations
from browsers.probes import VIEWS, assert_frame_matches_host, get_drag_grips
from download_checks import export_tables
from page_driver import PHONE_VIEWPORT
from players import create_player
from playwright.sync_api import expect

from sims.settings import format_value


@pytest.fixture
def figure(pages, figure_name):
    return pages[figure_name].figure


@pytest.fixture
def driver(open_figure, figure_name):
    return open_figure(figure_name)


@pytest.fixture
def slider(figure, driver):
    """A setting whose slider is visible once "More settings" is expanded."""
    driver.page.locator(".more summary").click()
    return figure.settings[driver.page.locator(".control.slider:visible").first.get_attribute("data-control")]


@pytest.fixture(scope="module")
def baseline(module_driver, gallery_url, pages, figure_name):
    """The first position that accepts a drag, if any, and the state after six steps with no input."""
    driver = module_driver.navigate(f"{gallery_url}{figure_name}/", "paused=1")
    grip = driver.find_grip(*get_drag_grips(pages[figure_name].figure.has_prose_stage))
    driver.step(6)
    return SimpleNamespace(grip=grip, frame_hash=driver.hash_frame(), pixels=None if grip else driver.get_pixels())


def parse_query(url):
    return {name: values[0] for name, values in parse_qs(urlsplit(url).query).items()}


def test_page_has_required_content_and_no_external_requests(driver, figure, gallery_url):
    page = driver.page
    assert [url for url in driver.requested_urls if not url.startswith((gallery_url, "blob:", "data:"))] == []
    assert 3 <= page.locator(".side > .controls > .control:not(.button):visible").count() <= 5
    assert page.locator("article math").count() > 0
    assert page.locator("article a[href^='?']").count() >= 3
    assert page.locator(".listing .k").count() > 10
    assert f"class {figure.model.__name__}" in " ".join(page.locator(".listing pre").all_text_contents())
    expect(page.locator(".hint > span").last).not_to_be_empty()
    assert len(driver.stage.get_attribute("aria-label")) > 40


def test_poster_exists_for_each_theme(pages, figure_name):
    assert set(pages[figure_name].pictures) == {"light", "dark"}


def test_browser_matches_host(driver, pages, figure_name):
    views = driver.page.evaluate(VIEWS)
    driver.step(5)
    assert_frame_matches_host(pages[figure_name], views, 5, driver.get_frame())


def test_play_pause_step_and_reset(driver):
    page, initial_hash = driver.page, driver.hash_frame()
    page.get_by_role("button", name="Single step").click()
    page.wait_for_function("livefig.readouts.steps === 1")
    page.get_by_role("button", name="Play", exact=True).click()
    page.wait_for_function("livefig.readouts.steps > 5")
    page.get_by_role("button", name="Pause").click()
    driver.flush()
    steps = driver.readouts["steps"]
    assert driver.hash_frame() != initial_hash
    assert driver.step(3)["ms"] >= 0
    assert driver.readouts["steps"] == steps + 3
    page.get_by_role("button", name="Reset", exact=True).click()
    driver.flush()
    assert driver.readouts["steps"] == 0
    assert driver.hash_frame() == initial_hash


def test_seed_determines_run(open_figure, figure_name):
    driver = open_figure(figure_name, "seed=7")
    driver.step(12)
    expected = driver.hash_frame()
    open_figure(figure_name, "seed=7")
    for _ in range(4):
        driver.step(3)
    assert driver.hash_frame() == expected


def test_widget_url_and_value_agree(driver, slider, open_figure, figure_name):
    page, name = driver.page, slider.name
    before, history_length = driver.settings[name], page.evaluate("history.length")
    control = page.locator(f"[data-control={name}]")
    control.get_by_role("slider").press("ArrowLeft" if before >= slider.get_soft_bounds()[1] else "ArrowRight")
    page.wait_for_url(re.compile(f"[?&]{name}="))
    value = driver.settings[name]
    assert value != before
    assert float(parse_query(page.url)[name]) == value
    assert float(control.get_by_role("textbox").input_value()) == pytest.approx(value, rel=1e-4)
    assert page.evaluate("history.length") == history_length

    page.get_by_role("button", name="Copy link").click()
    expect(page.locator(".toast")).to_be_visible()
    link = page.evaluate("navigator.clipboard.readText()")
    settings = driver.settings
    assert open_figure(figure_name).settings[name] == before
    assert open_figure(figure_name, urlsplit(link).query).settings == settings


def test_invalid_value_is_refused_by_name(driver, slider, open_figure, figure_name):
    defaults, out_of_range = driver.settings, slider.bounds[1] + 1
    message = driver.page.evaluate("(s) => livefig.set(s).catch((error) => error.message)", {slider.name: out_of_range})
    assert slider.name in message and format_value(slider.bounds[1]) in message

    open_figure(figure_name, urlencode({slider.name: "<img src=x>", "state": "1.nonsense"}))
    assert driver.settings == defaults
    value_notice, state_notice = driver.notices
    assert slider.name in value_notice and "<img src=x>" in value_notice and "state" in state_notice


def test_no_requests_while_paused_or_off_screen(driver):
    page = driver.page

    def count_requests():
        driver.flush()
        before = page.evaluate("requests")
        page.wait_for_timeout(300)
        return page.evaluate("requests") - before

    assert count_requests() == 0
    page.evaluate("scrollTo({top: 1e6, behavior: 'instant'})")
    driver.flush()
    page.evaluate("livefig.play()")
    assert count_requests() == 0
    assert driver.readouts["steps"] == 0
    page.evaluate("scrollTo({top: 0, behavior: 'instant'})")
    page.wait_for_function("livefig.readouts.steps > 0")


def test_reduced_motion_starts_paused(driver):
    driver.page.emulate_media(reduced_motion="reduce")
    driver.page.evaluate("history.replaceState(null, '', '?&'); dispatchEvent(new PopStateEvent('popstate'))")
    driver.flush()
    driver.flush()
    expect(driver.page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    assert driver.readouts["steps"] == 0


@pytest.mark.parametrize("device", ["mouse", "touch", "pen"])
def test_drag_changes_state_or_camera(baseline, driver, device):
    x, y = baseline.grip or driver.stage_to_window(0.5, 0.5)
    driver.drag((x, y), (x + 70, y - 20), device=device, steps=1)
    driver.stage.dispatch_event("pointerleave")
    driver.flush()
    if baseline.grip:
        assert driver.hash_frame() != baseline.frame_hash
    else:
        driver.stage.blur()
        assert np.mean(np.abs(driver.get_pixels() - baseline.pixels) > 16) > 0.005
    assert driver.page.evaluate("scrollY") == 0


def test_release_outside_stage_ends_drag(baseline, driver):
    driver.drag(baseline.grip or driver.stage_to_window(0.5, 0.5), (2, 2), release=False)
    assert driver.stage.get_attribute("data-pressed") is not None
    driver.page.mouse.up()
    expect(driver.stage).not_to_have_attribute("data-pressed", "")


def test_wheel_and_swipe_scroll_page(driver):
    page = driver.page
    if driver.page.locator("[data-drawing=on]").count():
        page.get_by_role("button", name="Scroll", exact=True).click()
    x, y = driver.find_grip("", "stroke", near=(0.05, 0.9))
    driver.drag((x, y), (x, y - 150), device="touch")
    page.wait_for_function("scrollY > 0")
    page.evaluate("scrollTo({top: 0, behavior: 'instant'})")
    page.mouse.move(*driver.stage_to_window(0.5, 0.5))
    page.mouse.wheel(0, 120)
    page.wait_for_function("scrollY > 0")


def test_stage_and_controls_are_keyboard_accessible(driver):
    page = driver.page
    driver.stage.focus()
    for key in ("ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("[data-pressed] .crosshair")).to_be_visible()
    for key in ("ArrowUp", "Enter", "Space"):
        page.keyboard.press(key)
    page.wait_for_function("livefig.readouts.steps > 0")
    page.keyboard.press("Space")

    page.locator(".more summary").press("Enter")
    for control in page.locator(".control:visible").all():
        assert re.search(r'- (slider|combobox|switch|textbox|button) "\w', control.aria_snapshot())


def test_phone_layout_and_dark_theme(driver):
    page = driver.page
    page.set_viewport_size(PHONE_VIEWPORT)
    page.evaluate("scrollTo({ top: 0, behavior: 'instant' })")
    play = page.locator("[data-action=play]").bounding_box()
    assert play["y"] + play["height"] <= PHONE_VIEWPORT["height"]
    assert page.locator("[data-action=link]").bounding_box()["y"] == pytest.approx(play["y"], abs=1)
    page.locator(".more summary").click()
    driver.flush()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE_VIEWPORT["width"]
    assert driver.stage.bounding_box()["width"] >= 290
    light = driver.stage.screenshot()
    page.emulate_media(color_scheme="dark")
    driver.flush()
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(21, 23, 28)"
    assert driver.stage.screenshot() != light


def test_no_serious_axe_violations(driver):
    driver.step(5)
    driver.page.locator(".more summary").click()
    driver.page.get_by_role("button", name="Save", exact=True).click()
    violations = find_violations(driver.page)
    driver.page.keyboard.press("Escape")
    assert violations == []


def test_full_screen(driver):
    height = driver.stage.bounding_box()["height"]
    driver.page.get_by_role("button", name="Full screen").click()
    driver.page.wait_for_function("document.fullscreenElement")
    assert driver.stage.bounding_box()["height"] > height
    driver.page.get_by_role("button", name="Leave full screen").click()
    driver.page.wait_for_function("!document.fullscreenElement")


def test_csv_dialog_lists_model_tables(driver, figure):
    page, player = driver.page, create_player(figure.model)
    driver.step(2)
    player.step(2)
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_role("menuitem", name="Download the numbers").click()
    expect(page.locator("dialog[open]")).to_be_visible()
    names = [text.split(" (")[0] for text in page.locator("dialog[open] option").all_inner_texts()]
    page.keyboard.press("Escape")
    assert names == ["Everything", *export_tables(player), "readouts", "settings"]
