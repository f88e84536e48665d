"""Browser tests of the particles figure."""

from urllib.parse import urlsplit

from playwright.sync_api import expect


def test_link_restores_drawn_bridge(open_figure):
    driver = open_figure("particles", "scene=empty&tool=build&part=bridge")
    driver.drag(driver.stage_to_window(0.2, 0.5), driver.stage_to_window(0.8, 0.5))
    driver.page.wait_for_url(lambda url: "state=" in url)
    beams, query = driver.get_frame("beams")["beams"]["x0"], urlsplit(driver.page.url).query
    assert len(beams) > 20
    assert open_figure("particles").readouts["particles"] > 100
    assert abs(open_figure("particles", query).get_frame("beams")["beams"]["x0"] - beams).max() < 1e-3


def test_next_constraint_draws_one_correction(open_figure):
    driver = open_figure("particles", "scene=lesson")
    for count in (1, 2):
        driver.page.get_by_role("button", name="Next constraint").click()
        expect(driver.page.get_by_text(f"Pass 1, constraint {count}: distance")).to_be_visible()
    frame = driver.get_frame("correction", "corrected")
    assert len(frame["correction"]["x"]) == 2 * len(frame["corrected"]["x"]) > 0


def test_next_gesture_clears_notice(open_figure):
    driver = open_figure("particles", "scene=empty&tool=build&part=bridge")
    for position, notice_count in (((0.7, 0.3), 0), ((0.7, 0.3), 1), ((0.7, 0.7), 0)):
        driver.page.mouse.click(*driver.stage_to_window(*position))
        driver.flush()
        assert len(driver.notices) == notice_count
