"""The regression page in a browser."""


def test_fit_updates_during_drag(open_figure):
    driver = open_figure("regression")
    before = driver.readouts
    driver.drag(
        driver.find_grip("hold", near=(0.3, 0.5)), driver.stage_to_window(0.2, 0.1), device="touch", release=False
    )
    assert driver.readouts["points"] == before["points"]
    assert driver.readouts["training_error"] > 1.5 * before["training_error"]
    assert driver.readouts["held_out_error"] > before["held_out_error"]


def test_dragging_fit_to_corner_zeroes_weight(open_figure):
    driver = open_figure("regression", "degree=3&panels=weights")
    assert driver.readouts["weights_in_use"] != "1 of 3"
    driver.drag(driver.find_grip("hold"), driver.stage_to_window(0.46, 0.1))
    assert driver.settings["strength"] > 0.06
    assert driver.readouts["weights_in_use"] == "1 of 3"
