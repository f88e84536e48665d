"""Time a step of the discs beside tuned JavaScript and Rapier: `python -m benchmarks.collisions [DISCS ...]`.

All three start from the same gas. The baseline takes the same substeps as the figure, on whichever of several grids
suits it best. Rapier takes one step a frame, which is less work, and lets fast discs pass through each other.
"""

import shutil
import sys
from functools import partial
from typing import Any

import numpy as np
from playwright.sync_api import Page

from livefig.runtime import fetch_npm_package
from sims.figures.collisions import Collisions
from sims.figures.collisions.discs import X, Y

from .harness import (
    BenchmarkSite,
    measure_interleaved,
    measure_step_ms,
    print_table,
    run_in_worker_after_paint,
    serve_benchmark_site,
)

COUNTS = (500, 1000, 2000, 7000, 20_000)
ROUNDS, TARGET_SPEEDUP = 11, 2.0
RAPIER = "@dimforge/rapier2d-simd-compat", "0.19.3"
CELLS_PER_DISC = (1, 2, 5)

BASELINE_SCRIPT = """async ({ name, url, table, large, steps, getter }) => {
  globalThis.baselines ??= {};
  if (table) {
    const { createDiscs, createRapierDiscs } = await import(url + "collisions.js");
    baselines[name] = name === "rapier"
      ? await createRapierDiscs(url + "rapier.mjs", table)
      : createDiscs(table, large, name);
  }
  const startMs = performance.now();
  for (let k = 0; k < steps; k++) baselines[name].step();
  return getter ? baselines[name][getter]() : (performance.now() - startMs) / steps;
}"""


def fetch_rapier(site: BenchmarkSite) -> None:
    shutil.copy(fetch_npm_package(*RAPIER) / "rapier.mjs", site.directory / "baselines")


def run_baseline(page: Page, name: object, steps: int, **request: object) -> Any:
    return run_in_worker_after_paint(page, BASELINE_SCRIPT, {"name": name, "steps": steps, **request})


def start_all(page: Page, url: str, count: int) -> None:
    """Start every side from the same discs. After three steps, each baseline must have them where the figure does."""
    settings = {"scene": "one_speed", "count": count}
    box = Collisions(**settings).box
    page.evaluate("(settings) => livefig.set(settings).then(livefig.reset).then(() => livefig.step(3))", settings)
    livefig_pos = np.array(page.evaluate("['x', 'y'].map((axis) => Array.from(livefig.frame().discs[axis]))"))
    request = {"url": url, "table": box.discs.tolist(), "large": box.large_count}
    for cells in CELLS_PER_DISC:
        positions = run_baseline(page, cells, 3, getter="getPositions", **request)
        baseline_pos = np.array(positions)[X : Y + 1, box.large_count :]
        if np.mean(np.hypot(*(livefig_pos - baseline_pos)) < 0.01 * box.radius_m) < 0.99:
            sys.exit(f"With {count} discs, the baseline and the figure disagree.")
    run_baseline(page, "rapier", 3, **request)


def compare_step_times(page: Page, url: str, count: int) -> tuple[int, float, float, float, float, float, float, float]:
    start_all(page, url, count)
    steps = max(5, 100_000 // count)
    timers: dict[Any, Any] = {cells: partial(run_baseline, page, cells, steps) for cells in CELLS_PER_DISC}
    timers |= {
        "livefig": partial(measure_step_ms, page, steps),
        "rapier": partial(run_baseline, page, "rapier", steps // 5),
    }
    times_ms: dict[Any, float] = measure_interleaved(timers, ROUNDS, warm_up=2)
    livefig_ms, baseline_ms = times_ms["livefig"], min(times_ms[cells] for cells in CELLS_PER_DISC)
    energy_percent = (
        100 * run_baseline(page, "rapier", 0, getter="getEnergyRatio"),
        page.evaluate("livefig.readouts.energy_kept"),
    )
    rapier_ms = times_ms["rapier"]
    return count, livefig_ms, baseline_ms, baseline_ms / livefig_ms, rapier_ms, rapier_ms / livefig_ms, *energy_percent


def measure_default_step(page: Page, method: str) -> tuple[str, float]:
    page.evaluate("(method) => livefig.set({ method }).then(livefig.reset)", method)
    return method, measure_interleaved({method: partial(measure_step_ms, page, 10)}, ROUNDS)[method]


def measure_speedup(site: BenchmarkSite, large: bool) -> float:
    fetch_rapier(site)
    with site.open_bare_figure("collisions") as page:
        return compare_step_times(page, site.url + "baselines/", 20_000 if large else 2000)[3]


def run_benchmark(site: BenchmarkSite, counts: list[int]) -> None:
    fetch_rapier(site)
    with site.open_bare_figure("collisions") as page:
        methods = [measure_default_step(page, method) for method in ("all_pairs", "quadtree", "grid")]
        rows = [compare_step_times(page, site.url + "baselines/", count) for count in counts]
    print_table("One step of the break, at the defaults", ["Search", "livefig (ms)"], methods)
    columns = ["Discs", "livefig (ms)", "JavaScript (ms)", "Times as fast", "Rapier (ms)", "Times as fast"]
    print_table("One step of the gas", [*columns, "Energy kept: Rapier (%)", "livefig (%)"], rows)
    if any(row[3] < TARGET_SPEEDUP for row in rows):
        sys.exit(f"The target is {TARGET_SPEEDUP:g} times as fast as JavaScript at every size.")


if __name__ == "__main__":
    with serve_benchmark_site("collisions") as benchmark_site:
        run_benchmark(benchmark_site, [int(count) for count in sys.argv[1:]] or list(COUNTS))
