"""The solar system page, in a browser."""

import io

import numpy as np
from page_driver import PHONE_VIEWPORT
from PIL import Image
from playwright.sync_api import expect

from livefig.figures.solar_system import figure

DATE = "date=2027-01-02"


def open_with_reduced_motion(open_figure, query):
    """Open the figure with camera transitions disabled."""
    driver = open_figure("solar-system", DATE)
    driver.page.emulate_media(reduced_motion="reduce")
    driver.page.get_by_role("button", name="Reset", exact=True).click()
    driver.set_settings(**query)
    driver.flush()
    return driver


def get_center(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_label_click_follows_planet_and_closing_card_restores_overview(open_figure):
    driver = open_figure("solar-system", DATE)
    page, card = driver.page, driver.page.get_by_role("region", name="Facts")
    expect(page.locator(".headline")).to_contain_text("2 January 2027")
    expect(card).to_be_hidden()
    label_center = get_center(driver.stage.get_by_text("Saturn"))
    assert driver.get_grip(*label_center)
    bodies = driver.get_frame("bodies")["bodies"]
    assert list(bodies["name"][bodies["highlight"] == 1]) == ["saturn"]
    page.mouse.click(*label_center)
    expect(card).to_contain_text("29.4 years")
    expect(driver.stage.get_by_text("Titan", exact=True)).to_be_visible()
    card.get_by_role("button", name="Close").click()
    expect(card).to_be_hidden()
    assert driver.settings["follow"] == "sun"


def test_lit_hemisphere_matches_time_of_day_at_true_scale(open_figure):
    def capture_earth(time):
        driver.set_settings(follow="sun", time=time)
        driver.flush()
        driver.set_settings(follow="earth")
        driver.flush()
        x, y = driver.stage_to_window(0.5, 0.5)
        # The globe's size follows the stage's width.
        side = 0.155 * driver.stage.bounding_box()["width"]
        png = driver.page.screenshot(clip={"x": x - side / 2, "y": y - side / 2, "width": side, "height": side})
        return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), int).T

    def measure_land_fraction(time):
        # On a busy machine a screenshot may show only the background.
        for _ in range(3):
            red, _, blue = capture_earth(time)
            if blue.mean() > 60:
                break
        assert blue.mean() > 60
        return (red > blue).mean()

    driver = open_with_reduced_motion(open_figure, {"scale": "true"})
    driver.page.wait_for_load_state("networkidle")
    # The camera is 40° west of the Sun.
    assert measure_land_fraction("08:00") > 0.6
    assert measure_land_fraction("20:00") < 0.1


def test_phone_layout_has_card_below_stage_and_buttons_in_one_row(open_figure):
    driver = open_with_reduced_motion(open_figure, {"follow": "jupiter"})
    driver.page.set_viewport_size(PHONE_VIEWPORT)
    card = driver.page.get_by_role("region", name="Facts")
    expect(card).to_be_visible()
    assert card.bounding_box()["y"] >= driver.stage_to_window(0, 1)[1]
    buttons = driver.page.locator(".side > .controls .control.button").all()
    assert len(buttons) == 3 and len({button.bounding_box()["y"] for button in buttons}) == 1


def test_card_does_not_overlap_wide_stage(open_figure):
    driver = open_with_reduced_motion(open_figure, {"follow": "earth"})
    card = driver.page.get_by_role("region", name="Facts")
    for width in (700, 1000, 1400):
        driver.page.set_viewport_size({"width": width, "height": 720})
        driver.flush()
        assert card.bounding_box()["x"] >= driver.stage_to_window(1, 0)[0] - 1
        assert card.evaluate("(card) => card.scrollHeight <= card.clientHeight")


def test_maps_are_small_and_credited(site):
    assert sum(path.stat().st_size for path in set(figure().files)) < 1_000_000
    assert "planet-maps.txt" in (site / "licences" / "index.html").read_text()
    assert "Oleg Pluton" in (site / "licences" / "planet-maps.txt").read_text()


def test_typing_date_or_time_pauses_clock(open_figure):
    driver = open_figure("solar-system", "speed=year", paused=False)
    page = driver.page
    date_box, time_box = (page.locator(f"[data-control={name}] input") for name in ("date", "time"))

    def play_steps():
        page.evaluate("livefig.play()")
        page.wait_for_function("(count) => livefig.readouts.steps > count", arg=driver.readouts["steps"] + 2)

    play_steps()
    date_box.focus()
    driver.flush()
    assert date_box.input_value() == driver.settings["date"]
    page.keyboard.type("07201969")
    driver.flush()
    assert date_box.input_value() == driver.settings["date"] == "1969-07-20"
    assert driver.readouts["jd"] == 2440423.0

    play_steps()
    expect(date_box).not_to_have_value("1969-07-20")
    page.get_by_text("More settings").click()
    time_box.focus()
    driver.flush()
    time_box.fill("20:17")
    time_box.press("Enter")
    driver.flush()
    assert time_box.input_value() == driver.settings["time"] == "20:17:00"

    date_box.fill("")
    date_box.blur()
    expect(date_box).to_have_value(driver.settings["date"])
