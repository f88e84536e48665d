"""A single file's size, and its time until `live` from file://, against a first visit to the site on the loopback."""

import math
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from livefig import manifest
from livefig.site.builder import build_site

from .costs import RECORD_LIVE_TIME
from .harness import ROOT, BenchmarkSite, measure_interleaved, print_table, serve_benchmark_site, wait_until_live

MAX_SIZE_MB, MAX_TIME_RATIO = 10, 1.5


def measure_live_s(site: BenchmarkSite, url: str) -> float:
    """Return the seconds until `url` is live, in a new browser context."""
    with site.open_page() as page:
        page.add_init_script(RECORD_LIVE_TIME)
        page.goto(url, wait_until="commit")
        wait_until_live(page)
        return page.evaluate("live[0]") / 1000


@click.command(help=__doc__)
@click.argument("figure", default="cloth")
@click.option("--rounds", default=5)
def main(figure: str, rounds: int) -> None:
    with TemporaryDirectory() as directory, serve_benchmark_site(figure) as site:
        build_site(manifest.load_manifest(ROOT).select_figures([figure]), Path(directory), as_single_files=True)
        path = Path(directory, f"{figure}.html")
        size_mb = path.stat().st_size / 1e6
        urls = {"site": f"{site.url}{figure}/", "file": path.as_uri()}
        live_s = measure_interleaved({key: partial(measure_live_s, site, url) for key, url in urls.items()}, rounds)
    rows = [
        ("The file (MB)", size_mb, MAX_SIZE_MB),
        ("The site: live (s)", live_s["site"], math.inf),
        ("The file: live (s)", live_s["file"], math.inf),
        ("The file / the site", live_s["file"] / live_s["site"], MAX_TIME_RATIO),
    ]
    table_rows = [(label, value, f"{limit:g}" if limit < math.inf else "") for label, value, limit in rows]
    print_table(f"{figure} as a single file", ["Measure", "Value", "At most"], table_rows)
    if exceeded := [label for label, value, limit in rows if value > limit]:
        sys.exit(f"Missed: {'; '.join(exceeded)}.")


if __name__ == "__main__":
    main()
