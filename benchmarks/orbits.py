"""Time the N-body core against tuned JavaScript, in Chromium: `python -m benchmarks.orbits [BODIES ...]`.

A whole step of the `cluster` preset is compared with one bare force evaluation. The figure sums forces in float32, and
the baseline in float64.
"""

import sys

import numpy as np
from playwright.sync_api import Page

from sims.orbits import System

from .harness import (
    WAIT_FOR_PAINT,
    BenchmarkSite,
    get_baseline_url,
    measure_interleaved,
    print_table,
    run_in_worker,
    serve_benchmark_site,
)

BODY_COUNTS = (200, 500, 1000, 1024, 2001, 5000)
ROUNDS = 11
#: The target is higher from LARGE_BODY_COUNT bodies up.
MIN_SPEEDUP, MIN_LARGE_SPEEDUP, LARGE_BODY_COUNT = 2.0, 2.5, 500

BASELINE_SCRIPT = """async ({ url, count, steps }) => {
  if (count) globalThis.bodies = (await import(url)).createBodies(count);
  const start = performance.now();
  for (let k = 0; k < steps; k++) bodies.step();
  const ms = (performance.now() - start) / steps;
  return count ? [bodies.position, bodies.acceleration].map((rows) => rows.map((row) => Array.from(row))) : ms;
}"""
#: It waits until the frame is drawn, so that drawing does not slow the baseline.
STEP_SCRIPT = f"""async (steps) => {{
  const before = livefig.readouts.force_evaluations;
  const {{ ms }} = await livefig.step(steps);
  const msPerEvaluation = ms / (livefig.readouts.force_evaluations - before);
  await {WAIT_FOR_PAINT};
  return msPerEvaluation;
}}"""


def start_baseline(page: Page, count: int) -> float:
    """Create the baseline's bodies, and return the maximum relative error of our accelerations for them."""
    url = get_baseline_url(page, "gravity.js")
    pos, expected = np.array(run_in_worker(page, BASELINE_SCRIPT, {"url": url, "count": count, "steps": 1}))
    actual = System(np.full(count, 1 / count), pos, 0 * pos, softening=0.01, use_float32=True).acceleration()
    return float(np.abs(actual - expected).max() / np.abs(expected).max())


def compare_forces(page: Page, count: int) -> tuple[int, float, float, float, str]:
    page.evaluate("(bodies) => livefig.set({ bodies })", count)
    if not (relative_error := start_baseline(page, count)) < 1e-4:
        sys.exit(f"With {count} bodies, the accelerations differ by {relative_error:.1e}.")
    steps = min(200, max(2, 10_000_000 // count**2))
    measurements = {
        "baseline": lambda: run_in_worker(page, BASELINE_SCRIPT, {"steps": steps}),
        "livefig": lambda: page.evaluate(STEP_SCRIPT, 3 * steps),
    }
    ms = measure_interleaved(measurements, ROUNDS, warm_up=2)
    return count, ms["baseline"], ms["livefig"], ms["baseline"] / ms["livefig"], f"{relative_error:.0e}"


def measure_speedup(site: BenchmarkSite, large: bool) -> float:
    with site.open_bare_figure("gravity", "preset=cluster") as page:
        return compare_forces(page, 5000 if large else 500)[3]


def main(body_counts: list[int]) -> None:
    with serve_benchmark_site("gravity") as site, site.open_bare_figure("gravity", "preset=cluster") as page:
        rows = [compare_forces(page, count) for count in body_counts]
    columns = ["Bodies", "JavaScript (ms)", "livefig (ms)", "Times as fast", "Forces differ by"]
    print_table("One force evaluation", columns, rows)
    if any(ratio < (MIN_SPEEDUP if count < LARGE_BODY_COUNT else MIN_LARGE_SPEEDUP) for count, _, _, ratio, _ in rows):
        targets = f"{MIN_SPEEDUP:g} times as fast, and {MIN_LARGE_SPEEDUP:g} from {LARGE_BODY_COUNT} bodies up"
        sys.exit(f"The target is {targets}.")


if __name__ == "__main__":
    main([int(count) for count in sys.argv[1:]] or list(BODY_COUNTS))
