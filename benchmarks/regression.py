"""Time the regression figure, and its costliest loop against tuned JavaScript: `python -m benchmarks.regression`.

That loop is the sweep by absolute error: 30 strengths of ridge, each fitted to all the points and to five folds.
"""

import itertools
import sys

import numpy as np
from playwright.sync_api import Page

from sims.figures.regression import Regression

from .harness import BenchmarkSite, measure_interleaved, print_table, run_in_worker, serve_benchmark_site

RUN_BASELINE = "async ({ url, job }) => (await import(url)).runSweep(job)"
#: Point count and degree. Each is too large for one step, so the figure takes several, which are timed.
SWEEP_SIZES = (1000, 9), (500, 15), (3000, 3), (10_000, 5)
DRAG_CASES = [
    *((20, "squared", penalty) for penalty in ("lasso", "ridge", "none")),
    *((20, "absolute", "lasso"), (500, "squared", "lasso"), (500, "absolute", "lasso")),
    *((10_000, "squared", "lasso"), (10_000, "absolute", "lasso")),
]
RECORD_ROUND_TRIPS = """() => {
  const { postMessage } = MessagePort.prototype, { parse } = JSON;
  let sentMs = 0;
  globalThis.roundTripsMs = [];
  MessagePort.prototype.postMessage = function (...message) {
    if (typeof message[0] === "string") sentMs = performance.now();
    postMessage.apply(this, message);
  };
  JSON.parse = (...text) => {
    const reply = parse(...text);
    if (reply?.results) roundTripsMs.push(performance.now() - sentMs);
    return reply;
  };
}"""
RUN_SWEEP = "livefig.set({folds: 4}).then(() => livefig.set({folds: 5})).then(() => livefig.step(30))"


def compare_with_baseline(site: BenchmarkSite, point_count: int, degree: int) -> tuple[str, int, float, float, float]:
    sweep = Regression(count=point_count, degree=degree, error="absolute", penalty="ridge").parameter_sweep
    assert sweep and not sweep.completed_count
    arrays = {"columns": sweep.features, "y": sweep.y, "foldOf": sweep.fold_indices, "strengths": sweep.param_values}
    request = {
        "url": site.url + "baselines/regression.js",
        "job": {name: np.asarray(a).tolist() for name, a in arrays.items()},
    }
    with site.open_figure("regression", f"count={point_count}&degree={degree}&error=absolute&penalty=ridge") as page:
        candidates = {
            "baseline": lambda: run_in_worker(page, RUN_BASELINE, request)["ms"],
            "livefig": lambda: page.evaluate(RUN_SWEEP)["ms"],
        }
        ms = measure_interleaved(candidates, rounds=3)
        validation_errors = page.evaluate("Array.from(livefig.frame().errors.held_out)")
        if not np.allclose(validation_errors, run_in_worker(page, RUN_BASELINE, request)["heldOut"], 1e-5):
            sys.exit(f"With {point_count} points, both sides should find the same held-out errors.")
    return f"{point_count:,}", degree, ms["baseline"], ms["livefig"], ms["baseline"] / ms["livefig"]


def time_drag(page: Page, point_count: int, error: str, penalty: str) -> tuple[str, str, str, float]:
    """Add a point and drag it. Return the time from sending each move to having its frame."""
    page.evaluate("(s) => livefig.set(s)", {"preset": "wave", "count": point_count, "error": error, "penalty": penalty})
    box = page.locator("[data-stage]").bounding_box()
    assert box
    positions = ((box["x"] + 80 + 3 * index, box["y"] + 80) for index in itertools.count())

    def time_move() -> float:
        page.evaluate("roundTripsMs.length = 0")
        page.mouse.move(*next(positions))
        page.wait_for_function("roundTripsMs.length")
        # Time for the charts to redraw, so that the next reply finds the page idle.
        page.wait_for_timeout(200)
        return page.evaluate("roundTripsMs[0]")

    time_move()
    page.mouse.down()
    ms = measure_interleaved({"move": time_move}, rounds=9, warm_up=4)["move"]
    page.mouse.up()
    return f"{point_count:,}", error, penalty, ms


def measure_speedup(site: BenchmarkSite, large: bool) -> float:
    return compare_with_baseline(site, *SWEEP_SIZES[-1 if large else 0])[-1]


def main() -> None:
    with serve_benchmark_site("regression") as site:
        with site.open_figure("regression") as page:
            page.evaluate(RECORD_ROUND_TRIPS)
            rows = [time_drag(page, *case) for case in DRAG_CASES]
        print_table("One move of a drag, at degree 9", ["Points", "Error", "Penalty", "Round trip (ms)"], rows)
        columns = ["Points", "Degree", "JavaScript (ms)", "livefig (ms)", "Times as fast"]
        print_table(
            "Cross-validation by absolute error", columns, [compare_with_baseline(site, *case) for case in SWEEP_SIZES]
        )


if __name__ == "__main__":
    main()
