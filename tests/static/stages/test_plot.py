"""The 2-D stage in a browser: fitted ranges, tools, legends, LaTeX and layouts."""

import io
from pathlib import Path

import numpy as np
import pytest
from page_driver import PageDriver
from phone import get_center, get_phone_options, swipe, tap
from PIL import Image
from playwright.sync_api import expect
from public_host import run_public_host

from livefig import manifest
from livefig.site.builder import build_site

SOURCE_DIRECTORY = Path(__file__).parents[2] / "sites" / "plots"
WAVES, POINTS, HEAT, DECAY, CHART = (*(f"stage-plot-{index}" for index in range(4)), "chart-0")


@pytest.fixture(scope="module")
def site_url(tmp_path_factory):
    output_directory = tmp_path_factory.mktemp("plots")
    build_site(manifest.create_file_manifest(sorted(SOURCE_DIRECTORY.glob("*.py"))), output_directory)
    with run_public_host(output_directory) as host_url:
        yield host_url


@pytest.fixture
def driver(module_driver, site_url):
    yield module_driver.navigate(f"{site_url}dashboard/", "")
    errors, module_driver.errors[:] = list(module_driver.errors), []
    assert errors == []


def evaluate_view(driver: PageDriver, slot, expression):
    """Evaluate `expression`, in which `view` is the Bokeh view in `slot`."""
    find_view = "Bokeh.index.roots.find((view) => view.el.parentElement.dataset.slot === slot)"
    return driver.page.evaluate(f"(slot) => {{ const view = {find_view}; return {expression}; }}", slot)


def get_limits(driver, slot):
    driver.flush()
    return evaluate_view(driver, slot, "[view.model.x_range, view.model.y_range].flatMap((r) => [r.start, r.end])")


def locate_point(driver, slot, x, y):
    driver.flush()
    offsets = f"[box.x + view.frame.x_scale.compute({x}), box.y + view.frame.y_scale.compute({y})]"
    return evaluate_view(driver, slot, f"((box) => {offsets})(view.el.getBoundingClientRect())")


def locate_legend_item(driver, slot, index):
    return get_center(driver.page.locator(f"[data-slot={slot}] .bk-item").nth(index))


def get_tooltip_words(driver):
    driver.flush()
    return " ".join(driver.page.locator(".plot-tooltip .bk-tooltip-row-value").all_inner_texts()).split()


def test_ranges_fit_finite_data_and_reach_the_model(driver):
    assert get_limits(driver, WAVES) == [0, 7, -12.5, 12.5]
    assert get_limits(driver, HEAT) == [0, 3.3, 0, 1.7]
    assert get_limits(driver, DECAY) == [0, 7, 0.0005, 2]
    assert driver.readouts["view_0"] == [0, 7, -12.5, 12.5]
    assert evaluate_view(driver, HEAT, "view.model.right[0].color_mapper.high") == 1
    left, right, bottom, top = get_limits(driver, POINTS)
    assert max(left, bottom) < 0
    width, height = evaluate_view(driver, POINTS, "[view.frame.bbox.width, view.frame.bbox.height]")
    assert (right - left) / width == pytest.approx((top - bottom) / height)


def test_ranges_grow_at_once_and_shrink_only_for_much_smaller_data(driver):
    for gain in (1.2, 0.6):
        driver.set_settings(gain=gain)
        driver.page.wait_for_timeout(400)
        assert get_limits(driver, WAVES)[2:] == [-12.5, 12.5]
    driver.set_settings(gain=3)
    assert get_limits(driver, WAVES)[2:] == [-40, 40]
    driver.set_settings(gain=0.1)
    driver.page.wait_for_function("livefig.readouts.view_0[3] === 1.25")


def test_drag_keeps_its_plot_and_holds_the_ranges(driver):
    limits = get_limits(driver, POINTS)
    driver.drag(locate_point(driver, POINTS, 1, 1), locate_point(driver, POINTS, 1, 4), release=False)
    assert get_limits(driver, POINTS) == limits
    assert (driver.readouts["plot"], driver.readouts["y"]) == (1, pytest.approx(4, abs=0.05))
    driver.page.mouse.down()
    driver.page.mouse.up()
    assert get_limits(driver, POINTS)[3] > 4


def test_hover_shows_undeclared_columns_and_follows_the_data(driver):
    driver.page.mouse.move(*locate_point(driver, WAVES, 3, -2))
    assert get_tooltip_words(driver) == ["172", "3.00"]
    expect(driver.page.locator(".plot-marker")).to_have_count(2)
    driver.page.mouse.move(*locate_point(driver, HEAT, 3.28, 1.68))
    assert get_tooltip_words(driver) == ["0.930"]
    driver.set_settings(gain=0.5)
    assert get_tooltip_words(driver) == ["0.465"]
    driver.page.mouse.move(0, 0)
    assert get_tooltip_words(driver) == []


def test_keyboard_shows_a_tooltip_under_a_strict_policy(create_driver, site_url):
    driver = create_driver()
    policy = {"Content-Security-Policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'"}
    driver.page.route("**/resonance/", lambda route: route.fulfill(response=route.fetch(), headers=policy))
    driver.page.goto(f"{site_url}resonance/")
    driver.page.wait_for_selector("html[data-state=live]")
    # The browser reports the inline script and styles that it blocks, and the page then loads them another way.
    driver.errors.clear()
    for _ in range(3):
        driver.stage.press("ArrowLeft")
        driver.stage.press("ArrowUp")
    words = get_tooltip_words(driver)
    driver.stage.press("ArrowLeft")
    assert [] != words != get_tooltip_words(driver)
    assert driver.page.locator(".plot-tooltip").evaluate("(tooltip) => getComputedStyle(tooltip).position") != "static"


def test_legend_click_hides_a_line_and_bypasses_the_model(driver):
    position = locate_legend_item(driver, WAVES, 1)
    driver.page.mouse.click(*position)
    assert get_limits(driver, WAVES)[2:] == [-1.25, 1.25]
    assert "kind" not in driver.readouts
    tap(driver.page, locate_legend_item(driver, WAVES, 1))
    assert get_limits(driver, WAVES)[2:] == [-12.5, 12.5]


def test_tap_selects_a_row_and_tells_the_model(driver):
    x, y = locate_point(driver, POINTS, 2, 2)
    tap(driver.page, (x - 12, y + 4))
    assert evaluate_view(driver, POINTS, "[...view.model.renderers[0].data_source.selected.indices]") == [1]
    assert [driver.readouts[name] for name in ("kind", "plot", "layer", "row")] == ["click", 1, "points", 1]


def test_pan_tool_makes_only_its_plot_navigable(driver):
    limits, other_limits = get_limits(driver, DECAY), get_limits(driver, WAVES)
    driver.drag(locate_point(driver, DECAY, 3, 0.1), locate_point(driver, DECAY, 2, 0.01))
    driver.set_settings(gain=1.1)
    assert get_limits(driver, DECAY) == pytest.approx([1, 8, 0.005, 20], rel=0.05)
    assert get_limits(driver, WAVES) == other_limits
    driver.page.mouse.dblclick(*locate_point(driver, DECAY, 3, 0.1))
    assert get_limits(driver, DECAY) == limits


def test_chart_has_tooltip_and_legend(driver):
    driver.page.locator(".chart").scroll_into_view_if_needed()
    tap(driver.page, locate_point(driver, CHART, 1, np.exp(-1)))
    assert get_tooltip_words(driver) == ["0.37"]
    driver.page.mouse.click(*locate_legend_item(driver, CHART, 0))
    assert evaluate_view(driver, CHART, "view.model.renderers[0].muted")


def test_formulas_are_typeset_in_each_theme(driver, site_url):
    expect(driver.page.locator(f"[data-slot={WAVES}] .bk-label svg")).to_have_attribute("aria-label", r"\sin\omega t")
    for scheme, ink in (("dark", (0xA6, 0xAD, 0xBA)), ("light", (0x64, 0x5F, 0x55))):
        driver.page.emulate_media(color_scheme=scheme)
        box = driver.page.locator(f"[data-slot={WAVES}]").bounding_box()
        # The x axis's label is the only thing in the last rows of the plot.
        pixels = driver.get_pixels()[round(box["height"]) - 16 : round(box["height"]), 20 : round(box["width"])]
        columns = np.nonzero(np.abs(pixels - ink).max(axis=2) < 50)[1]
        assert 12 < np.ptp(columns) < 30
    assert all(url.startswith((site_url, "blob:")) for url in driver.requested_urls)


def test_screenshot_has_every_plot(driver):
    driver.page.click("[data-action=menu]")
    with driver.page.expect_download() as download:
        driver.page.click("[data-action=png]")
    on_screen = Image.fromarray(driver.get_pixels().astype(np.uint8))
    saved = Image.open(io.BytesIO(download.value.path().read_bytes())).convert("RGB")
    difference = np.asarray(saved.resize((24, 16), Image.BOX), int) - on_screen.resize((24, 16), Image.BOX)
    assert np.abs(difference).mean() < 3


def test_phone_stacks_the_plots(driver):
    driver.page.set_viewport_size({"width": 320, "height": 640})
    boxes = [driver.page.locator(f"[data-slot={slot}]").bounding_box() for slot in (WAVES, POINTS, HEAT, DECAY)]
    assert all(box["width"] > 270 and box["height"] > 160 for box in boxes)
    assert np.all(np.diff([box["y"] for box in boxes]) > 160)


def test_touch_shows_a_tooltip_inside_the_figure_and_still_scrolls(create_driver, site_url):
    driver = create_driver(**get_phone_options(height=480)).load(f"{site_url}resonance/")
    tap(driver.page, locate_point(driver, "stage", 1, 2))
    assert get_tooltip_words(driver) == ["1.003", "4.986"]
    swipe(driver.page, locate_point(driver, "stage", 1, 2), locate_point(driver, "stage", 3.98, 2))
    assert float(get_tooltip_words(driver)[0]) == pytest.approx(3.98, abs=0.03)
    tooltip, stage = driver.page.locator(".plot-tooltip").bounding_box(), driver.stage.bounding_box()
    assert stage["x"] <= tooltip["x"] <= stage["x"] + stage["width"] - tooltip["width"]
    swipe(driver.page, locate_point(driver, "stage", 2, 1), locate_point(driver, "stage", 2, 4))
    assert driver.page.evaluate("scrollY") > 50
    assert get_tooltip_words(driver) == []
