"""Drives a figure's page with real input events."""

import io
import json

import numpy as np
from browsers.probes import FIND_GRIP
from PIL import Image

DESKTOP_VIEWPORT = {"width": 1000, "height": 720}
PHONE_VIEWPORT = {"width": 320, "height": 640}
# Counts what the page asks of the worker.
COUNT_REQUESTS_SCRIPT = """
window.requests = 0;
const post = MessagePort.prototype.postMessage;
MessagePort.prototype.postMessage = function (...parts) { window.requests++; return post.apply(this, parts); };
"""
WAIT_TWO_FRAMES = "await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
FLUSH_REQUESTS = f"{WAIT_TWO_FRAMES}; await livefig.set({{}})"
#: Returns false while the page is loading, and then its state as JSON, which is truthy even if it has none.
GET_SETTLED_STATE = """() => {
  const state = document.documentElement.getAttribute("data-state");
  return state !== "loading" && JSON.stringify(state);
}"""
HAS_OTHER_MEDIA = "matchMedia('(prefers-color-scheme: dark), (prefers-reduced-motion: reduce)').matches"


class PageDriver:
    def __init__(self, browser, **options):
        defaults = {"viewport": DESKTOP_VIEWPORT, "permissions": ["clipboard-read", "clipboard-write"]}
        self.context = browser.new_context(**defaults | options)
        self.context.set_default_timeout(60_000)
        self.context.add_init_script(COUNT_REQUESTS_SCRIPT)
        self.page = self.context.new_page()
        self.stage = self.page.locator("[data-stage]")
        self.errors = []
        self.requested_urls = []
        self.context.on("request", lambda request: self.requested_urls.append(request.url))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", self._record_console_message)

    def _record_console_message(self, message):
        # The software renderer reports its own slowness as a warning.
        if message.type in {"error", "warning"} and "GL Driver Message" not in message.text:
            self.errors.append(message.text)

    def close(self):
        self.context.close()

    def load(self, url):
        """Navigate, and wait for the figure to be live."""
        self.page.goto(url)
        assert self.wait_for_state() == "live", self.page.inner_text(".failure")
        return self

    def wait_for_state(self):
        return json.loads(self.page.wait_for_function(GET_SETTLED_STATE).json_value())

    def navigate(self, url, query):
        """As `load`, but in position, as Back and Forward do, if this page is already open."""
        page = self.page
        page.mouse.up()
        page.mouse.move(0, 0)
        page.set_viewport_size(DESKTOP_VIEWPORT)
        is_open = page.url.partition("?")[0] == url and self.wait_for_state() == "live"
        # Emulation restyles the whole page, even if no media feature changes.
        if not is_open or page.evaluate(HAS_OTHER_MEDIA):
            page.emulate_media(color_scheme="light", reduced_motion="no-preference")
        if not is_open:
            return self.load(f"{url}?{query}")
        page.evaluate("document.querySelector('[data-stage]').focus()")
        page.keyboard.press("Escape")
        page.evaluate(
            """async (query) => {
              await livefig.pause();
              document.activeElement.blur();
              document.querySelectorAll(".notices p").forEach((notice) => notice.remove());
              document.querySelector(".more").open = false;
              scrollTo({ top: 0, behavior: "instant" });
              // No link that the page writes has an empty last parameter, so this one always counts as new.
              history.replaceState(null, "", `?${query}&`);
              dispatchEvent(new PopStateEvent("popstate"));
            }""",
            query,
        )
        self.flush()
        return self

    def flush(self):
        """Wait until everything done so far has reached the simulation, and its answer the screen."""
        self.page.evaluate(f"async () => {{ {FLUSH_REQUESTS}; {WAIT_TWO_FRAMES}; }}")

    @property
    def settings(self):
        return self.page.evaluate("livefig.settings")

    @property
    def readouts(self):
        return self.page.evaluate("livefig.readouts")

    @property
    def notices(self):
        return self.page.locator(".notices span").all_inner_texts()

    def set_settings(self, **settings):
        self.page.evaluate("(settings) => livefig.set(settings)", settings)

    def step(self, count=1):
        return self.page.evaluate("(count) => livefig.step(count)", count)

    def get_frame(self, *layers):
        """Return {layer: {column: flat array}}, for the named layers or for all."""
        frame = self.page.evaluate(
            """(layers) => {
              const flat = (values) => Array.from(values).flatMap((v) => v instanceof Object ? flat(v) : [v]);
              const map = (object, change) => Object.fromEntries(Object.entries(object).flatMap(change));
              const columns = (layer) => map(layer, ([name, values]) => [[name, flat(values)]]);
              const keep = ([name, layer]) => !layers.length || layers.includes(name) ? [[name, columns(layer)]] : [];
              return JSON.stringify(map(livefig.frame(), keep));
            }""",
            layers,
        )
        return {
            name: {key: _to_array(values) for key, values in layer.items()} for name, layer in json.loads(frame).items()
        }

    def hash_frame(self):
        """Return a hash of the whole frame."""
        return self.page.evaluate(
            """() => {
              let hash = 0;
              const mix = (value) => {
                if (ArrayBuffer.isView(value)) {
                  for (const byte of new Uint8Array(value.buffer, value.byteOffset, value.byteLength)) {
                    hash = Math.imul(hash, 31) + byte | 0;
                  }
                } else if (value instanceof Object) Object.keys(value).sort().forEach((key) => mix(value[key]));
                else mix(new TextEncoder().encode(String(value)));
              };
              mix(livefig.frame());
              return hash;
            }"""
        )

    def get_pixels(self):
        """Return the stage as it is on screen, by [row, column, channel]."""
        self.flush()
        return np.asarray(Image.open(io.BytesIO(self.stage.screenshot())).convert("RGB"), int)

    def plot_to_window(self, x, y):
        """Return the window's coordinates of a position in the world of a stage that is a plot."""
        return self.page.evaluate(
            """([x, y]) => {
              const { el, frame } = Bokeh.index.roots.find((view) => view.el.closest("[data-stage]"));
              const box = el.getBoundingClientRect();
              return [box.x + frame.x_scale.compute(x), box.y + frame.y_scale.compute(y)];
            }""",
            [x, y],
        )

    def stage_to_window(self, x_fraction, y_fraction):
        """Return the window's coordinates of a position on the stage, given as fractions from its top left."""
        box = self.stage.bounding_box()
        return box["x"] + x_fraction * box["width"], box["y"] + y_fraction * box["height"]

    def get_grip(self, x, y):
        """Hover, and return what the simulation makes of that position: "hold", "stroke" or ""."""
        self.page.mouse.move(x, y)
        self.flush()
        return self.stage.get_attribute("data-grip") or ""

    def find_grip(self, *grips, near=(0.5, 0.5)):
        """Return the nearest position on the stage that has one of these grips, or None."""
        position = self.page.evaluate(FIND_GRIP, [grips, near])
        self.stage.dispatch_event("pointerleave")
        self.flush()
        return position and tuple(position)

    def drag(self, start, end, *, device="mouse", steps=0, release=True):
        """Press at `start` and move to `end`, taking `steps` simulation steps at each of six positions on the way."""
        session = self.context.new_cdp_session(self.page)

        def send(phase, x, y):
            if device == "touch":
                points = [] if phase == 2 else [{"x": x, "y": y}]
                kind = ("touchStart", "touchMove", "touchEnd")[phase]
                session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
            else:
                kind = ("mousePressed", "mouseMoved", "mouseReleased")[phase]
                press = {"button": "left", "buttons": int(phase < 2), "clickCount": 1, "pointerType": device}
                session.send("Input.dispatchMouseEvent", {"type": kind, "x": x, "y": y, **press})
            self.page.evaluate(f"async () => {{ {FLUSH_REQUESTS}; }}")

        send(0, *start)
        for x, y in np.linspace(start, end, 7)[1:].tolist():
            send(1, x, y)
            self.step(steps)
        if release:
            send(2, *end)
        self.flush()


def _to_array(values):
    return np.array(values) if any(isinstance(value, str) for value in values) else np.array(values, dtype=float)
