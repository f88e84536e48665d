"""Builds the examples once, and opens each in a browser. `shared_driver` requires a clean console."""

from pathlib import Path

import pytest

from livefig.dev import static_server
from livefig.manifest import create_file_manifest
from livefig.site.builder import build_site

EXAMPLE_PATHS = sorted((Path(__file__).parents[2] / "examples").glob("*.py"))


@pytest.fixture(scope="module")
def site_url(tmp_path_factory):
    output_directory = tmp_path_factory.mktemp("examples")
    build_site(create_file_manifest(EXAMPLE_PATHS), output_directory)
    with static_server.serve_in_background(output_directory) as url:
        yield url


def check_pong(driver):
    keyboard = driver.page.keyboard
    driver.stage.focus()
    initial_top = driver.get_frame()["paddles"]["top"][0]
    keyboard.down("ArrowDown")
    driver.step(10)
    keyboard.up("ArrowDown")
    driver.step(10)
    assert driver.get_frame()["paddles"]["top"][0] == pytest.approx(initial_top - 0.4)
    crosshair = driver.page.locator(".crosshair")
    assert crosshair.is_hidden()
    # This makes the keyboard help fade, which would otherwise cover the paddle.
    assert driver.stage.get_attribute("data-key-pressed") is not None
    keyboard.press("Alt+ArrowDown")
    assert crosshair.is_visible()


def check_eliza(driver):
    text_box = driver.page.locator("[data-control=sentence] input")
    for _ in range(5):
        text_box.fill("I cannot find my <b>keys")
        text_box.press("Enter")
        driver.flush()
        assert text_box.input_value() == ""
    rows = driver.page.locator("[role=log] > *")
    assert (rows.count(), rows.last.inner_text()) == (16, "What makes you think that you cannot find your b keys?")
    stage_box, first_box, last_box = (item.bounding_box() for item in (driver.stage, rows.first, rows.last))
    assert first_box["y"] < stage_box["y"] < last_box["y"] < stage_box["y"] + stage_box["height"] - last_box["height"]


INTERACTION_CHECKS = {"pong": check_pong, "eliza": check_eliza}


@pytest.mark.parametrize("name", [path.stem for path in EXAMPLE_PATHS])
def test_example_is_live_and_draws(site_url, shared_driver, name):
    driver = shared_driver.load(f"{site_url}{name}/?paused=1")
    driver.step(3)
    pixels = driver.get_pixels()
    is_foreground = abs(pixels - pixels[10, 10]).max(axis=2) > 40
    assert is_foreground[40:-40, 80:-80].mean() > 0.002 and driver.notices == []
    if name in INTERACTION_CHECKS:
        INTERACTION_CHECKS[name](driver)
