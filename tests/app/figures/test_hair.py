"""Browser tests of the hair figure."""

import numpy as np
from playwright.sync_api import expect


def get_hair_mask(driver):
    """Return a mask of the stage's pixels that have the colour of hair."""
    pixels = driver.get_pixels()
    return pixels[..., 0] > pixels[..., 2] + 50


def test_comb_drag_moves_drawn_hair(open_figure):
    driver = open_figure("hair", "wind=0&strands=200")
    driver.step(60)
    before = get_hair_mask(driver)
    rows, columns = np.nonzero(before)
    assert before.mean() > 0.03
    is_low = rows > 0.6 * len(before)
    x_fraction, y_fraction = columns[is_low].mean() / before.shape[1], rows[is_low].mean() / len(before)
    driver.drag(
        driver.stage_to_window(x_fraction - 0.05, y_fraction),
        driver.stage_to_window(x_fraction + 0.3, y_fraction - 0.2),
        steps=2,
    )
    assert np.nonzero(get_hair_mask(driver))[1].max() > columns.max() + 40


def test_explicit_euler_shows_divergence_message(open_figure):
    driver = open_figure("hair", "strands=60&integrator=explicit")
    message = driver.page.locator(".message")
    expect(message).to_contain_text("Unstable")
    driver.step(400)
    expect(message).to_contain_text("Diverged: explicit Euler needs a step under")
    driver.set_settings(integrator="semi_implicit")
    expect(message).to_be_empty()
