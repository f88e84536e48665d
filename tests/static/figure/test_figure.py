"""A figure's clock, widgets, input and URL, on a model whose every value is predictable."""

import re
from importlib.resources import files

import pytest
from playwright.sync_api import expect

# Replaces requestAnimationFrame, to simulate a display of any refresh rate.
SIMULATE_DISPLAY = """async ({ hertz, seconds, hiddenSeconds }) => {
  const nativeRequest = window.requestAnimationFrame;
  let callbacks = [], nowMs = 0;
  window.requestAnimationFrame = (callback) => callbacks.push(callback);
  const run = async (seconds) => {
    for (let frame = 0; frame <= hertz * seconds; frame++, nowMs += 1000 / hertz) {
      callbacks.splice(0).forEach((callback) => callback(nowMs));
      await livefig.set({});
    }
  };
  await livefig.play();
  await run(seconds);
  if (hiddenSeconds) {
    document.dispatchEvent(new Event("visibilitychange"));
    nowMs += 1000 * hiddenSeconds;
    await run(seconds);
  }
  await livefig.pause();
  window.requestAnimationFrame = nativeRequest;
  callbacks.forEach((callback) => nativeRequest(callback));
  return livefig.readouts.steps;
}"""


@pytest.fixture
def driver(open_figure):
    return open_figure("puck")


def get_control(driver, name):
    return driver.page.locator(f"[data-control={name}]")


@pytest.mark.parametrize("hertz", [30, 60, 144])
def test_step_rate_is_independent_of_refresh_rate(driver, hertz):
    assert driver.page.evaluate(SIMULATE_DISPLAY, {"hertz": hertz, "seconds": 1}) == pytest.approx(60, abs=1)


def test_hidden_tab_accumulates_no_steps(driver):
    steps = driver.page.evaluate(SIMULATE_DISPLAY, {"hertz": 60, "seconds": 0.5, "hiddenSeconds": 600})
    assert steps == pytest.approx(60, abs=1)


def test_catch_up_is_limited_on_slow_device(driver):
    assert 2 * 6 <= driver.page.evaluate(SIMULATE_DISPLAY, {"hertz": 2, "seconds": 2}) <= 4 * 6


def test_clock_is_idle_after_convergence(open_figure):
    driver = open_figure("puck", "steps_left=4", paused=False)
    driver.page.wait_for_function("livefig.readouts.status === 'converged'")
    request_count = driver.page.evaluate("requests")
    driver.page.wait_for_timeout(300)
    assert (driver.page.evaluate("requests"), driver.readouts["steps"]) == (request_count, 4)


def test_each_widget_kind_sets_value(driver):
    driver.page.locator(".more summary").click()
    get_control(driver, "speed").get_by_role("textbox").fill("2.5")
    get_control(driver, "drag").get_by_role("slider").press("Home")
    get_control(driver, "size").get_by_role("combobox").select_option("12")
    get_control(driver, "marks").get_by_role("button", name="Ring").click()
    get_control(driver, "made").locator("input").fill("1969-07-20")
    get_control(driver, "faulty").get_by_role("switch").click()
    get_control(driver, "label").get_by_role("textbox").fill("<i>a & b</i>")
    driver.page.keyboard.press("Enter")
    driver.flush()
    expected = {"speed": 2.5, "drag": 0, "size": 12, "marks": ["dot", "ring"], "made": "1969-07-20", "faulty": True}
    assert driver.settings.items() >= expected.items()
    expect(driver.page.locator("[data-readout=label]")).to_have_text("<i>a & b</i>")
    driver.page.wait_for_url(re.compile("marks=dot,ring&(?!label)"))


def test_each_widget_kind_shows_value(open_figure):
    driver = open_figure("puck", "drag=0.1&size=3&marks=ring&made=2001-02-03&faulty=yes&label=hello")
    driver.page.locator(".more summary").click()
    expect(get_control(driver, "drag").get_by_role("slider")).to_have_attribute("aria-valuetext", "0.1")
    expect(get_control(driver, "size").get_by_role("combobox")).to_have_value("3")
    expect(get_control(driver, "marks").get_by_role("button", pressed=True)).to_have_text("Ring")
    expect(get_control(driver, "made").locator("input")).to_have_value("2001-02-03")
    expect(get_control(driver, "faulty").get_by_role("switch")).to_be_checked()
    expect(get_control(driver, "label").get_by_role("textbox")).to_have_value("hello")


def test_refused_number_reverts_and_refused_text_stays(driver):
    for name, typed_text, expected_text, message in [
        ("speed", "9", "0.1", "between 0 and 5; got 9"),
        ("label", " ", " ", "blank"),
    ]:
        field = get_control(driver, name).get_by_role("textbox")
        field.fill(typed_text)
        field.press("Enter")
        expect(get_control(driver, name).get_by_role("alert")).to_contain_text(message)
        expect(field).to_have_value(expected_text)
    assert driver.settings["label"] == "puck"


def test_preset_applies_defaults_and_hides_controls(driver):
    get_control(driver, "surface").get_by_role("button", name="Ice").click()
    driver.page.wait_for_url(re.compile(r"\?surface=ice&paused=1$"))
    expect(get_control(driver, "speed").get_by_role("textbox")).to_have_value("1")
    expect(get_control(driver, "drag")).to_be_hidden()


def test_drag_uses_world_coordinates_and_persists_in_url(driver, create_driver):
    driver.drag(driver.plot_to_window(0, 0), driver.plot_to_window(0.5, -0.25))
    driver.page.wait_for_url(re.compile("state=1"))
    reopened = create_driver(device_scale_factor=3).load(driver.page.url)
    puck = reopened.get_frame()["puck"]
    assert (puck["x"][0], puck["y"][0]) == pytest.approx((0.5, -0.25), abs=0.005)

    reopened.drag(reopened.plot_to_window(0.5, -0.25), reopened.plot_to_window(-0.5, 0), device="touch")
    assert reopened.readouts["x_m"] == pytest.approx(-0.5, abs=0.005)
    reopened.stage.press("c")
    reopened.page.wait_for_function("livefig.readouts.x_m === 0")


def test_wheel_zooms_only_after_click(driver):
    left, right, bottom, top, _ = driver.readouts["view"]
    assert (bottom, top) == (-1, 1) and right - left > 2
    driver.page.mouse.click(*driver.stage_to_window(0.8, 0.3))
    driver.page.mouse.wheel(0, -200)
    driver.page.wait_for_function("livefig.readouts.view[4]")
    assert driver.readouts["view"][3] - driver.readouts["view"][2] < 2
    assert driver.page.evaluate("scrollY") == 0


def test_experiment_applies_without_reload_and_back_reverts(driver):
    driver.set_settings(speed=2)
    request_count = len(driver.requested_urls)
    driver.page.get_by_role("link", name="Try ice").click()
    driver.page.wait_for_function("livefig.settings.surface === 'ice'")
    driver.page.go_back()
    driver.page.wait_for_function("livefig.settings.speed === 2 && livefig.settings.surface === 'wood'")
    assert not [url for url in driver.requested_urls[request_count:] if "/runtime/" in url]


def test_experiment_scrolls_stage_into_view(driver):
    driver.page.set_viewport_size({"width": 320, "height": 400})
    driver.page.get_by_role("link", name="Try ice").click()
    expect(driver.stage).to_be_in_viewport(ratio=0.99)


def test_hint_follows_settings(driver):
    for surface, hint in (("ice", "Slide the puck."), ("wood", "Drag the puck.")):
        driver.set_settings(surface=surface)
        expect(driver.page.locator(".hint")).to_have_text(hint, use_inner_text=True)


def test_negative_zero_has_no_sign(driver):
    script = files("livefig.static").joinpath("util/format.js").read_text("utf-8")
    call = "async (js) => (await import(`data:text/javascript,${encodeURIComponent(js)}`)).formatForDisplay(-0, 3)"
    assert driver.page.evaluate(call, script) == "0"


def test_page_parameters_and_site_defaults(create_driver, toy_url):
    driver = create_driver().load(f"{toy_url}quick-puck/embed.html?theme=dark&controls=size,nope&utm=x#?secret=abc")
    assert (driver.settings["speed"], driver.settings["drag"]) == (3, 0)
    assert driver.page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(21, 23, 28)"
    assert driver.page.locator(".control:visible").all_inner_texts()[0].startswith("Size")
    assert driver.page.locator(".control:visible").count() == 1
    assert driver.notices == ["controls lists nope, which this figure does not have."]
    driver.set_settings(size=2)
    driver.page.wait_for_url(re.compile(r"utm=x&size=2#\?secret=abc$"))


def test_python_exception_is_shown_as_text(driver):
    driver.set_settings(faulty=True)
    assert "stopped" in driver.page.evaluate("livefig.step(1).catch((error) => error.message)")
    assert driver.wait_for_state() == "error"
    expect(driver.page.locator(".failure pre")).to_contain_text(re.compile(r"model\.py.*the puck <b>cracked</b>", re.S))


def test_headline_does_not_overlap_y_axis(open_figure):
    clearance = open_figure("puck").page.evaluate("""() => {
      const headline = Object.assign(document.createElement("div"), { className: "headline" });
      document.querySelector(".view").append(headline);
      const plot = Bokeh.index.roots.find((view) => view.el.closest("[data-stage]"));
      return [plot.frame.bbox.left, headline.offsetLeft - plot.frame.bbox.left];
    }""")
    assert clearance[0] > 20 and clearance[1] == 16
