"""How long `livefig serve` takes from a save to the page's reload, and to the figure being live again."""

import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

from livefig.dev import find_chromium as chromium

from .harness import TIMEOUT_MS, print_table, wait_until_live

ROUNDS = 5
LIVEFIG = [sys.executable, "-m", "livefig"]
#: (file, original text, replacement). The braces are filled with a unique number, so that no cache is hit.
EDITS = {
    "model": ("pendulum/model.py", "np.array([1.0", "np.array([1.0{}"),
    "kernel": ("pendulum/model.py", "damping_per_s * state[1]", "damping_per_s * 1.0{} * state[1]"),
    "figure": ("pendulum/figure.py", "radius=0.1", "radius=0.10{}"),
    "panel.yaml": ("panel.yaml", "My figures", "My figures {}"),
}


def measure_save(page: Page, path: Path, text: str) -> tuple[float, float]:
    """Return the seconds until the new page has arrived, and until its figure is live."""
    with page.expect_navigation(wait_until="commit"):
        start_s = time.perf_counter()
        path.write_text(text, "utf-8")
    reloaded_s = time.perf_counter() - start_s
    wait_until_live(page)
    return reloaded_s, time.perf_counter() - start_s


def main() -> None:
    rows = []
    with TemporaryDirectory() as project_directory, sync_playwright() as playwright:
        subprocess.run([*LIVEFIG, "new", "pendulum"], cwd=project_directory, check=True, capture_output=True)
        with subprocess.Popen(
            [*LIVEFIG, "serve", "--port=0"], cwd=project_directory, stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                assert server.stdout
                url = server.stdout.readline().split()[2]
                page = chromium.launch_browser(playwright).new_page()
                page.set_default_timeout(TIMEOUT_MS)
                page.goto(f"{url}pendulum/")
                wait_until_live(page)
                for edit, (name, old, new) in EDITS.items():
                    path = Path(project_directory, name)
                    text = path.read_text("utf-8")
                    assert old in text
                    times = [
                        measure_save(page, path, text.replace(old, new.format(time.time_ns()))) for _ in range(ROUNDS)
                    ]
                    reload_times_s, live_times_s = zip(*times, strict=True)
                    rows.append([edit, median(reload_times_s), max(reload_times_s), median(live_times_s)])
            finally:
                server.terminate()
    columns = ["Edit", "To reload (s)", "Slowest (s)", "To live (s)"]
    print_table(f"From a save, with the figure playing: medians of {ROUNDS}", columns, rows)


if __name__ == "__main__":
    main()
