"""Ctrl+Z undoes one edit wherever the focus is, and every field agrees with the model afterwards."""

from playwright.sync_api import expect


def test_undo_in_number_field_reverts_one_value(open_figure):
    driver = open_figure("gravity", "selected=2")
    page = driver.page
    page.locator(".more summary").click()
    field = page.locator("[data-control=mass] .caption input")
    for text in "0.05", "0.3":
        field.fill(text)
        field.press("Enter")
        driver.step(5)
    field.fill("7")
    for expected in "0.3", "0.05", "1":
        page.keyboard.press("Control+z")
        expect(field).to_have_value(expected)
        driver.flush()
        assert driver.settings["mass"] == float(expected)


def test_undo_reverts_whole_slider_drag(open_figure):
    driver = open_figure("gravity", "selected=2")
    driver.page.locator(".more summary").click()
    handle = driver.page.locator("[data-control=mass] .noUi-handle")
    handle.scroll_into_view_if_needed()
    masses = [1]
    for _ in range(2):
        box = handle.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        driver.drag((x, y), (x - 40, y))
        masses.append(driver.settings["mass"])
    assert masses[2] < masses[1] < masses[0]
    for expected in masses[1], masses[0]:
        driver.page.keyboard.press("Control+z")
        driver.flush()
        assert driver.settings["mass"] == expected


def test_undo_after_using_control_reverts_stroke(open_figure):
    driver = open_figure("draw-a-curve")
    driver.drag(driver.stage_to_window(0.3, 0.4), driver.stage_to_window(0.7, 0.6))
    assert driver.settings["preset"] == "own"
    field = driver.page.locator("[data-control=units] .caption input")
    field.fill("12")
    field.press("Enter")
    driver.flush()
    driver.page.keyboard.press("Control+z")
    driver.flush()
    assert (driver.settings["preset"], driver.settings["units"], field.input_value()) == ("waves", 12, "12")
