"""Browser tests of the smoke figure."""

from livefig.figures.smoke import SIGNED_PALETTE
from sims.toolkit import url_state


def get_pixel(driver, x_fraction, y_fraction):
    pixels = driver.get_pixels()
    return pixels[int(y_fraction * pixels.shape[0]), int(x_fraction * pixels.shape[1])]


def test_painted_dye_is_drawn_until_view_changes(open_figure):
    driver = open_figure("smoke", f"dye=third&state={url_state.encode_state([])}")
    driver.drag(driver.stage_to_window(0.1, 0.3), driver.stage_to_window(0.4, 0.3))
    red, _, blue = get_pixel(driver, 0.25, 0.3)
    assert blue > 200 and red < 80
    assert get_pixel(driver, 0.25, 0.7).max() == get_pixel(driver, 0.75, 0.3).max() == 0
    driver.set_settings(view="vorticity")
    assert bytes(get_pixel(driver, 0.25, 0.3).tolist()).hex() == SIGNED_PALETTE[128][1:].lower()
