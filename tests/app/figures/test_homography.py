"""The homography page in a browser."""


def test_dragged_book_is_found_again(open_figure):
    driver = open_figure("homography", "paused=1")
    driver.drag(driver.stage_to_window(0.67, 0.5), driver.stage_to_window(0.6, 0.45))
    driver.page.wait_for_function("livefig.readouts.status === 'found'")
    assert driver.readouts["error"] < 2 and driver.readouts["inliers"] > 50
