"""Time a whole step of the cloth against tuned JavaScript, in Chromium: `python -m benchmarks.cloth [SIDE ...]`.

Both sides take 15 substeps of a sheet pinned at two corners. Per particle, the baseline projects six distance
constraints. The figure projects four, two bending constraints and two tethers, and computes the wind and the strain.
"""

import math
import sys

import numpy as np
from playwright.sync_api import Page

from sims.figures.cloth import Cloth
from sims.figures.cloth.constraints import compute_scale_factors
from sims.figures.cloth.sheet import STEP_S
from sims.figures.cloth.solver import run_substeps

from .harness import (
    BenchmarkSite,
    get_baseline_url,
    measure_interleaved,
    measure_step_ms,
    print_table,
    run_in_worker,
    run_in_worker_after_paint,
    serve_benchmark_site,
)

RESOLUTIONS = (64, 65, 96, 127, 128, 193, 256)
SUBSTEPS, ROUNDS, TARGET_SPEEDUP = 15, 15, 5.0
#: The baseline's edges: row offset, column offset and compliance.
EDGES = ((0, 1, 0), (1, 0, 0), (1, 1, 0), (1, -1, 1), (2, 1, 1), (1, 2, 1))

BASELINE_SCRIPT = """async ({ url, side, substeps, steps, positions }) => {
  if (side) globalThis.sheet = (await import(url)).createCloth(side, substeps);
  const startMs = performance.now();
  for (let k = 0; k < steps; k++) sheet.step();
  return positions ? Array.from(sheet.position) : (performance.now() - startMs) / steps;
}"""


def start_baseline(page: Page, side: int, steps: int) -> np.ndarray:
    """Make a new sheet in the baseline's worker, step it, and return its positions with a row per axis."""
    url = get_baseline_url(page, "cloth.js")
    request = {"url": url, "side": side, "substeps": SUBSTEPS, "steps": steps, "positions": True}
    return np.reshape(run_in_worker(page, BASELINE_SCRIPT, request), (-1, 3)).T


def build_baseline_edges(side: int) -> np.ndarray:
    """Return the baseline's edges in its order, as rows of two particles, a rest length and a compliance."""
    return np.array(
        [
            (row * side + column, (row + dv) * side + column + du, math.hypot(dv, du) / side, compliance)
            for dv, du, compliance in EDGES
            for stride in [2 if dv == 0 else 1]
            for parity in range(stride)
            for row in range(side - dv)
            for column in range(max(0, -du) + parity, min(side, side - du), stride)
        ]
    )


def check_same_method(page: Page, side: int = 32, steps: int = 20) -> None:
    """Check that the figure's solver, given the baseline's sheet and edges, computes the same positions."""
    baseline_pos = start_baseline(page, side, steps)
    count, edges = side * side, build_baseline_edges(side)
    row, column = np.indices((side, side)).reshape(2, -1)
    pos = np.array([column / side, np.ones(count), row / side], np.float32)
    inv_mass = np.full(count, count, np.float32)
    pins = np.array([0, side - 1], np.int32)
    inv_mass[pins] = 0
    predicted, vel, acc = (np.zeros_like(pos) for _ in range(3))
    acc[1] = -10 * (inv_mass > 0)
    batches = np.column_stack([np.arange(len(edges)), np.ones(len(edges)), edges[:, :2]]).astype(np.int32)
    rest, alpha_tilde = edges[:, 2].astype(np.float32), (edges[:, 3] * (SUBSTEPS / STEP_S) ** 2).astype(np.float32)
    scale_factors, no_batches = np.zeros_like(rest), np.zeros((0, 5), np.int32)
    compute_scale_factors(scale_factors, inv_mass, batches, no_batches, alpha_tilde, 1 / count)
    run_substeps(
        steps * SUBSTEPS, STEP_S / SUBSTEPS, pos, predicted, vel, acc, inv_mass,
        batches, rest, no_batches, scale_factors, pins, np.full((2, count), np.inf, np.float32), 1.0,
        np.zeros((0, 2), np.int32), 0.0, np.zeros((0, 7), np.float32), -math.inf, 0.0,
    )  # fmt: skip
    max_error_m, fall_m = np.abs(pos - baseline_pos).max(), 1 - baseline_pos[1].min()
    print(f"On the baseline's sheet, which falls {fall_m:.2f} m, the two solvers agree to {1000 * max_error_m:.1f} mm.")
    if not max_error_m < 0.01 * fall_m:
        sys.exit("They should agree to 1%.")


def check_same_work(page: Page, side: int) -> None:
    """Check that the page runs the host's model, with at least as many constraints as the baseline."""
    cloth = Cloth(resolution=side, substeps=SUBSTEPS)
    if np.isfinite(cloth.sheet.constraint_compliances).sum() < len(build_baseline_edges(side)):
        sys.exit(f"At {side} a side, the figure has fewer constraints than the baseline.")
    for _ in range(5):
        cloth.step()
    heights = page.evaluate("livefig.step(5).then(() => Array.from(livefig.frame().cloth.y))")
    if not np.allclose(heights, cloth.frame()["cloth"]["y"], atol=1e-3):
        sys.exit(f"At {side} a side, the browser and the host disagree.")


def compare_step_times(page: Page, side: int) -> tuple[int, float, float, float]:
    """Return the side, the baseline's and the figure's time for a step, and their ratio."""
    page.evaluate("(settings) => livefig.set(settings).then(livefig.reset)", {"resolution": side, "substeps": SUBSTEPS})
    check_same_work(page, side)
    start_baseline(page, side, steps=5)
    # Rounds of about equal length are equally likely to be interrupted.
    steps = max(1, 40_000 // side**2)
    times_ms = measure_interleaved(
        {
            "baseline": lambda: run_in_worker_after_paint(page, BASELINE_SCRIPT, {"steps": steps}),
            "livefig": lambda: measure_step_ms(page, 5 * steps),
        },
        ROUNDS,
    )
    if page.evaluate("livefig.readouts.torn || livefig.readouts.status !== 'running'"):
        sys.exit(f"At {side} a side, the sheet tore or stopped while it was being timed.")
    return side, times_ms["baseline"], times_ms["livefig"], times_ms["baseline"] / times_ms["livefig"]


def measure_default_step(page: Page, scene: str) -> tuple[str, float]:
    """Return a scene and its time for a step."""
    page.evaluate("(scene) => livefig.set({ scene })", scene)
    return scene, measure_interleaved({scene: lambda: measure_step_ms(page, 10)}, ROUNDS, warm_up=5)[scene]


def measure_speedup(site: BenchmarkSite, large: bool) -> float:
    with site.open_bare_figure("cloth") as page:
        return compare_step_times(page, 202 if large else 64)[3]


def main(resolutions: list[int]) -> None:
    with serve_benchmark_site("cloth") as site, site.open_bare_figure("cloth") as page:
        check_same_method(page)
        scenes = [measure_default_step(page, scene) for scene in ("drape", "flag", "hanging")]
        rows = [compare_step_times(page, side) for side in resolutions]
    print_table("One step, at the defaults", ["Scene", "livefig (ms)"], scenes)
    print_table("One step of the hanging sheet", ["Side", "JavaScript (ms)", "livefig (ms)", "Times as fast"], rows)
    if min(ratio for *_, ratio in rows) < TARGET_SPEEDUP:
        sys.exit(f"The target is {TARGET_SPEEDUP:g} times as fast at every size.")


if __name__ == "__main__":
    main([int(side) for side in sys.argv[1:]] or list(RESOLUTIONS))
