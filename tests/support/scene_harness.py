"""Drives the 3-D stage in isolation: synthetic frames in, pixels out."""

import base64
import io
from pathlib import Path

import numpy as np
from page_config_script import render_config_script
from PIL import Image, ImageColor

from livefig import runtime, theme
from livefig.scene import Camera, Scene

STAGE_PATH = Path(__file__).parents[2] / "static" / "stages" / "scene" / "stage.js"
#: On the 200 px stage, one unit at z = 0 is 100 px, and the origin is in the middle.
FRONT_CAMERA = Camera((0, 0, 4), (0, 0, 0), frame=(2, 2))
RED, GREEN, BLUE = "#ff0000", "#00ff00", "#0000ff"

HARNESS_HTML = """<div id="box" style="position: relative; width: 200px; height: 200px"></div>
<script>
  const calls = {};
  for (const name of ["clear", "createBuffer", "deleteBuffer", "linkProgram"]) {
    const original = WebGL2RenderingContext.prototype[name];
    calls[name] = 0;
    WebGL2RenderingContext.prototype[name] = function (...args) {
      calls[name]++;
      return original.apply(this, args);
    };
  }
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  async function mount(spec) {
    window.stage?.dispose();
    box.style.width = box.style.height = "200px";
    const { createSceneStage } = await import("./stage.js");
    window.live = Promise.withResolvers();
    window.failure = Promise.withResolvers();
    const environment = { getFileUrl: (name) => name, fail: failure.resolve, ready: live.promise };
    window.stage = createSceneStage(box, spec, environment);
    stage.setTheme((colour) => colour);
    stage.applySettings({});
  }
  function draw(frame, changed = frame) {
    stage.draw(frame, changed);
    return stage.waitForPaint();
  }
  /** Resolves once a third of a second has passed with nothing drawn. */
  async function waitForIdle() {
    for (let clearCount; clearCount !== calls.clear; await sleep(350)) clearCount = calls.clear;
  }
</script>"""


class SceneHarness:
    def __init__(self, page):
        self.page, self.evaluate = page, page.evaluate

    def render(self, *marks, frame, camera=FRONT_CAMERA, **options):
        self.evaluate("(spec) => mount(spec)", Scene(*marks, camera=camera, **options).to_spec())
        self.evaluate("(frame) => draw(frame)", frame)
        return self.get_pixels()

    def get_pixels(self):
        """Return the canvas by [y, x], in CSS pixels."""
        url, size = self.evaluate("[stage.renderToCanvas().toDataURL(), [box.clientWidth, box.clientHeight]]")
        image = Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2])))
        return np.asarray(image.convert("RGB").resize(size, Image.Resampling.BOX), int)


def open_harness(browser, **options):
    [script] = runtime.bundle_scripts([STAGE_PATH], split=False).values()
    image = io.BytesIO()
    Image.new("RGB", (4, 4), GREEN).save(image, "png")
    page = browser.new_page(**options)
    page.route("**/*", lambda route: route.fulfill(status=404))
    page.route(
        "**/harness", lambda route: route.fulfill(body=HARNESS_HTML + render_config_script(), content_type="text/html")
    )
    page.route("**/stage.js", lambda route: route.fulfill(path=script))
    page.route("**/green.png", lambda route: route.fulfill(body=image.getvalue(), content_type="image/png"))
    halves = io.BytesIO()
    Image.fromarray(np.uint8([[(0, 255, 0)] * 32 + [(0, 0, 255)] * 32] * 32)).save(halves, "png")
    page.route("**/west-green.png", lambda route: route.fulfill(body=halves.getvalue(), content_type="image/png"))
    page.goto("http://localhost/harness")
    return SceneHarness(page)


def yield_checked_harness(browser):
    """For a fixture: yield a harness, and then check that it logged no errors."""
    harness, errors = open_harness(browser), []
    harness.page.on("pageerror", lambda error: errors.append(str(error)))
    harness.page.on(
        "console", lambda line: errors.append(line.text) if "THREE" in line.text and line.type != "log" else 0
    )
    yield harness
    harness.page.close()
    assert errors == []


def create_layer(*points, **columns):
    return dict(zip("xyz", map(list, zip(*points, strict=True)), strict=True)) | columns


def create_sheet(side=2, includes_cell=lambda x, y: True):
    """A square of side 1 that faces the camera, without the cells for which `includes_cell` is false."""
    v, u = np.indices((side, side)).reshape(2, -1) / (side - 1)
    a = np.array([k for k in range(side * (side - 1)) if k % side < side - 1 and includes_cell(u[k] - 0.5, v[k] - 0.5)])
    faces = {"a": [*a, *a], "b": [*a + 1, *a + side + 1], "c": [*a + side + 1, *a + side]}
    frame = {"sheet": {"x": u - 0.5, "y": v - 0.5, "z": 0 * u}, "flat": {"u": u, "v": v}, "faces": faces}
    return {layer: {name: np.array(values).tolist() for name, values in frame[layer].items()} for layer in frame}


def get_coverage_mask(pixels):
    return np.abs(pixels - ImageColor.getrgb(theme.SURFACE)).max(axis=-1) > 110


def get_primary_colour(pixel):
    return [RED, GREEN, BLUE][np.argmax(pixel)] if np.ptp(pixel) > 60 else None
