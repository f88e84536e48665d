"""Frames a second with no graphics card, while playing and dragging: `python -m benchmarks.frame_rate [NAME ...]`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from playwright.sync_api import Browser, Page

from livefig import manifest
from livefig.dev import find_chromium as chromium
from scripts.browsers.probes import FIND_GRIP, get_drag_grips

from .harness import ROOT, WAIT_FOR_PAINT, BenchmarkSite, print_table, serve_benchmark_site, wait_until_live

TARGET_FPS = 55
WARM_UP_MS, DURATION_MS = 1000, 3000
SOFTWARE_RENDERING_ARGUMENTS = ["--disable-accelerated-2d-canvas", "--disable-gpu-compositing"]
#: Sets `isPainted` when a canvas on the stage is cleared for a new picture, or a stage of text changes.
RECORD_PAINTS = """() => {
  const stage = document.querySelector("[data-stage]");
  const isOnStage = (node) => node instanceof Node && (stage.contains(node) || isOnStage(node.getRootNode().host));
  for (const [{ prototype }, name] of [[CanvasRenderingContext2D, "clearRect"], [WebGL2RenderingContext, "clear"]]) {
    const clear = prototype[name];
    prototype[name] = function (...parameters) {
      globalThis.isPainted ||= isOnStage(this.canvas);
      clear.apply(this, parameters);
    };
  }
  const options = { subtree: true, childList: true, attributes: true, characterData: true };
  const prose = stage.querySelector(".prose");
  if (prose) new MutationObserver(() => globalThis.isPainted = true).observe(prose, options);
}"""
#: Plays, and resets a run that ends. With `grip`, it also moves the pressed pointer round a circle, once a frame.
COUNT_FRAMES = """async ([durationMs, grip]) => {
  const RADIUS_PX = 40, PERIOD_MS = 1500, stage = document.querySelector("[data-stage]");
  let frameCount = 0, paintCount = 0, elapsedMs = 0;
  await livefig.play();
  const startMs = await new Promise(requestAnimationFrame);
  for (globalThis.isPainted = false; elapsedMs < durationMs; frameCount++) {
    if (grip) {
      const angle = 2 * Math.PI * elapsedMs / PERIOD_MS;
      const clientX = grip[0] + RADIUS_PX * Math.sin(angle), clientY = grip[1] + RADIUS_PX * (Math.cos(angle) - 1);
      const pointer = { pointerId: 1, pointerType: "mouse", isPrimary: true, buttons: 1, bubbles: true };
      stage.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY, ...pointer }));
    } else if (livefig.readouts.status !== "running") livefig.reset();
    elapsedMs = await new Promise(requestAnimationFrame) - startMs;
    paintCount += isPainted;
    isPainted = false;
  }
  return [frameCount, paintCount, elapsedMs / 1000];
}"""


class FrameRate(NamedTuple):
    #: Animation frames a second.
    fps: float
    #: Those in which the stage was painted. A model that takes fewer steps a second has fewer pictures to paint.
    painted_fps: float
    #: The CPU time of the page's main thread, which includes rasterising its canvases, for each animation frame.
    main_thread_ms: float
    #: The same for all of Chromium's processes, which include the worker and the compositor.
    total_ms: float


class FrameRates(NamedTuple):
    playing: FrameRate
    #: None if the model claims no drag.
    dragging: FrameRate | None
    is_3d: bool


@contextmanager
def use_software_rendering(site: BenchmarkSite) -> Iterator[BenchmarkSite]:
    """Yield `site` with a second browser, which rasterises and composites on the CPU."""
    arguments = [*chromium.LAUNCH_ARGUMENTS, *SOFTWARE_RENDERING_ARGUMENTS]
    with site.browser.browser_type.launch(executable_path=chromium.find_executable(), args=arguments) as browser:
        yield replace(site, browser=browser)


def get_total_cpu_s(browser: Browser) -> float:
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    return sum(process["cpuTime"] for process in processes)


def measure_frame_rate(browser: Browser, page: Page, grip: list[float] | None = None) -> FrameRate:
    """Play for `DURATION_MS`. `grip` is the position at which the mouse is pressed, if it is."""
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})
    start_cpu_s = get_total_cpu_s(browser)
    frame_count, paint_count, elapsed_s = page.evaluate(COUNT_FRAMES, [DURATION_MS, grip])
    metrics = {metric["name"]: metric["value"] for metric in session.send("Performance.getMetrics")["metrics"]}
    cpu_times_s = metrics["TaskDuration"], get_total_cpu_s(browser) - start_cpu_s
    session.detach()
    return FrameRate(frame_count / elapsed_s, paint_count / elapsed_s, *(1000 * s / frame_count for s in cpu_times_s))


def press_grip(page: Page) -> list[float] | None:
    """Press the mouse where the model claims a drag, and return that position, if there is one."""
    page.evaluate("livefig.pause()")
    grips = get_drag_grips(has_prose_stage=page.locator(".prose").count() > 0)
    if not (position := page.evaluate(FIND_GRIP, [grips, [0.5, 0.5]])):
        return None
    page.mouse.move(*position)
    page.mouse.down()
    page.evaluate(f"livefig.set({{}}).then(() => {WAIT_FOR_PAINT})")
    return position if page.get_attribute("[data-stage]", "data-grip") else None


def measure_frame_rates(site: BenchmarkSite, name: str) -> FrameRates:
    """Measure a figure's embed at its defaults, at 900 x 750. `site` is one from `use_software_rendering`."""
    with site.open_page() as page:
        page.set_viewport_size({"width": 900, "height": 750})
        page.goto(f"{site.url}{name}/embed.html")
        wait_until_live(page)
        page.evaluate(RECORD_PAINTS)
        page.evaluate(COUNT_FRAMES, [WARM_UP_MS, None])
        playing = measure_frame_rate(site.browser, page)
        grip = press_grip(page)
        dragging = measure_frame_rate(site.browser, page, grip) if grip else None
        return FrameRates(playing, dragging, is_3d=page.locator("[data-stage] canvas[data-engine]").count() > 0)


def list_missed_rates(name: str, rates: FrameRates) -> Iterator[str]:
    """A 3-D figure has no target, since software WebGL sets its rate."""
    for activity, rate in (("playing", rates.playing), ("dragging", rates.dragging)):
        if rate and not rates.is_3d and rate.fps < TARGET_FPS:
            yield f"{name}: {rate.fps:.0f} frames a second while {activity}, under {TARGET_FPS}"


def main(names: list[str]) -> None:
    with serve_benchmark_site(*names) as default_site, use_software_rendering(default_site) as site:
        rates_by_name = {name: measure_frame_rates(site, name) for name in names}
    measures = ["Painted (fps)", "Main thread (ms)", "All processes (ms)"]
    rows = [[name, *rates.playing, *(rates.dragging or [""] * 4)] for name, rates in rates_by_name.items()]
    print_table("Frame rate", ["Figure", "Playing (fps)", *measures, "Dragging (fps)", *measures], rows)
    missed = [message for name, rates in rates_by_name.items() for message in list_missed_rates(name, rates)]
    sys.exit("\n".join(["Missed:", *missed]) if missed else 0)


if __name__ == "__main__":
    main(sys.argv[1:] or [entry.name for _, entry in manifest.load_manifest(ROOT).iter_entries()])
