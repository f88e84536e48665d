"""Time the classifier's decision maps, in Chromium: `python -m benchmarks.classifier [votes | drags]`.

"votes" sets the 200 x 200 map of k-nearest neighbours against tuned JavaScript, which must give the same votes.
"drags" times all that the worker does for one move of a dragged point: the fit, the 200 x 200 map, its borders, the
scores, a step of cross-validation and the reply.
"""

import itertools
import sys
from functools import partial
from typing import Any

import numpy as np
from playwright.sync_api import Page

from .harness import (
    BenchmarkSite,
    get_baseline_url,
    measure_interleaved,
    print_table,
    run_in_worker,
    serve_benchmark_site,
)

CASES = [
    *itertools.product(["moons"], [500], [1, 3, 15, 31]),
    ("four", 500, 15),
    ("spirals", 50, 5),
    ("spirals", 2000, 99),
    *itertools.product(["moons"], [10_000], [1, 31]),
]
DRAG_CASES: dict[str, dict[str, Any]] = {
    **{f"k = {k}": {"k": k} for k in (1, 9, 31)},
    **{model: {"model": model} for model in ("bayes", "logistic", "svm", "network")},
    "logistic, degree 4": {"model": "logistic", "features": "polynomial", "degree": 4},
    "k = 9 beside svm": {"rival": "svm"},
}
TUNINGS = list(itertools.product((2, 4, 8), (False, True)))
TARGET_SPEEDUP, FRAME_MS = 2.0, 1000 / 60

BASELINE = """async ({ url, task, tuning, repeats }) => {
  if (task) globalThis.map = (await import(url)).createKnnGrid(task);
  const startMs = performance.now();
  for (let n = 0; n < repeats; n++) map.compute(...tuning);
  return task ? Array.from(map.probabilities) : (performance.now() - startMs) / repeats;
}"""


def compare_with_baseline(page: Page, shape: str, count: int, k: int) -> list[Any]:
    """Return a row of the table. The ratio comes last."""
    page.evaluate("(settings) => livefig.set(settings)", {"shape": shape, "count": count, "k": k})
    reference, url = (
        page.evaluate("livefig.call('get_task_and_result')"),
        get_baseline_url(page, "classifier.js"),
    )
    baseline_result = run_in_worker(
        page, BASELINE, {"url": url, "task": reference["task"], "tuning": (4, True), "repeats": 1}
    )
    # The kernel uses float32, so of two nearly equidistant points it may choose the other.
    mismatch_count = int(
        (np.abs(np.subtract(baseline_result, reference["probabilities"])) > 1e-5)
        .reshape(-1, 200 * 200)
        .any(axis=0)
        .sum()
    )
    if mismatch_count > 20:
        sys.exit(f"For {count} points and k = {k}, the two maps differ at {mismatch_count} nodes.")
    repeats = max(1, 4000 // (count * k))
    variants = [partial(run_in_worker, page, BASELINE, {"tuning": tuning, "repeats": repeats}) for tuning in TUNINGS]
    fastest = min(variants, key=lambda measure: min(measure() for _ in range(3)))
    ms = measure_interleaved(
        {"baseline": fastest, "livefig": lambda: page.evaluate(f"livefig.step({repeats})")["ms"] / repeats}, 11
    )
    return [shape, count, k, mismatch_count, ms["baseline"], ms["livefig"], ms["baseline"] / ms["livefig"]]


def benchmark_votes(site: BenchmarkSite) -> bool:
    with site.open_figure("knn", "controls=none") as page:
        rows = [compare_with_baseline(page, *case) for case in CASES]
    columns = ["Points", "Count", "k", "Nodes that differ", "JavaScript (ms)", "livefig (ms)", "Times as fast"]
    print_table("One 200 x 200 map of k-nearest neighbours", columns, rows)
    return min(row[-1] for row in rows) >= TARGET_SPEEDUP


def benchmark_drags(site: BenchmarkSite) -> bool:
    """The processor time is that of the whole page. On a busy machine it is more reliable than wall-clock time."""
    cdp_session = site.browser.new_browser_cdp_session()
    rows: list[list[Any]] = []

    def get_cpu_time_ms() -> float:
        processes = cdp_session.send("SystemInfo.getProcessInfo")["processInfo"]
        return 1000 * sum(process["cpuTime"] for process in processes if process["type"] == "renderer")

    def measure_drag(settings: dict[str, Any], move_count: int) -> list[float]:
        start_ms = get_cpu_time_ms()
        durations_ms = page.evaluate(
            "(args) => livefig.call('time_drag', ...args)", [{"rival": "none"} | settings, move_count]
        )
        return [float(np.median(durations_ms)), (get_cpu_time_ms() - start_ms) / (move_count + 1)]

    with site.open_figure("knn", "controls=none") as page:
        measure_drag({"rival": "svm"}, 60)
        for name, settings in DRAG_CASES.items():
            rows.append(
                [name, *measure_drag(settings | {"count": 500}, 60), *measure_drag(settings | {"count": 10_000}, 15)]
            )
    print_table("One move of a drag (ms)", ["Model", "500: clock", "processor", "10,000: clock", "processor"], rows)
    return all(float(row[1]) < FRAME_MS for row in rows)


def measure_speedup(site: BenchmarkSite, large: bool) -> float:
    with site.open_bare_figure("knn") as page:
        return compare_with_baseline(page, "moons", 3000 if large else 300, 9)[-1]


def main(parts: list[str]) -> None:
    with serve_benchmark_site("knn") as site:
        targets_met = [{"votes": benchmark_votes, "drags": benchmark_drags}[part](site) for part in parts]
    if not all(targets_met):
        sys.exit(
            f"The targets are {TARGET_SPEEDUP:g} times as fast as JavaScript, and a frame for a move of 500 points."
        )


if __name__ == "__main__":
    main(sys.argv[1:] or ["votes", "drags"])
