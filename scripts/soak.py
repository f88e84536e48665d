"""Soaks figures in Chromium, and fails if memory keeps growing or anything reaches the console.

Like `livefig build`, it reads the panel.yaml in the current directory.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic

from playwright.sync_api import sync_playwright
from rich import box
from rich.console import Console
from rich.table import Table
from soaking import chromium, native, plan
from soaking.result import SoakResult

from livefig import manifest
from livefig.dev import find_chromium, static_server
from livefig.site import figure_loader
from livefig.site.builder import build_site


def run_soaks(options: argparse.Namespace) -> Iterator[tuple[str, SoakResult]]:
    """Soak each figure in turn."""
    site = manifest.load_manifest(Path.cwd())
    valid_names = [entry.name for _, entry in site.iter_entries()]
    for name in set(options.names) - set(valid_names):
        sys.exit(f"There is no figure named {name}. The figures are {', '.join(valid_names)}.")
    site = site.select_figures(options.names or valid_names)
    pages = figure_loader.load_pages(site)
    laps = {
        name: list(plan.generate_laps(p.figure, p.defaults, options.steps, options.seed)) for name, p in pages.items()
    }
    if options.native:
        yield from ((name, native.run_soak(page.figure, page.defaults, laps[name])) for name, page in pages.items())
        return
    with TemporaryDirectory() as temporary_directory:
        build_site(site, Path(temporary_directory))
        with static_server.serve_in_background(Path(temporary_directory)) as url, sync_playwright() as playwright:
            browser = find_chromium.launch_browser(playwright)
            yield from ((name, chromium.run_soak(browser, f"{url}{name}/", laps[name])) for name in pages)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="the figures to soak; by default all")
    parser.add_argument("--steps", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--native", action="store_true", help="run only the models, on the host: much quicker")
    options = parser.parse_args()

    rows, failed, start_s = [], False, monotonic()
    for name, result in run_soaks(options):
        failures = result.list_failures(options.steps)
        failed |= bool(failures)
        metrics = result.samples[0] if result.samples else {}
        row = {"Figure": name, "Steps": f"{result.steps:,}", "Resets": str(result.resets)}
        row |= {metric: "{:g} → {:g}".format(*result.get_levels(metric)) for metric in metrics}
        rows.append(row | {"Result": "FAILED" if failures else "level"})
        print(f"{monotonic() - start_s:5.0f} s", *rows[-1].values(), sep=" | ", file=sys.stderr)
        print(*(f"{failure}\n" for failure in failures), sep="", end="", file=sys.stderr)
    columns = max(rows, key=len)
    table = Table(*columns, title="Maximum in the first half → minimum in the last fifth", box=box.MARKDOWN)
    for row in rows:
        table.add_row(*(row.get(column, "") for column in columns))
    Console(width=130, markup=False).print(table)
    return failed


if __name__ == "__main__":
    sys.exit(main())
