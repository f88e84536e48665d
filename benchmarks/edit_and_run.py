"""The time from Run to the first frame of edited code: `python -m benchmarks.edit_and_run [NAME ...]`.

It fails if a figure's median is over a second.
"""

import statistics
import sys

import click
from playwright.sync_api import Page

from .harness import print_table, serve_benchmark_site, wait_until_live

DEFAULT_FIGURES = ("cloth", "gravity", "descent", "classifier", "water")
RUN_COUNT = 3
MAX_RUN_MS = 1000
#: Resolves to the milliseconds until a spare sandbox is ready.
WAIT_FOR_SANDBOX = """async () => {
  const startMs = performance.now();
  const getState = () => document.querySelector(".code-editor")?.shadowRoot.querySelector(".panel").dataset.sandbox;
  while (!["ready", "failed"].includes(getState())) await new Promise((resolve) => setTimeout(resolve, 10));
  return performance.now() - startMs;
}"""
#: The status turns "edited" when the session has the new frame, which is on screen two animation frames later.
MEASURE_RUN = """async (panel) => {
  const status = panel.querySelector(".status"), startMs = performance.now();
  panel.querySelector("[data-action=run]").click();
  await new Promise((resolve) =>
    new MutationObserver(() => status.dataset.state === "busy" || resolve()).observe(status, { attributes: true })
  );
  await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  const error = panel.querySelector(".error").textContent;
  if (error || status.dataset.state !== "edited") throw new Error(`the edited code is not running: ${error}`);
  return performance.now() - startMs;
}"""


def measure_runs(page: Page) -> tuple[float, float, float]:
    """Return the milliseconds until the editor can run, and the medians of a run and of the next sandbox's start."""
    page.click(".source-note button")
    open_ms = page.evaluate(WAIT_FOR_SANDBOX)
    run_times, refill_times = [], []
    for index in range(RUN_COUNT):
        page.locator(".cm-content").press("Control+End")
        page.keyboard.insert_text(f"\nEDIT_COUNT = {index}\n")
        run_times.append(page.locator(".code-editor .panel").evaluate(MEASURE_RUN))
        refill_times.append(page.evaluate(WAIT_FOR_SANDBOX))
    return open_ms, statistics.median(run_times), statistics.median(refill_times)


@click.command()
@click.argument("names", nargs=-1)
def main(names: tuple[str, ...]) -> None:
    rows: list[tuple[str, int, int, int]] = []
    with serve_benchmark_site(*(names := names or DEFAULT_FIGURES)) as site:
        for name in names:
            with site.open_page(f"{name}/?paused=1") as page:
                wait_until_live(page)
                open_ms, run_ms, refill_ms = (round(time_ms) for time_ms in measure_runs(page))
                rows.append((name, open_ms, run_ms, refill_ms))
    print_table("Edit and run", ["Figure", "Open (ms)", "Run to frame (ms)", "Next sandbox (ms)"], rows)
    if slow_names := [name for name, _, run_ms, _ in rows if run_ms > MAX_RUN_MS]:
        sys.exit(f"A run took over {MAX_RUN_MS} ms in: {', '.join(slow_names)}")


if __name__ == "__main__":
    main()
