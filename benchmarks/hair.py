"""Time a whole step of the hair against tuned JavaScript, in Chromium: `python -m benchmarks.hair [STRANDS ...]`.

Both sides take the same time steps of the same strands. The figure also computes the wind, the contacts and the maximum
stretch, which the baseline does not.
"""

import sys
from functools import partial

import numpy as np
from playwright.sync_api import Page

from sims.figures.hair import Hair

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

#: Largest first, so that the browser has optimised both sides before the briefest rounds.
SIZES = (4000, 600, 333, 50)
ROUNDS, TARGET_SPEEDUP = 21, 2.0

BASELINE_SCRIPT = """async ({ url, inputs, steps }) => {
  if (inputs) globalThis.strands = (await import(url)).createHair(inputs);
  const startMs = performance.now();
  for (let k = 0; k < steps; k++) strands.step();
  return inputs ? Array.from(strands.pos) : (performance.now() - startMs) / steps;
}"""


def start_and_verify(page: Page, strands: int) -> None:
    """Start the baseline from the host's state. After a step, it and the page must both agree with the host."""
    model = Hair(strands=strands)
    for _ in range(5):
        model.step()
    hair, material = model.hair, model.material
    before = {"pos": hair.pos_m.copy(), "vel": hair.vel_m_s.copy()}
    model.step()
    arrays = before | {
        "rest": hair.spacing_m / material.prestretch,
        "external": hair.external_m_s2,
        "coupling": hair.coupling,
    }
    arrays |= {"planes": hair.contact_planes, "tool": hair.tool_m_s, "head": hair.head_m_s}
    inputs = {name: values.ravel().tolist() for name, values in arrays.items()}
    scalars = dict(zip(("k", "bending", "damping", "drag"), material[:4], strict=True))
    scalars |= {"span": 2 * (1 + material.body), "strands": strands, "count": model.substeps, "h": model.dt_s}
    url = get_baseline_url(page, "hair.js")
    baseline_m = run_in_worker(
        page, BASELINE_SCRIPT, {"url": url, "inputs": inputs | scalars | {"explicit": False}, "steps": 1}
    )
    if not np.abs(hair.pos_m.ravel() - baseline_m).max() < 0.01 * np.abs(hair.pos_m - before["pos"]).max():
        sys.exit(f"At {strands} strands, the baseline and the host differ by over 1% of a step's movement.")
    browser_ys = page.evaluate("livefig.step(6).then(() => Array.from(livefig.frame().hair.ys))")
    if not np.allclose(browser_ys, model.frame()["hair"]["ys"].ravel(), atol=1e-3):
        sys.exit(f"At {strands} strands, the browser and the host disagree.")


def compare_step_times(page: Page, strands: int) -> tuple[int, float, float, float]:
    """Return the size, the baseline's and the figure's time for a step, and their ratio."""
    page.evaluate("(strands) => livefig.set({ strands }).then(livefig.reset)", strands)
    start_and_verify(page, strands)
    # Rounds of about equal length are equally likely to be interrupted.
    steps = max(1, 3000 // strands)
    baseline_ms = partial(run_in_worker_after_paint, page, BASELINE_SCRIPT, {"steps": steps})
    ms = measure_interleaved(
        {"baseline": baseline_ms, "figure": lambda: measure_step_ms(page, 2 * steps)}, ROUNDS, warm_up=3
    )
    return strands, ms["baseline"], ms["figure"], ms["baseline"] / ms["figure"]


def measure_speedup(site: BenchmarkSite, large: bool) -> float:
    with site.open_bare_figure("hair") as page:
        return compare_step_times(page, 4000 if large else 600)[3]


def main(sizes: list[int]) -> None:
    with serve_benchmark_site("hair") as site, site.open_bare_figure("hair") as page:
        rows = [compare_step_times(page, strands) for strands in sizes]
    print_table("One step of a head of hair", ["Strands", "JavaScript (ms)", "livefig (ms)", "Times as fast"], rows)
    if min(ratio for *_, ratio in rows) < TARGET_SPEEDUP:
        sys.exit(f"The target is {TARGET_SPEEDUP:g} times as fast at every size.")


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or list(SIZES))
