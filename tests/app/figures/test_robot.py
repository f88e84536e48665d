"""The robot, driven with real keys and a real finger."""


def test_arrow_keys_drive_and_alt_arrows_move_crosshair(open_figure):
    driver = open_figure("robot", "plan=hall&slip=0")
    driver.stage.focus()
    for key in ["ArrowLeft"] * 15 + ["ArrowDown"] * 11 + ["ArrowRight", "ArrowUp", "ArrowUp"]:
        driver.page.keyboard.press(key)
    driver.flush()
    assert driver.readouts["truth"] == "column 2, row 3" and driver.settings["driver"] == "drive"
    driver.page.keyboard.press("Alt+ArrowUp")
    driver.flush()
    assert driver.readouts["steps"] == 29 and driver.page.locator(".crosshair").is_visible()


def test_touch_drag_kidnaps_and_tap_drives(open_figure):
    driver = open_figure("robot", "plan=hall&slip=0")
    driver.drag(driver.find_grip("hold", near=(0, 0.5)), driver.stage_to_window(0.25, 0.48), device="touch")
    assert driver.readouts["truth"] == "column 8, row 6"
    driver.page.touchscreen.tap(*driver.stage_to_window(0.45, 0.48))
    driver.page.wait_for_function("livefig.readouts.truth === 'column 9, row 6'")
