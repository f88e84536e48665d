"""The time from a slider's input event to the paint of a function figure: `python -m benchmarks.interact`."""

import statistics
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import Page, sync_playwright

from livefig import manifest
from livefig.dev import find_chromium as chromium
from livefig.dev import static_server
from livefig.site.builder import build_site

from .harness import WAIT_FOR_PAINT, WORKLOADS_DIRECTORY, BenchmarkSite, print_table

FIGURE_PATHS = sorted((WORKLOADS_DIRECTORY / "interact").glob("*.py"))
MOVE_COUNT, WARM_UP_COUNT = 70, 10
#: Records, for each move of the mouse, the first paint that has new data. `frames` counts the animation frames after
#: the one in which the browser dispatched the event.
RECORD_SAMPLES = """() => {
  const view = Bokeh.index.roots.find((root) => root.el.closest("[data-stage]"));
  let frameIndex = 0, sample;
  const countFrame = () => { frameIndex++; requestAnimationFrame(countFrame); };
  requestAnimationFrame(countFrame);
  globalThis.samples = [];
  addEventListener("pointermove", () => sample = { startMs: performance.now(), frameIndex }, { capture: true });
  view.model.renderers[0].data_source.change.connect(() => sample && (sample.replyMs ??= performance.now()));
  const repaint = view.repaint.bind(view);
  view.repaint = () => {
    const paintStartMs = performance.now();
    repaint();
    if (!sample?.replyMs) return;
    const endMs = performance.now(), { startMs, replyMs } = sample;
    const frames = frameIndex - sample.frameIndex - 1;
    samples.push({ reply: replyMs - startMs, paint: endMs - paintStartMs, total: endMs - startMs, frames });
    sample = undefined;
  };
}"""


def measure_slider(page: Page) -> list[dict[str, float]]:
    """Drag the first slider, and return a sample for each move after the warm-up."""
    handle: Any = page.locator("[role=slider]").first.bounding_box()
    x, y = handle["x"] + handle["width"] / 2, handle["y"] + handle["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.evaluate(RECORD_SAMPLES)
    for index in range(MOVE_COUNT):
        page.mouse.move(x + 6 * abs((index + 11) % 20 - 10), y)
        page.evaluate(WAIT_FOR_PAINT)
    return page.evaluate("samples")[WARM_UP_COUNT:]


def main() -> None:
    rows, slow_figures = [], []
    with TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory, "site")
        build_site(manifest.create_file_manifest(FIGURE_PATHS), directory)
        with static_server.serve_in_background(directory) as url, sync_playwright() as playwright:
            site = BenchmarkSite(chromium.launch_browser(playwright), directory, url)
            for name in (path.stem for path in FIGURE_PATHS):
                with site.open_figure(name) as page:
                    samples = measure_slider(page)
                medians = {key: statistics.median(sample[key] for sample in samples) for key in samples[0]}
                on_time_count = sum(sample["frames"] <= 1 for sample in samples)
                timings = [medians[key] for key in ("reply", "paint", "total")]
                rows.append([name, *timings, f"{on_time_count} of {len(samples)}"])
                slow_figures += [name] if medians["frames"] > 1 else []
    columns = ["Figure", "Input to reply (ms)", "Painting (ms)", "Input to painted (ms)", "By the next frame"]
    print_table("A slider's move, medians", columns, rows)
    if slow_figures:
        sys.exit(f"The median move takes more than one frame in {', '.join(slow_figures)}")


if __name__ == "__main__":
    main()
