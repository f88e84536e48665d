"""A figure that cannot start names the cause and offers a retry."""

import pytest
from faulty_host import FAST_INTERVALS, FaultyHost, prepend
from playwright.sync_api import expect

from livefig.dev import static_server


@pytest.fixture
def first_figure(pages):
    return next(iter(pages))


@pytest.fixture
def faulty_host(site):
    """Serves the gallery, but injects faults into the files that match a pattern in `faults`."""
    host = FaultyHost(site)
    with static_server.serve_in_background(host) as gallery_url:
        yield gallery_url, host.faults
        host.faults.clear()


def load_failure_message(driver, url):
    driver.page.goto(url, wait_until="commit")
    driver.page.wait_for_selector("html[data-state=error]")
    expect(driver.page.get_by_role("button", name="Try again")).to_be_visible()
    expect(driver.page.locator(".loading")).to_be_hidden()
    driver.errors = []
    return driver.page.inner_text(".failure p")


@pytest.mark.parametrize("fault", ["missing", "cut off"])
@pytest.mark.parametrize("pattern", ["/page[.]", "/bokeh[.]", "/worker", "largest"])
def test_missing_or_truncated_file_is_reported(create_driver, faulty_host, site, first_figure, pattern, fault):
    gallery_url, faults = faulty_host
    if pattern == "largest":
        pattern = max((site / "runtime").glob("*.bin"), key=lambda path: path.stat().st_size).name[:6]
    faults[pattern] = fault
    assert fault in load_failure_message(create_driver(), f"{gallery_url}{first_figure}/")


def test_stalled_download_is_reported_and_retryable(create_driver, faulty_host, first_figure):
    gallery_url, faults = faulty_host
    faults |= {r"runtime/.*\.bin": "stalled", "/worker": prepend(FAST_INTERVALS)}
    driver = create_driver()
    assert "stalled" in load_failure_message(driver, f"{gallery_url}{first_figure}/?paused=1")
    expect(driver.page.locator(".poster img:visible")).not_to_have_js_property("naturalWidth", 0)
    faults.clear()
    with driver.page.expect_navigation():
        driver.page.get_by_role("button", name="Try again").click()
    assert driver.wait_for_state() == "live"


def test_file_url_is_reported(module_driver, site, figure_name):
    assert "file://" in load_failure_message(module_driver, (site / figure_name / "index.html").as_uri())


@pytest.mark.parametrize(
    ("script", "feature"),
    [
        ("WebAssembly.validate = () => false", "WebAssembly SIMD"),
        ("delete Promise.withResolvers", "Promise.withResolvers"),
        ("CSS.supports = () => false", "CSS light-dark()"),
        ("delete HTMLElement.prototype.popover", "popovers"),
    ],
)
def test_missing_feature_is_reported(create_driver, gallery_url, first_figure, script, feature):
    driver = create_driver()
    driver.context.add_init_script(script)
    assert f"lacks {feature}." in load_failure_message(driver, f"{gallery_url}{first_figure}/")


def test_paint_error_is_reported(create_driver, toy_url):
    driver = create_driver()
    driver.context.add_init_script("CanvasRenderingContext2D.prototype.arc = () => { throw Error('No circles.') }")
    assert load_failure_message(driver, f"{toy_url}puck/") == "No circles."


def test_dead_worker_is_reported(create_driver, toy_url):
    driver = create_driver()
    driver.page.clock.install()
    (worker,) = driver.load(f"{toy_url}puck/").page.workers
    with worker.expect_event("close"):
        worker.evaluate("setTimeout(() => close(), 50)")
    driver.page.clock.run_for(35_000)
    driver.page.wait_for_selector("html[data-state=error]")
    assert "stopped" in driver.page.inner_text(".failure p")
