"""Time the particle solver against tuned JavaScript, in Chromium: `python -m benchmarks.particles`.

Both sides take one step's substeps from the same state and the same list of contacts, with 1,200 passes. The figure's
whole step, which also finds the contacts, is timed separately.
"""

import sys
from typing import Any
from urllib.parse import urlencode

import numpy as np

from sims.figures.particles import Particles, serialization
from sims.particles.constraints import REST_GAP
from sims.particles.graph_colouring import PADDING
from sims.particles.solver import STEP_S
from sims.toolkit import url_state

from .harness import (
    BenchmarkSite,
    get_baseline_url,
    interquartile_mean,
    measure_interleaved,
    measure_step_ms,
    print_table,
    run_in_worker,
    serve_benchmark_site,
)

SCENES, HEAVY_SETTINGS, ROUNDS = ("catenary", "playground", "bridges", "blobs"), {"substeps": 40, "iterations": 30}, 15
TARGET_SPEEDUP = 2.0
BASELINE_SCRIPT = "async ({ url, state }) => (await import(url)).step(state)"
STEP_SCRIPT = "livefig.reset().then(() => livefig.step(1))"


def create_settled_sim(scene: str) -> Particles:
    """Return a simulation that starts from `scene` after two seconds, when its parts are in contact."""
    sim = Particles(scene=scene)
    for _ in range(120):
        sim.step()
    restored = Particles(scene=scene, **HEAVY_SETTINGS)
    restored.restore(serialization.quantise_rig(sim.rig))
    return restored


def build_baseline_state(sim: Particles) -> dict[str, Any]:
    """Return the argument of the baseline's `step`."""
    rig, solver = sim.rig, sim.solver
    contacts = solver.contacts.find(STEP_S)
    # The baseline projects one constraint at a time, so it needs no padding.
    is_link, is_contact = solver.link_order != PADDING, solver.contacts.gaps_m[REST_GAP] > 0
    gaps, rest_gaps, wake_thresholds = solver.contacts.gaps_m[:, is_contact]
    arrays = {
        "pos": rig.pos_m.T,
        "vel": rig.vel_m_s.T,
        "w": solver.inv_mass,
        "maxOffsets": solver.max_offsets_m.clip(max=9),
        "links": solver.links[is_link],
        "linkTable": solver.link_table.T[is_link],
        "blobs": rig.blobs,
        "areas": rig.rest_area_m2,
        "contacts": contacts[is_contact],
        "gaps": gaps,
        "restGaps": rest_gaps,
        "wakeThresholds": wake_thresholds,
    }
    scalars = sim.settings.physics._asdict() | {"dt": solver.dt_s}
    return scalars | {name: array.ravel().tolist() for name, array in arrays.items()}


def measure_default_step(site: BenchmarkSite, scene: str) -> float:
    """Return the time of the figure's whole step."""
    with site.open_bare_figure("particles", f"scene={scene}") as page:
        return measure_interleaved({"step": lambda: measure_step_ms(page, 10)}, ROUNDS, warm_up=12)["step"]


def compare_step_times(site: BenchmarkSite, scene: str) -> tuple[int, float, float, float]:
    """Return the particle count, each side's time for a step with HEAVY_SETTINGS, and their ratio."""
    sim = create_settled_sim(scene)
    with site.open_bare_figure(
        "xpbd", urlencode({"scene": scene, "state": url_state.encode_state(sim.save()), **HEAVY_SETTINGS})
    ) as page:
        request = {"url": get_baseline_url(page, "particles.js"), "state": build_baseline_state(sim)}
        timers = {
            "baseline": lambda: run_in_worker(page, BASELINE_SCRIPT, request)["ms"],
            "livefig": lambda: page.evaluate(STEP_SCRIPT)["ms"],
        }
        times_ms = measure_interleaved(timers, 3 * ROUNDS, warm_up=3, summary=interquartile_mean)
        baseline_pos = np.reshape(run_in_worker(page, BASELINE_SCRIPT, request)["pos"], (-1, 2)).T
        livefig_pos = np.array(page.evaluate("['x', 'y'].map((axis) => Array.from(livefig.frame().particles[axis]))"))
    if not np.abs(livefig_pos - baseline_pos).max() < 0.01 * np.abs(baseline_pos - sim.rig.pos_m).max():
        sys.exit(f"In the {scene} scene, the two solvers should agree to 1% of the distance moved.")
    return len(sim.rig), times_ms["baseline"], times_ms["livefig"], times_ms["baseline"] / times_ms["livefig"]


def measure_speedup(site: BenchmarkSite, large: bool) -> float:
    return compare_step_times(site, "blobs" if large else "playground")[-1]


def main() -> None:
    with serve_benchmark_site("particles", "xpbd") as site:
        rows = [(scene, measure_default_step(site, scene), *compare_step_times(site, scene)) for scene in SCENES]
    columns = ["Scene", "At the defaults (ms)", "Particles", "JavaScript (ms)", "livefig (ms)", "Times as fast"]
    print_table("One step, at the defaults and with 1,200 passes", columns, rows)
    if min(ratio for *_, ratio in rows) < TARGET_SPEEDUP:
        sys.exit(f"The target is {TARGET_SPEEDUP:g} times as fast in every scene.")


if __name__ == "__main__":
    main()
