"""Time a whole step of the water against tuned JavaScript, in Chromium: `python -m benchmarks.water [PARTICLES ...]`.

Both sides run the opening wave from the same particles, for the same steps. The figure also takes its measurements.
"""

import sys
from functools import partial

import numpy as np
from playwright.sync_api import Page

from sims.figures.water import Water
from sims.water import solver, sph
from sims.water.tank import SUBSTEPS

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

PARTICLE_COUNTS = (1000, 4000, 10_000, 20_000)
CHECKED_STEPS, ROUNDS, TARGET_SPEEDUP = 10, 15, 2.0

BASELINE_SCRIPT = """async ({ url, start, constants, steps }) => {
  if (start) globalThis.tank = (await import(url)).createWater(start, constants);
  const startMs = performance.now();
  for (let k = 0; k < steps; k++) tank.step();
  return start ? Array.from(tank.state) : (performance.now() - startMs) / steps;
}"""


def get_baseline_constants(water: Water) -> dict[str, float]:
    """Return the constants that make the baseline the same model as `water`."""
    tank, gradient_scale = water.tank, sph.get_gradient_scale(water.tank.support_m) * water.tank.support_m**3
    settings = water.settings
    values = {
        "width": tank.size_m[0], "height": tank.size_m[1], "support": tank.support_m,
        "cellsPerSupport": sph.CELLS_PER_SUPPORT, "rowStride": tank.row_stride,
        "bucketCount": len(tank.bucket_starts) - 1, "substeps": SUBSTEPS, "dt": water.step_s / SUBSTEPS,
        "gravity": settings.gravity, "margin": solver.BOUNDARY_MARGIN_SPACINGS * tank.spacing_m,
        "maxSpeed": solver.MAX_MACH * settings.sound_speed, "restWeight": sph.REST_WEIGHT,
        "boundaryWeight": sph.BOUNDARY_WEIGHT, "repulsion": sph.BOUNDARY_REPULSION * tank.support_m,
        "stiffness": settings.sound_speed**2 * gradient_scale, "viscosity": 8 * settings.viscosity * gradient_scale,
        "friction": settings.viscosity / tank.spacing_m**2, "extrapolation": sph.PRESSURE_EXTRAPOLATION,
        "maxDensity": sph.MAX_DENSITY,
    }  # fmt: skip
    return {name: value if isinstance(value, int) else float(value) for name, value in values.items()}


def start_and_verify(page: Page, count: int) -> None:
    """Start both sides, and check that their particle positions agree."""
    water = Water(particles=count, ball=False)
    page.evaluate("(settings) => livefig.set(settings).then(livefig.reset)", {"particles": count, "ball": False})
    request = {
        "url": get_baseline_url(page, "water.js"),
        "start": water.tank.state[:5, :count].T.ravel().tolist(),
        "constants": get_baseline_constants(water),
        "steps": CHECKED_STEPS,
    }
    baseline_m = water.tank.to_world(np.reshape(run_in_worker(page, BASELINE_SCRIPT, request), (-1, 5)).T[:2])
    step_script = (
        "(steps) => livefig.step(steps).then(() => ['x', 'y'].map((axis) => [...livefig.frame().water[axis]]))"
    )
    figure_m = np.sort(page.evaluate(step_script, CHECKED_STEPS))
    error_m = np.abs(np.sort(baseline_m) - figure_m).max()
    moved_m = np.abs(np.sort(water.tank.to_world(water.tank.pos_m)) - figure_m).max()
    print(f"{count:,} particles move up to {1000 * moved_m:.0f} mm, and the two agree to {1000 * error_m:.3f} mm.")
    if not error_m < 0.01 * moved_m:
        sys.exit(f"The position error, {error_m:.3g} m, exceeds 1% of the displacement, {moved_m:.3g} m.")


def compare_step_times(page: Page, count: int) -> tuple[int, float, float, float, float]:
    """Return the count, each side's time for a step, their ratio, and the figure's time for a particle's substep."""
    start_and_verify(page, count)
    steps = max(3, 40_000 // count)
    baseline_ms = partial(run_in_worker_after_paint, page, BASELINE_SCRIPT, {"steps": steps})
    ms = measure_interleaved({"baseline": baseline_ms, "figure": lambda: measure_step_ms(page, steps)}, ROUNDS)
    return count, ms["baseline"], ms["figure"], ms["baseline"] / ms["figure"], 1e6 * ms["figure"] / (count * SUBSTEPS)


def measure_speedup(site: BenchmarkSite, large: bool) -> float:
    with site.open_bare_figure("water") as page:
        return compare_step_times(page, 20_000 if large else 2000)[3]


def main(counts: list[int]) -> None:
    with serve_benchmark_site("water") as site, site.open_bare_figure("water") as page:
        rows = [compare_step_times(page, count) for count in counts]
    columns = ["Particles", "JavaScript (ms)", "livefig (ms)", "Times as fast", "ns a particle a substep"]
    print_table("One step of the wave", columns, rows)
    if min(row[3] for row in rows) < TARGET_SPEEDUP:
        sys.exit(f"The target is {TARGET_SPEEDUP:g} times as fast at every size.")


if __name__ == "__main__":
    main([int(count) for count in sys.argv[1:]] or list(PARTICLE_COUNTS))
