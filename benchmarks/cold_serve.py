"""How long `livefig serve` takes from an empty cache to the gallery, and to a live figure."""

import os
import subprocess
import sys
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

import click
from playwright.sync_api import Browser, sync_playwright

from livefig.dev import find_chromium

from .harness import ROOT, print_table, wait_until_live

MAX_LIVE_S = 90
TIMEOUT_MS = 600_000


class ColdServeTimes(NamedTuple):
    """Seconds from the start of the command."""

    #: Until the server has answered, with a page that shows the progress.
    first_page_s: float
    gallery_s: float
    live_s: float


def measure_cold_serve(browser: Browser, figure: str = "cloth") -> ColdServeTimes:
    """Serve the gallery with an empty cache directory, open it, and follow its link to `figure`.

    This downloads Pyodide, NumPy and the fonts.
    """
    command = [sys.executable, "-m", "livefig", "serve", "--port=0"]
    with TemporaryDirectory() as cache_directory, browser.new_context() as context:
        context.set_default_timeout(TIMEOUT_MS)
        page = context.new_page()
        environment = os.environ | {"LIVEFIG_CACHE": cache_directory, "PIP_NO_CACHE_DIR": "1"}
        start_s = perf_counter()
        with subprocess.Popen(command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                page.goto(server.stdout.readline().split()[2])
                first_page_s = perf_counter() - start_s
                page.wait_for_selector(".cards, #livefig-problem")
                if error_messages := page.locator("#livefig-problem").all_inner_texts():
                    raise RuntimeError(error_messages[0])
                gallery_s = perf_counter() - start_s
                page.click(f'.cards a[href="{figure}/"]')
                wait_until_live(page)
                return ColdServeTimes(first_page_s, gallery_s, perf_counter() - start_s)
            finally:
                server.terminate()


def report_cold_serve(browser: Browser, figure: str = "cloth") -> list[str]:
    """Print the times, and return a message if the target is missed."""
    times = measure_cold_serve(browser, figure)
    print_table("From an empty cache", ["First page (s)", "Gallery (s)", f"{figure} live (s)"], [list(times)])
    return [f"{figure} was not live within {MAX_LIVE_S} s of `livefig serve`"] * (times.live_s > MAX_LIVE_S)


@click.command()
@click.argument("figure", default="cloth")
def main(figure: str) -> None:
    with sync_playwright() as playwright:
        missed = report_cold_serve(find_chromium.launch_browser(playwright), figure)
    sys.exit(f"Missed: {missed[0]}." if missed else 0)


if __name__ == "__main__":
    main()
