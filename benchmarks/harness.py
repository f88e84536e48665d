"""Shared by every benchmark: a built site in a browser, baselines in a worker, interleaved timing and a table."""

import shutil
import statistics
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright
from rich import box
from rich.console import Console
from rich.table import Table

from livefig import manifest
from livefig.dev import find_chromium as chromium
from livefig.dev import static_server
from livefig.site.builder import build_site

ROOT = Path(__file__).parent.parent
#: Figures that exist only to be timed, in the form of an author's site.
WORKLOADS_DIRECTORY = ROOT / "benchmarks" / "workloads"
TIMEOUT_MS = 120_000
#: Drawing in software takes whole cores, so nothing is timed until the last frame has been drawn.
WAIT_FOR_PAINT = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done, 30))))"
#: Adds up in `spent` what each reply cost the worker, from its header.
TRACK_WORKER_TIME = """() => {
  const parse = JSON.parse;
  JSON.parse = (...text) => {
    const reply = parse(...text);
    if (reply?.frame_ms !== undefined) globalThis.spent += reply.ms + reply.frame_ms;
    return reply;
  };
}"""
CALL_EXPORT = "async ({ url, call, argument }) => (await import(url))[call](argument)"
RUN_IN_WORKER = """([source, argument]) => new Promise((resolve, reject) => {
  globalThis.workers ??= new Map();
  if (!workers.has(source)) {
    const script = `const run = ${source};
      onmessage = async ({ data }) => {
        try { postMessage({ value: await run(data) }); } catch (error) { postMessage({ error: String(error) }); }
      };`;
    const url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
    workers.set(source, new Worker(url, { type: "module" }));
  }
  const worker = workers.get(source);
  worker.onmessage = ({ data }) => "error" in data ? reject(new Error(data.error)) : resolve(data.value);
  worker.onerror = (event) => reject(new Error(event.message));
  worker.postMessage(argument);
})"""


@dataclass
class BenchmarkSite:
    """A served site, with benchmarks/baselines at `url + "baselines/"`."""

    browser: Browser
    directory: Path
    url: str

    @contextmanager
    def open_page(self, path: str = "blank.html") -> Iterator[Page]:
        """Open an address on the site, with an empty cache."""
        with self.browser.new_context() as context:
            page = context.new_page()
            page.set_default_timeout(TIMEOUT_MS)
            page.goto(self.url + path)
            yield page

    @contextmanager
    def open_figure(self, name: str, query: str = "") -> Iterator[Page]:
        """Open a figure, paused, and wait until it is live."""
        with self.open_page(f"{name}/embed.html?paused=1&{query}") as page:
            wait_until_live(page)
            yield page

    @contextmanager
    def open_bare_figure(self, name: str, query: str = "") -> Iterator[Page]:
        """The same, small and with no controls, so that little time goes on drawing."""
        with self.open_figure(name, f"controls=none&{query}") as page:
            page.set_viewport_size({"width": 320, "height": 320})
            yield page


@contextmanager
def serve_benchmark_site(*figures: str) -> Iterator[BenchmarkSite]:
    """Build the gallery, or some figures and workloads, in a temporary directory, serve it, and launch Chromium."""
    site = manifest.load_manifest(ROOT)
    if figures:
        site = replace(site.select_figures(figures), root=WORKLOADS_DIRECTORY)
    with TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory, "site")
        build_site(site, directory)
        shutil.copytree(ROOT / "benchmarks" / "baselines", directory / "baselines")
        (directory / "blank.html").write_text('<!doctype html><link rel="icon" href="data:,">')
        with static_server.serve_in_background(directory) as url, sync_playwright() as playwright:
            yield BenchmarkSite(chromium.launch_browser(playwright), directory, url)


def wait_until_live(page: Page) -> None:
    page.wait_for_selector("html[data-state=live], html[data-state=error]", state="attached")
    if page.get_attribute("html", "data-state") == "error":
        raise RuntimeError(f"{page.url} did not start: {page.inner_text('body')}")


def run_in_worker(page: Page, function: str, argument: Any = None) -> Any:
    """Call a JavaScript function in a module worker, which stays warm for later calls with the same source."""
    return page.evaluate(RUN_IN_WORKER, [function, argument])


def get_baseline_url(page: Page, name: str) -> str:
    return page.evaluate("(name) => new URL(`/baselines/${name}`, location).href", name)


def call_baseline(page: Page, file: str, call: str, argument: object) -> Any:
    """Call one of the functions that a baseline exports."""
    return run_in_worker(page, CALL_EXPORT, {"url": get_baseline_url(page, file), "call": call, "argument": argument})


def run_in_worker_after_paint(page: Page, function: str, argument: Any) -> Any:
    """As `run_in_worker`, once the figure's last frame has been drawn."""
    page.evaluate(WAIT_FOR_PAINT)
    return run_in_worker(page, function, argument)


def measure_step_ms(page: Page, steps: int) -> float:
    """Return the worker's time for each of some steps."""
    page.evaluate(WAIT_FOR_PAINT)
    return page.evaluate("(steps) => livefig.step(steps)", steps)["ms"] / steps


def interquartile_mean(times: list[float]) -> float:
    """The mean of the middle half. Unlike a median, it is finer than a browser's clock, which ticks in 0.1 ms."""
    return statistics.mean(sorted(times)[len(times) // 4 : len(times) - len(times) // 4])


def measure_interleaved(
    measurements: dict[str, Callable[[], float]],
    rounds: int = 7,
    warm_up: int = 1,
    summary: Callable[[list[float]], float] = statistics.median,
) -> dict[str, float]:
    """Run `measurements` in turn for several rounds, so that load on the host slows them all alike."""
    samples = [{name: measure() for name, measure in measurements.items()} for _ in range(warm_up + rounds)]
    return {name: summary([row[name] for row in samples[warm_up:]]) for name in measurements}


def print_table(title: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(*columns, title=title, box=box.MARKDOWN)
    for row in rows:
        table.add_row(*(f"{cell:,.2f}" if isinstance(cell, float) else str(cell) for cell in row))
    Console(width=200, markup=False).print(table)
