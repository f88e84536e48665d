"""The time until a figure is live, on a first and a later visit, against a bare Pyodide that imports NumPy.

Also its download size, and a rebuild.
"""

import math
import shutil
import statistics
import subprocess
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import click
from playwright.sync_api import Page
from starlette.staticfiles import StaticFiles

from livefig.dev import find_chromium, static_server
from livefig.runtime import libraries, pyodide

from .costs import measure_startup
from .harness import ROOT, BenchmarkSite, measure_interleaved, print_table, run_in_worker, serve_benchmark_site
from .link import ThrottledLink

BITS_PER_S, ROUND_TRIP_S = 20e6, 0.02
START_STOCK_PYODIDE = """async ({ baseUrl, wheel }) => {
  const { loadPyodide } = await import(baseUrl + "pyodide.mjs");
  const python = await loadPyodide({ indexURL: baseUrl, packages: [baseUrl + wheel] });
  python.runPython("import numpy");
}"""
#: Resolves when the worker has stored its snapshot, about two seconds after `live`, or else after ten.
WAIT_FOR_SNAPSHOT = """async () => {
  const cache = await caches.open("livefig-python-snapshots");
  for (let count = 0; count < 100 && !(await cache.keys()).length; count++) {
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
}"""
PAGE_FILES = {"page": "index.html", "embed": "embed.html"}
#: The largest ratio of each visit's time to that of the bare page's first visit.
MAX_RATIOS = {"first visit": 0.35, "reload": 0.2, "another figure": 0.2}
MAX_DOWNLOAD_MB = 5.7

#: A measure's label, value and limit.
type Row = tuple[str, float, float]


def install_stock(directory: Path) -> str:
    """Put Pyodide and NumPy's wheel, as published, in `directory`. Return the wheel's name."""
    shutil.copytree(pyodide.fetch_distribution(), directory)
    shutil.copy(directory.with_name("blank.html"), directory)
    command = [sys.executable, "-m", "pip", "download", "--quiet", "--only-binary=:all:", f"--dest={directory}"]
    command += [
        f"--python-version={pyodide.PYTHON_VERSION}",
        f"--platform={pyodide.PLATFORM}",
        libraries.BASE_REQUIREMENTS[0],
    ]
    subprocess.run(command, check=True)
    return next(directory.glob("numpy-*.whl")).name


def serve_uncompressed(site: BenchmarkSite) -> AbstractContextManager[str]:
    """With no slow link, compressing its files on each request would slow the stock page."""
    return static_server.serve_in_background(StaticFiles(directory=site.directory))


def measure_stock_s(site: BenchmarkSite, base_url: str, wheel: str) -> float:
    with site.open_page() as page:
        page.goto(f"{base_url}stock/blank.html")
        run_in_worker(page, START_STOCK_PYODIDE, {"baseUrl": f"{base_url}stock/", "wheel": wheel})
        return page.evaluate("performance.now()") / 1000


def measure_first_visit(site: BenchmarkSite, url: str) -> tuple[float, float]:
    with site.open_page() as page:
        return measure_startup(site, page, url)


@contextmanager
def open_new_profile(site: BenchmarkSite) -> Iterator[Page]:
    """Open a blank page in a browser that has its usual caches on disk, all empty."""
    options: dict[str, Any] = {
        "executable_path": find_chromium.find_executable(),
        "args": find_chromium.LAUNCH_ARGUMENTS,
    }
    with (
        TemporaryDirectory() as profile,
        site.browser.browser_type.launch_persistent_context(profile, **options) as context,
    ):
        yield context.new_page()


def measure_reload_s(site: BenchmarkSite, url: str) -> float:
    return measure_later_visits(site, url, {"reload": url})["reload"]


def measure_later_visits(site: BenchmarkSite, url: str, later_urls: dict[str, str]) -> dict[str, float]:
    """After a first visit to `url`, return the seconds to `live` for each of `later_urls` in turn, by its key."""
    with open_new_profile(site) as page:
        measure_startup(site, page, url)
        page.evaluate(WAIT_FOR_SNAPSHOT)
        return {key: measure_startup(site, page, later_url)[0] for key, later_url in later_urls.items()}


def measure_loopback(site: BenchmarkSite, wheel: str, figure: str, other_figure: str, rounds: int) -> list[Row]:
    """Time the bare page and each visit in turn, through the figure's page and its embed."""
    samples, download_mb = [], dict.fromkeys(PAGE_FILES, 0.0)
    with serve_uncompressed(site) as plain_url:
        for _ in range(rounds):
            sample = {("stock", ""): measure_stock_s(site, plain_url, wheel)}
            for kind, file in PAGE_FILES.items():
                url, other_url = (f"{site.url}{name}/{file}" for name in (figure, other_figure))
                sample[kind, "first visit"], size_mb = measure_first_visit(site, url)
                download_mb[kind] = max(download_mb[kind], size_mb)
                later_s = measure_later_visits(site, url, {"reload": url, "another figure": other_url})
                sample |= {(kind, visit): time_s for visit, time_s in later_s.items()}
            samples.append(sample)
    median_s = {key: statistics.median(sample[key] for sample in samples) for key in samples[0]}
    stock_s = median_s.pop(("stock", ""))
    rows = [("Bare Pyodide imports NumPy (s)", stock_s, math.inf)]
    for (kind, visit), time_s in median_s.items():
        rows.append((f"The {kind}, {visit}: live (s)", time_s, math.inf))
        rows.append((f"The {kind}, {visit} / bare Pyodide", time_s / stock_s, MAX_RATIOS[visit]))
    return rows + [(f"The {kind}: gzipped before live (MB)", mb, MAX_DOWNLOAD_MB) for kind, mb in download_mb.items()]


def measure_throttled(site: BenchmarkSite, wheel: str, figure: str) -> list[Row]:
    link = ThrottledLink(static_server.create_app(site.directory), BITS_PER_S, ROUND_TRIP_S)
    with static_server.serve_in_background(link) as base_url:
        url = f"{base_url}{figure}/index.html"
        cases = {
            "stock": lambda: measure_stock_s(site, base_url, wheel),
            "ours": lambda: measure_first_visit(site, url)[0],
        }
        first_s = measure_interleaved(cases, 3, warm_up=0)
        with open_new_profile(site) as page:
            measure_startup(site, page, url)
            page.evaluate(WAIT_FOR_SNAPSHOT)
            initial_bytes = link.sent_bytes
            reload_s = measure_startup(site, page, url)[0]
            reload_kb = (link.sent_bytes - initial_bytes) / 1000
    return [
        ("At 20 Mbit/s: bare Pyodide (s)", first_s["stock"], math.inf),
        ("At 20 Mbit/s: live, first visit (s)", first_s["ours"], math.inf),
        ("At 20 Mbit/s: live, reload (s)", reload_s, math.inf),
        ("Downloaded on a reload (kB)", reload_kb, 100),
    ]


@click.command()
@click.argument("figure", default="cloth")
@click.option("--other", "other_figure", default="gravity", help="The figure that is opened after the reload.")
@click.option("--rounds", default=5)
def main(figure: str, other_figure: str, rounds: int) -> None:
    with serve_benchmark_site() as site:
        start_s = perf_counter()
        subprocess.run([sys.executable, "-m", "livefig", "build", "--out", site.directory], cwd=ROOT, check=True)
        rebuild_s = perf_counter() - start_s
        wheel = install_stock(site.directory / "stock")
        rows = [
            *measure_loopback(site, wheel, figure, other_figure, rounds),
            *measure_throttled(site, wheel, figure),
            ("Rebuild with nothing changed (s)", rebuild_s, 5),
        ]
    table_rows = [(label, value, f"{limit:g}" if limit < math.inf else "") for label, value, limit in rows]
    print_table(f"Start-up of {figure}", ["Measure", "Value", "At most"], table_rows)
    if exceeded := [label for label, value, limit in rows if value > limit]:
        sys.exit(f"Missed: {'; '.join(exceeded)}.")


if __name__ == "__main__":
    main()
