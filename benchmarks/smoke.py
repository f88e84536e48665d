"""Time a whole step of the smoke against tuned JavaScript, in Chromium: `python -m benchmarks.smoke [COLUMNS ...]`.

Both sides run the three plumes, with a little viscosity so that every term is active, by the same method.
"""

import sys
from pathlib import Path

import numpy as np
from playwright.sync_api import Page

from sims.figures.smoke import Smoke
from sims.figures.smoke.scenes import STEP_S
from sims.smoke.forces import get_diffusion_stages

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

COLUMN_COUNTS = (128, 192, 256, 384, 512)
VISCOSITY_M2_S, CHECKED_STEPS, ROUNDS, TARGET_SPEEDUP = 1e-4, 3, 11, 2.0

BASELINE_SCRIPT = """async ({ url, config, steps }) => {
  if (config) {
    const values = new Float32Array(await (await fetch(`${url}-${config.name}.bin`)).arrayBuffer());
    globalThis.tank = (await import(`${url}.js`)).createSmoke(config, values);
  }
  const startMs = performance.now();
  let last;
  for (let k = 0; k < steps; k++) last = tank.step();
  if (!config) return (performance.now() - startMs) / steps;
  const { u, dye } = tank.getState(), subsample = (field) => Array.from(field.filter((_, k) => k % 7 === 0));
  return { ...last, u: subsample(u), dye: subsample(dye) };
}"""


def start_baseline(page: Page, site_directory: Path, columns: int, steps: int) -> None:
    """Start the baseline from the figure's initial state, and check that the two agree after CHECKED_STEPS."""
    sim = Smoke(resolution=columns, viscosity=VISCOSITY_M2_S)
    fluid, grid, poisson = sim.fluid, sim.fluid.grid, sim.fluid.poisson
    state = (
        fluid.u,
        fluid.v,
        fluid.pressure,
        fluid.dye,
        fluid.boundaries.fluid,
        poisson.open_x,
        poisson.open_y,
        poisson.inv_diagonal,
    )
    np.concatenate(state).tofile(site_directory / "baselines" / f"smoke-{columns}.bin")
    config = {name: getattr(sim, name) for name in ("fading", "confinement", "buoyancy")} | {
        "name": columns,
        "dt": STEP_S,
        "levels": poisson.levels.tolist(),
        "stages": [list(stage) for stage in get_diffusion_stages(VISCOSITY_M2_S * STEP_S / grid.cell_m**2)],
        "splats": [
            fluid.convert_splats_to_cells(sim.get_emitter_splats(sim.time_s + n * STEP_S)).tolist()
            for n in range(CHECKED_STEPS + steps)
        ],
    }
    url = get_baseline_url(page, "smoke")
    baseline = run_in_worker(page, BASELINE_SCRIPT, {"url": url, "config": config, "steps": CHECKED_STEPS})
    for _ in range(CHECKED_STEPS):
        sim.step()
    for name in ("u", "dye"):
        field, is_interior = getattr(fluid, name), np.zeros_like(getattr(fluid, name), bool)
        grid.get_interior(is_interior)[:] = True
        relative_error = abs(field[::7] - baseline[name])[is_interior[::7]].mean() / abs(field[is_interior]).mean()
        print(f"At {columns} columns, {name} differs by {relative_error:.1e} of its size.")
        if not relative_error < 1e-3:
            sys.exit(f"The relative error in {name}, {relative_error:.1e}, exceeds 1e-3.")
    if baseline["cycles"] != fluid.iterations or baseline["reduction"] < 1000:
        sys.exit(f"The baseline's projection differs: cycles={baseline['cycles']}, reduction={baseline['reduction']}.")


def compare_step_times(page: Page, site_directory: Path, columns: int) -> tuple[str, float, float, float, float]:
    """Return the grid, the baseline's and the figure's time for a step, their ratio, and the figure's time a cell."""
    cells = columns**2 // 2
    steps = max(2, 200_000 // cells)
    settings = {"scene": "plume", "resolution": columns, "viscosity": VISCOSITY_M2_S}
    page.evaluate("(settings) => livefig.set(settings).then(livefig.reset)", settings)
    page.evaluate("(steps) => livefig.step(steps)", CHECKED_STEPS)
    start_baseline(page, site_directory, columns, steps * (ROUNDS + 2))
    ms = measure_interleaved(
        {
            "baseline": lambda: run_in_worker_after_paint(page, BASELINE_SCRIPT, {"steps": steps}),
            "figure": lambda: measure_step_ms(page, steps),
        },
        ROUNDS,
        2,
    )
    return (
        f"{columns} x {columns // 2}",
        ms["baseline"],
        ms["figure"],
        ms["baseline"] / ms["figure"],
        1e6 * ms["figure"] / cells,
    )


def measure_default_step(page: Page, scene: str) -> tuple[str, float]:
    page.evaluate("(scene) => livefig.set({ scene })", scene)
    return scene, measure_interleaved({scene: lambda: measure_step_ms(page, 3)}, ROUNDS, warm_up=3)[scene]


def measure_speedup(site: BenchmarkSite, large: bool) -> float:
    with site.open_bare_figure("smoke") as page:
        return compare_step_times(page, site.directory, 512 if large else 256)[3]


def main(sizes: list[int]) -> None:
    with serve_benchmark_site("smoke") as site, site.open_bare_figure("smoke") as page:
        scenes = [measure_default_step(page, scene) for scene in ("plume", "street", "cavity", "emitters")]
        rows = [compare_step_times(page, site.directory, columns) for columns in sizes]
    print_table("At the defaults", ["Scene", "Step (ms)"], scenes)
    print_table("One step", ["Grid", "JavaScript (ms)", "livefig (ms)", "Times as fast", "livefig (ns a cell)"], rows)
    if min(row[3] for row in rows) < TARGET_SPEEDUP:
        sys.exit(f"The target is {TARGET_SPEEDUP:g} times as fast at every size.")


if __name__ == "__main__":
    main([int(columns) for columns in sys.argv[1:]] or list(COLUMN_COUNTS))
