"""Time k-means against tuned JavaScript, and the figure, in Chromium: `python -m benchmarks.clusters`.

Both sides take Lloyd's steps from the same centres until no label changes. JavaScript has the better of two loops.
"""

import sys
from functools import partial
from typing import Any

import numpy as np
from playwright.sync_api import Page

from .harness import (
    TRACK_WORKER_TIME,
    BenchmarkSite,
    call_baseline,
    measure_interleaved,
    print_table,
    serve_benchmark_site,
)
from .workloads.kmeans.model import KMeansWorkload

#: The numbers of points, features and clusters.
CASES = (500, 2, 3), (500, 2, 5), (10_000, 2, 5), (10_000, 2, 12), (100_000, 2, 8), (5000, 8, 10)


def compare_with_baseline(page: Page, count: int, axes: int, k: int) -> tuple[Any, ...]:
    run_baseline = partial(call_baseline, page, "clusters.js")
    job = {"axes": axes, "k": k, "runs": max(1, 20_000 // count)}
    page.evaluate("(settings) => livefig.set(settings)", job | {"count": count})
    run_baseline("setPoints", KMeansWorkload(count=count, axes=axes, k=k).points.T.ravel().tolist())
    variants = {
        "masked": lambda: run_baseline("runKMeans", job)["ms"],
        "branching": lambda: run_baseline("runKMeans", job | {"branching": True})["ms"],
        "livefig": lambda: page.evaluate("livefig.step(1)")["ms"] / job["runs"],
    }
    ms = measure_interleaved(variants, warm_up=2)
    expected, actual = run_baseline("runKMeans", job), page.evaluate("livefig.readouts")
    if expected["rounds"] != actual["rounds"] or not np.allclose(expected["centers"], actual["centres"], 0, 1e-9):
        sys.exit(f"With {count} points, both sides should reach the same centres in the same number of rounds.")
    baseline_ms = min(ms["masked"], ms["branching"])
    return (
        f"{count:,}",
        axes,
        k,
        round(actual["rounds"] / job["runs"]),
        baseline_ms,
        ms["livefig"],
        baseline_ms / ms["livefig"],
    )


def measure_worker_time(site: BenchmarkSite, count: int) -> tuple[str, float, float]:
    """Return the worker's time for a step and its frame, and for a frame in which every chart is recomputed."""
    with site.open_figure("clusters", f"count={count}&controls=none") as page:
        page.evaluate(TRACK_WORKER_TIME)

        def measure_call(setup_call: str, call: str) -> float:
            page.evaluate(f"livefig.{setup_call}.then(() => globalThis.spent = 0)")
            return page.evaluate(f"livefig.{call}.then(() => spent)")

        variants = {
            "move": lambda: measure_call("reset()", "step(1)"),
            "points": lambda: measure_call("set({noise: 0.3})", "set({noise: 0.15})"),
        }
        ms = measure_interleaved(variants)
    return f"{count:,}", ms["move"], ms["points"]


def measure_speedup(site: BenchmarkSite, large: bool) -> float:
    with site.open_figure("kmeans") as page:
        return compare_with_baseline(page, 5000 if large else 500, 2, 5)[-1]


def main() -> None:
    with serve_benchmark_site("kmeans", "clusters") as site:
        with site.open_figure("kmeans") as page:
            rows = [compare_with_baseline(page, *case) for case in CASES]
        columns = ["Points", "Axes", "k", "Rounds", "JavaScript (ms)", "livefig (ms)", "Times as fast"]
        print_table("k-means, from start to end", columns, rows)
        columns = ["Points", "A move (ms)", "New points, with every chart (ms)"]
        print_table(
            "The figure's work in the worker", columns, [measure_worker_time(site, count) for count in (400, 10_000)]
        )


if __name__ == "__main__":
    main()
