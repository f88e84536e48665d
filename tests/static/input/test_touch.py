"""Swipes, taps and layout on a phone, with real touch events."""

import re

import pytest
from page_driver import PageDriver
from phone import MIN_TARGET_PX, get_center, get_phone_options, is_on_screen, scroll_to, swipe, tap
from playwright.sync_api import expect

from livefig.dev import static_server

#: The query at which each figure is for drawing.
DRAWING_QUERIES = {
    "draw-a-curve": "",
    "classifier": "",
    "distributions": "",
    "regression": "tool=paint",
    "clusters": "tool=paint",
    "smoke": "tool=obstacle",
    "particles": "scene=empty&tool=build",
}
MOUSE_WORDS = re.compile(r"hover|wasd|shift|ctrl|click|arrow keys|the wheel", re.IGNORECASE)
#: Returns each element's bounding box, and whether a tap at its centre would hit it.
MEASURE_TARGETS = """(targets) => targets.map((target) => {
  const { x, y, width, height } = target.getBoundingClientRect();
  return { x, y, width, height, isHit: target.contains(document.elementFromPoint(x + width / 2, y + height / 2)) };
})"""


@pytest.fixture(scope="module")
def phone(browser):
    driver = PageDriver(browser, **get_phone_options())
    yield driver
    driver.close()
    assert driver.errors == []


@pytest.fixture
def open_figure(phone, gallery_url, pages):
    def open_figure(name, query=""):
        if name not in pages:
            pytest.skip(f"--figure leaves out {name}")
        phone.load(f"{gallery_url}{name}/?paused=1&{query}").flush()
        return phone

    return open_figure


@pytest.fixture
def open_embed(phone, gallery_url, pages, tmp_path):
    """Returns the frame of a <live-fig> in a long page on another origin, scrolled to the figure."""

    def open_embed(name):
        if name not in pages:
            pytest.skip(f"--figure leaves out {name}")
        (tmp_path / "index.html").write_text(
            '<!doctype html><meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">'
            f'<body style="margin: 0; padding: 700px 8px"><script src="{gallery_url}embed.js"></script>'
            f'<live-fig src="{gallery_url}{name}/?paused=1"></live-fig>'
        )
        with static_server.serve_in_background(tmp_path) as host:
            phone.page.goto(host.replace(static_server.LOOPBACK, "localhost"))
        scroll_to(phone.page, 650)
        expect(phone.page.locator("live-fig")).to_have_attribute("state", "live", timeout=60_000)
        return phone.page.locator("live-fig iframe").element_handle().content_frame()

    return open_embed


def get_scroll_y(page):
    return page.evaluate("scrollY")


def get_position(frame, x_fraction, y_fraction):
    box = frame.locator("[data-stage]").bounding_box()
    return box["x"] + x_fraction * box["width"], box["y"] + y_fraction * box["height"]


def swipe_up(page, frame, **options):
    """Swipe straight up on the stage, and return how far the page scrolled."""
    before = get_scroll_y(page)
    x, y = get_position(frame, 0.3, 0.4)
    swipe(page, (x, y), (x, y - 120), frame=frame, **options)
    return get_scroll_y(page) - before


@pytest.mark.parametrize("name", DRAWING_QUERIES)
def test_first_vertical_stroke_draws_and_page_can_still_scroll(open_figure, name):
    driver = open_figure(name, DRAWING_QUERIES[name])
    page, initial = driver.page, driver.hash_frame()
    assert swipe_up(page, page) == 0
    driver.flush()
    assert driver.hash_frame() != initial

    assert swipe_up(page, page, finger_count=2) > 20
    scroll_to(page, 0)
    page.get_by_role("button", name="Scroll", exact=True).tap()
    after_stroke = driver.hash_frame()
    assert swipe_up(page, page) > 20
    scroll_to(page, 0)
    tap(page, get_position(page, 0.7, 0.3))
    assert driver.hash_frame() == after_stroke
    assert swipe_up(page, page) == 0


def test_embedded_drawing_figure_draws_and_releases_swipes(phone, open_embed):
    page, frame = phone.page, open_embed("draw-a-curve")
    assert swipe_up(page, frame) == 0
    assert frame.evaluate("livefig.settings.preset") == "own"
    button = frame.get_by_role("button", name="Scroll", exact=True)
    assert is_on_screen(button)
    button.tap()
    assert swipe_up(page, frame) > 20
    frame.locator(".entry", has_text="Draw").tap()
    expect(button).to_be_visible()


def test_tap_with_jitter_keeps_curve(open_figure):
    driver = open_figure("draw-a-curve")
    preset = driver.settings["preset"]
    x, y = get_position(driver.page, 0.5, 0.3)
    # Chromium drops such small moves from touch events, but other browsers deliver them.
    for event_type, offset in (("pointerdown", 0), ("pointermove", 6), ("pointerup", 6)):
        details = {"pointerType": "touch", "isPrimary": True, "clientX": x + offset, "clientY": y}
        driver.stage.dispatch_event(event_type, details)
        driver.flush()
    assert driver.settings["preset"] == preset != "own"


@pytest.mark.parametrize(("name", "query"), [("maze", ""), ("robot", "tool=wall")])
def test_entering_tap_paints_nothing_and_done_stays_on_screen(open_figure, name, query):
    driver = open_figure(name, query)
    page, initial = driver.page, driver.hash_frame()
    position = get_position(page, 0.55, 0.3)
    tap(page, position)
    driver.flush()
    assert driver.hash_frame() == initial
    tap(page, position)
    driver.flush()
    assert driver.hash_frame() != initial

    scroll_to(page, 350)
    done = page.get_by_role("button", name="Done")
    expect(done).to_be_in_viewport(ratio=0.95)
    tap(page, get_center(done))
    swipe(page, (160, 200), (160, 100))
    assert get_scroll_y(page) > 370


def test_done_button_follows_cross_origin_scroll(phone, open_embed):
    page, frame = phone.page, open_embed("maze")
    tap(page, get_position(frame, 0.5, 0.3), frame=frame)
    scroll_to(page, 950)
    done = frame.get_by_role("button", name="Done")
    expect(done).to_be_in_viewport(ratio=0.95)
    assert is_on_screen(done)
    scroll_to(page, 0)
    expect(done).to_be_hidden()


def test_phone_layout(open_figure, pages, figure_name):
    page = open_figure(figure_name).page
    hints = page.locator(".hint > span").evaluate_all(
        "(lines) => lines.map((line) => (line.querySelector('.for-touch') ?? line).textContent)"
    )
    assert page.locator(".hint").inner_text() in hints
    assert not any(map(MOUSE_WORDS.search, hints))

    for width, height in ((320, 568), (390, 664)):
        page.set_viewport_size({"width": width, "height": height})
        for scroll_y in (0, 60, 200):
            scroll_to(page, scroll_y)
            boxes = page.locator(".tools > button, .timeline input").evaluate_all(MEASURE_TARGETS)
            assert boxes
            for box in boxes:
                assert min(box["width"], box["height"]) >= MIN_TARGET_PX
                assert 0 <= box["x"] <= width - box["width"] and 0 <= box["y"] <= height - box["height"]
                assert box["isHit"]
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.set_viewport_size(get_phone_options()["viewport"])

    names = list(pages)
    expect(page.get_by_role("link", name="All figures")).to_have_attribute("href", "../")
    next_links = page.locator("a[rel=next]").evaluate_all("(links) => links.map((link) => link.getAttribute('href'))")
    next_name = names[(names.index(figure_name) + 1) % len(names)]
    assert next_links == ([] if next_name == figure_name else [f"../{next_name}/"])
