"""The maze, with a real pointer."""

import pytest


def test_goal_drag_updates_path_and_wall_persists_in_link(open_figure):
    driver = open_figure("maze", "world=empty")
    driver.drag(driver.find_grip("hold", near=(0.4, 0.37)), driver.stage_to_window(0.4, 0.67), release=False)
    driver.flush()
    drag_cost = driver.readouts["cost"]
    assert drag_cost == pytest.approx(23, abs=1.5)
    driver.page.mouse.up()
    driver.flush()
    driver.page.wait_for_function("location.search.includes('state=')")
    initial_query = driver.page.evaluate("location.search")
    driver.drag(driver.stage_to_window(0.27, 0.3), driver.stage_to_window(0.27, 0.995))
    driver.page.wait_for_function("(before) => location.search !== before", arg=initial_query)
    walled_cost = driver.readouts["cost"]
    assert walled_cost > drag_cost + 10
    driver.load(driver.page.url).step(10_000)
    assert driver.readouts["cost"] == walled_cost
