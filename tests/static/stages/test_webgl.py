"""Without WebGL, or after losing it, a figure recovers or reports the cause."""

import pytest
from playwright.sync_api import expect

DISABLE_WEBGL = """const { getContext } = HTMLCanvasElement.prototype;
HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
  return kind.startsWith("webgl") ? null : getContext.call(this, kind, ...rest);
}"""
LOSE_CONTEXT = """document.querySelector(".picture > canvas").getContext("webgl2")
  .getExtension("WEBGL_lose_context").loseContext()"""


@pytest.fixture
def descent_url(pages, gallery_url):
    if "descent" not in pages:
        pytest.skip("this needs a figure with a 2-D and a 3-D stage")
    return f"{gallery_url}descent/?paused=1&view=3d"


def expect_stage(driver, index):
    expect(driver.stage.locator(".picture:not(.inactive)")).to_have_attribute(
        "data-slot", f"stage-{index}", timeout=60_000
    )


def test_missing_webgl_falls_back_to_2d_stage(create_driver, descent_url):
    driver = create_driver()
    driver.context.add_init_script(DISABLE_WEBGL)
    driver.load(descent_url)
    for _ in range(2):
        driver.page.wait_for_function("livefig.settings.view === 'map'")
        expect_stage(driver, 0)
        (notice,) = driver.notices
        assert "WebGL 2, which this browser lacks" in notice
        driver.page.get_by_role("button", name="Dismiss").click()
        driver.page.get_by_role("button", name="3-D").click()
        driver.page.wait_for_selector(".notices p")
    driver.step(3)
    assert driver.readouts["steps"] == 3


def test_lost_context_falls_back_and_can_be_reselected(create_driver, descent_url):
    driver = create_driver().load(descent_url)
    driver.step(3)
    driver.page.evaluate(LOSE_CONTEXT)
    driver.page.wait_for_function("livefig.settings.view === 'map'")
    expect_stage(driver, 0)
    assert "took away" in driver.notices[0]
    driver.page.get_by_role("button", name="3-D").click()
    expect_stage(driver, 1)
    (canvas,) = driver.stage.locator(".picture > canvas").all()
    assert not canvas.evaluate("(canvas) => canvas.getContext('webgl2').isContextLost()")
    assert driver.readouts["steps"] == 3
    driver.errors = [error for error in driver.errors if "context" not in error.lower()]


@pytest.mark.parametrize("lost", [False, True], ids=["absent", "lost"])
def test_3d_only_figure_reports_webgl_failure(create_driver, pages, gallery_url, lost):
    if "cloth" not in pages:
        pytest.skip("this needs the cloth")
    driver = create_driver()
    if lost:
        driver.load(f"{gallery_url}cloth/?paused=1").page.evaluate(LOSE_CONTEXT)
    else:
        driver.context.add_init_script(DISABLE_WEBGL)
        driver.page.goto(f"{gallery_url}cloth/")
    driver.page.wait_for_selector("html[data-state=error]")
    assert ("took away" if lost else "WebGL 2, which this browser lacks") in driver.page.inner_text(".failure p")
    expect(driver.page.locator(".poster img:visible")).to_have_count(1)
    expect(driver.page.get_by_role("button", name="Try again")).to_be_visible()
    driver.errors = [error for error in driver.errors if "context" not in error.lower()]
