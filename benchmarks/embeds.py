"""The cost of six <live-fig> elements on a page of another origin, against that of one."""

import statistics
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page

from livefig.dev import static_server

from .harness import TIMEOUT_MS, BenchmarkSite, measure_interleaved, print_table, serve_benchmark_site

GALLERY = ["cloth", "gravity", "draw-a-curve", "descent", "solar-system", "cloth"]
PAGES = {"six cloths": ["cloth"] * 6, "six gravities": ["gravity"] * 6, "the gallery": GALLERY}
ROUNDS = 3
#: Adds an element in the viewport, and returns the time until it is live.
ADD_ELEMENT = """async (src) => {
  const startMs = performance.now(), figure = Object.assign(document.createElement("live-fig"), { src });
  document.body.append(figure);
  figure.scrollIntoView();
  await figure.ready;
  return performance.now() - startMs;
}"""
TIME_STEP_OVERHEAD = """async (target) => {
  const figure = target ? document.querySelector(target) : livefig, count = 200;
  let stepMs = 0;
  const startMs = performance.now();
  for (let i = 0; i < count; i++) stepMs += (await figure.step(1)).ms;
  return (performance.now() - startMs - stepMs) / count;
}"""


@contextmanager
def open_blog_page(site: BenchmarkSite) -> Iterator[Page]:
    """Open an empty article on another site, with an empty cache."""
    with (
        TemporaryDirectory() as directory,
        static_server.serve_in_background(Path(directory)) as url,
        site.browser.new_context() as context,
    ):
        html = f'<!doctype html><script src="{site.url}embed.js"></script><body style="width: 680px">'
        Path(directory, "index.html").write_text(html, "utf-8")
        page = context.new_page()
        page.set_default_timeout(TIMEOUT_MS)
        page.goto(url.replace(static_server.LOOPBACK, "localhost"))
        yield page


def get_worker_memory_mb(page: Page) -> float:
    """Return the size of Python's memory, in the page's only worker."""
    (worker,) = page.workers
    return float(worker.evaluate("pythonMemory.buffer.byteLength")) / 1e6


def measure_page(site: BenchmarkSite, names: Sequence[str]) -> list[float]:
    """Return the memory with one figure and with all, then each figure's time to live."""
    with open_blog_page(site) as page:
        live_times_ms, sizes_mb = [], []
        for name in names:
            live_times_ms.append(page.evaluate(ADD_ELEMENT, f"{site.url}{name}/?paused=1"))
            page.evaluate("document.body.lastChild.step(60)")
            sizes_mb.append(get_worker_memory_mb(page))
            # A reader pauses at each figure, and meanwhile a 3-D stage becomes idle.
            page.wait_for_timeout(1500)
        return [sizes_mb[0], sizes_mb[-1], *live_times_ms]


def measure_step_overhead(site: BenchmarkSite, name: str) -> list[object]:
    with open_blog_page(site) as page, site.open_figure(name) as figure_page:
        page.evaluate(ADD_ELEMENT, f"{site.url}{name}/?paused=1")
        ms = measure_interleaved(
            {
                "page": lambda: figure_page.evaluate(TIME_STEP_OVERHEAD),
                "element": lambda: page.evaluate(TIME_STEP_OVERHEAD, "live-fig"),
            },
            3,
        )
    return [name, ms["page"], ms["element"]]


def main() -> None:
    with serve_benchmark_site() as site:
        rows = []
        for label, names in PAGES.items():
            one_mb, six_mb, first_ms, *later_ms = map(
                statistics.median, zip(*(measure_page(site, names) for _ in range(ROUNDS)), strict=True)
            )
            rows.append(
                [label, one_mb, six_mb, six_mb / one_mb, f"{first_ms:.0f}", ", ".join(f"{ms:.0f}" for ms in later_ms)]
            )
        columns = ["Page", "One (MB)", "Six (MB)", "Ratio", "First live (ms)", "Each later one (ms)"]
        print_table("Python's memory, and time to live", columns, rows)
        steps = [measure_step_overhead(site, name) for name in ("draw-a-curve", "gravity")]
        print_table("A call of step(1), less the step itself", ["Figure", "Own page (ms)", "Element (ms)"], steps)


if __name__ == "__main__":
    main()
