"""Time bundle adjustment against tuned JavaScript, in Chromium: `python -m benchmarks.reconstruction`."""

import sys
from functools import partial

import numpy as np
from playwright.sync_api import Page

from .harness import BenchmarkSite, call_baseline, measure_interleaved, print_table, serve_benchmark_site
from .workloads.bundle.model import DAMPING, ITERATION_COUNT, BundleWorkload

MATCH_COUNTS = 300, 1000, 10_000
TARGET_SPEEDUP = 2.0


def compare_adjustment(page: Page, match_count: int) -> tuple[int, float, float, float]:
    call_js = partial(call_baseline, page, "reconstruction.js")
    model, runs = BundleWorkload(count=match_count), 40_000 // match_count
    job = {name: getattr(model, name).ravel().tolist() for name in ("camera", "points", "observed")}
    call_js("setJob", job | {"aspect": 1, "damping": DAMPING, "iterationCount": ITERATION_COUNT})
    page.evaluate("(settings) => livefig.set(settings)", {"count": match_count, "runs": runs})
    timers = {
        "baseline": lambda: call_js("timeAdjustment", runs)["ms"],
        "livefig": lambda: page.evaluate("livefig.step(1)")["ms"] / runs,
    }
    ms = measure_interleaved(timers, rounds=11, warm_up=3)
    if not np.allclose(page.evaluate("livefig.readouts.result"), call_js("timeAdjustment", 1)["result"], 1e-6, 1e-9):
        sys.exit(f"With {match_count} matches, both sides should reach the same camera and cost.")
    return match_count, ms["baseline"], ms["livefig"], ms["baseline"] / ms["livefig"]


def measure_speedup(site: BenchmarkSite, large: bool) -> float:
    with site.open_figure("bundle") as page:
        return compare_adjustment(page, MATCH_COUNTS[large])[-1]


def main() -> None:
    with serve_benchmark_site("bundle") as site, site.open_figure("bundle") as page:
        rows = [compare_adjustment(page, count) for count in MATCH_COUNTS]
    columns = ["Matches", "JavaScript (ms)", "livefig (ms)", "Times as fast"]
    print_table(f"{ITERATION_COUNT} iterations of bundle adjustment", columns, rows)
    if min(row[-1] for row in rows) < TARGET_SPEEDUP:
        sys.exit(f"The target is {TARGET_SPEEDUP} times as fast.")


if __name__ == "__main__":
    main()
