"""Browser tests of the cloth figure."""

import numpy as np
import pytest
from page_driver import PHONE_VIEWPORT
from players import run_steps

from sims.figures.cloth import Cloth

CLOTH_CENTER = (0.5, 0.42)


def get_points(driver, layer):
    return np.column_stack([driver.get_frame(layer)[layer][axis] for axis in "xyz"])


def is_blue(pixels):
    return pixels[..., 2] > pixels[..., 0] + 40


def is_red(pixels):
    return pixels[..., 0] > np.maximum(2 * pixels[..., 1], 100)


def open_settled_cloth(open_figure, query=""):
    """Return the driver of a cloth that has stopped swinging."""
    driver = open_figure("cloth", f"resolution=32&wind=0&damping=5&{query}")
    driver.step(120)
    return driver


@pytest.mark.parametrize("scene", ["hanging", "flag", "drape"])
def test_scene_fits_desktop_and_phone(open_figure, scene):
    driver = open_figure("cloth", f"scene={scene}&resolution=32")
    driver.step(150)
    for viewport in (driver.page.viewport_size, PHONE_VIEWPORT):
        driver.page.set_viewport_size(viewport)
        cloth = is_blue(driver.get_pixels())
        assert cloth.any(axis=1).mean() > 0.4
        assert not (cloth[[2, -3]].any() or cloth[:, [2, -3]].any())


@pytest.mark.parametrize("scene", ["hanging", "flag", "drape"])
def test_browser_matches_host(open_figure, scene):
    driver, cloth = open_figure("cloth", f"scene={scene}&resolution=25"), Cloth(scene=scene, resolution=25)
    driver.step(10)
    run_steps(cloth, 10)
    expected = np.column_stack([cloth.frame()["cloth"][axis] for axis in "xyz"])
    assert get_points(driver, "cloth") == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("device", ["mouse", "touch"])
def test_cloth_follows_drag_and_returns(open_figure, device):
    driver = open_settled_cloth(open_figure)
    rest_positions = get_points(driver, "cloth")
    driver.drag(driver.stage_to_window(*CLOTH_CENTER), driver.stage_to_window(0.64, 0.36), device=device, steps=4)
    assert (get_points(driver, "cloth") - rest_positions)[:, 0].max() > 0.15
    assert driver.readouts["torn"] == 0
    driver.step(300)
    assert get_points(driver, "cloth").mean(axis=0) == pytest.approx(rest_positions.mean(axis=0), abs=0.03)


def test_pin_stays_visible_behind_cloth(open_figure):
    driver = open_settled_cloth(open_figure)
    pixels = driver.get_pixels()
    rows, columns = np.nonzero(is_red(pixels))
    is_left_pin = (columns < pixels.shape[1] / 2) & (rows < rows.min() + 20)
    row, column = round(rows[is_left_pin].mean()), round(columns[is_left_pin].mean())
    x, y = driver.stage_to_window(0, 0)
    driver.drag(driver.stage_to_window(0.5, 0.55), (x + column - 25, y + row - 10), steps=15, release=False)
    pixels = driver.get_pixels()
    around_pin = pixels[row - 12 : row + 12, column - 12 : column + 12]
    assert (np.ptp(around_pin, axis=-1) > 40).mean() > 0.5
    assert is_red(around_pin).sum() >= 0.9 * is_left_pin.sum()


def test_hard_pull_tears_cloth(open_figure):
    driver = open_settled_cloth(open_figure)
    driver.drag(driver.stage_to_window(*CLOTH_CENTER), driver.stage_to_window(0.99, 0.99), steps=10)
    assert driver.readouts["torn"] > 0


def test_click_toggles_pin(open_figure):
    driver = open_settled_cloth(open_figure, "tool=pin")
    for pin_count in (3, 2):
        # Any sooner, and it would be a double click.
        driver.page.wait_for_timeout(500 * (pin_count == 2))
        driver.page.mouse.click(*driver.stage_to_window(*CLOTH_CENTER))
        driver.flush()
        assert len(get_points(driver, "pins")) == pin_count


def test_stroke_cuts_off_lower_half(open_figure):
    driver = open_settled_cloth(open_figure, "tool=cut")
    initial_pixel_count = is_blue(driver.get_pixels()).sum()
    driver.drag(driver.stage_to_window(0.1, CLOTH_CENTER[1]), driver.stage_to_window(0.9, CLOTH_CENTER[1]))
    driver.step(180)
    assert 0.2 < is_blue(driver.get_pixels()).sum() / initial_pixel_count < 0.8


def test_drag_moves_ball(open_figure):
    driver = open_figure("cloth", "scene=drape&resolution=24")
    [before] = get_points(driver, "ball")
    driver.drag(driver.stage_to_window(0.5, 0.5), driver.stage_to_window(0.7, 0.5), steps=2)
    assert get_points(driver, "ball")[0, 0] > before[0] + 0.15


def test_background_drag_only_orbits_camera(open_figure):
    driver = open_settled_cloth(open_figure)
    front_pixel_count, frame_hash = is_blue(driver.get_pixels()).sum(), driver.hash_frame()
    x, y = driver.stage_to_window(0.05, 0.9)
    driver.drag((x, y), (x + driver.stage.bounding_box()["height"], y))
    back_pixels = driver.get_pixels()
    assert is_blue(back_pixels).sum() < 0.2 * front_pixel_count < (back_pixels[..., 0] > back_pixels[..., 2] + 60).sum()
    assert driver.hash_frame() == frame_hash


def test_strain_legend_and_mesh_overlay(open_figure):
    driver = open_settled_cloth(open_figure)
    pixels_without_mesh = driver.get_pixels()
    driver.set_settings(show_mesh=True)
    is_particle_pixel = driver.get_pixels()[is_blue(pixels_without_mesh)].min(axis=1) > 170
    assert (
        is_particle_pixel.mean() > (pixels_without_mesh[is_blue(pixels_without_mesh)].min(axis=1) > 170).mean() + 0.05
    )
    driver.set_settings(show_mesh=False, resolution=33)
    fine_pixels, legend = driver.get_pixels(), driver.page.locator("[data-legend]")
    driver.set_settings(show_mesh=True)
    assert driver.get_pixels()[is_blue(fine_pixels)].mean() < 0.95 * fine_pixels[is_blue(fine_pixels)].mean()
    assert legend.count() == 0
    driver.set_settings(show_mesh=False, colour_by_strain=True)
    assert np.abs(driver.get_pixels() - fine_pixels)[is_blue(fine_pixels)].mean() > 15
    assert "Strain" in legend.inner_text()


@pytest.mark.parametrize("resolution", [9, 52, 100])
def test_draped_cloth_occludes_ball(open_figure, resolution):
    driver = open_figure("cloth", f"scene=drape&resolution={resolution}&self_collision=false")
    driver.step(45)
    pixels = driver.get_pixels()
    upper_pixels = pixels[: len(pixels) * 55 // 100]
    assert is_blue(upper_pixels).sum() > 2000
    assert not (upper_pixels[..., 0] > 1.8 * upper_pixels[..., 1]).any()
