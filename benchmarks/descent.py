"""Time what a drag and a pan recompute in the descent figure: `python -m benchmarks.descent`.

In Chromium, eight optimizers and a grid of losses are compared with tuned JavaScript that runs the same tape. Then the
figure is timed during a drag of its start, from the page's request to the reply that holds every path.
"""

import sys
from typing import Any

import numpy as np
from playwright.sync_api import Page

from sims.descent import Formula
from sims.numerics.optimizers import NAMES

from .harness import (
    BenchmarkSite,
    get_baseline_url,
    measure_interleaved,
    print_table,
    run_in_worker,
    serve_benchmark_site,
)
from .workloads.optimizers.model import MOMENTUM, RATE, START

FRAME_MS = 1000 / 60
ROUND_COUNT, REPEAT_COUNT = 5, 60
FORMULAS = {
    "Bowl": "0.5x^2 + 5y^2",
    "Rosenbrock": "(1 - x)^2 + 100(y - x^2)^2",
    "Beale": "(1.5 - x + xy)^2 + (2.25 - x + xy^2)^2 + (2.625 - x + xy^3)^2",
    "Ackley": "20 + e - 20exp(-0.2sqrt((x^2 + y^2)/2)) - exp((cos 2pi x + cos 2pi y)/2)",
    "30 waves": " + ".join(f"sin({k}x + y/{k})cos(xy + {k})/{k * k}" for k in range(1, 31)),
}
JOBS = (("optimizers", 500), ("optimizers", 5000), ("grid", 100), ("grid", 301))

RUN_BASELINE = """async ({ url, job, task, repeats }) => {
  if (task) {
    for (const key of ["code", "xCode", "yCode"]) task[key] = Int32Array.from(task[key] ?? []);
    const run = (await import(url)).JOBS[job];
    globalThis.runTask = () => run(task);
    return runTask();
  }
  const startMs = performance.now();
  for (let k = 0; k < repeats; k++) runTask();
  return (performance.now() - startMs) / repeats;
}"""
TIME_STEPS = """async (repeats) => {
  const { ms } = await livefig.step(repeats);
  await new Promise((resolve) => setTimeout(resolve, 5));
  return ms / repeats;
}"""
#: The time until the worker's reply arrives, and until the page has passed it on to the plots.
TIME_DRAG_MOVE = """async () => {
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, 60)));
  const { postMessage } = MessagePort.prototype;
  const reply = new Promise((resolve) => {
    MessagePort.prototype.postMessage = function (...message) {
      MessagePort.prototype.postMessage = postMessage;
      this.addEventListener("message", resolve, { once: true });
      this.postMessage(...message);
    };
  });
  const startMs = performance.now();
  await livefig.set({ start_x: livefig.settings.start_x + 0.01 });
  const endMs = performance.now();
  return [(await reply).timeStamp - startMs, endMs - startMs];
}"""


def build_baseline_task(loss: Formula, job: str) -> dict[str, Any]:
    """Serialise the program of `loss` for the baseline."""
    code, constants, results = loss.descent_program if job == "optimizers" else loss.value_program
    grid_keys = "xCode", "yCode", "code", "yRegisters"
    arrays = {"code": code} if job == "optimizers" else dict(zip(grid_keys, loss.grid_program, strict=True))
    task = {name: array.ravel().tolist() for name, array in (arrays | {"constants": constants}).items()}
    return task | {"results": list(results), "start": list(START), "rate": RATE, "momentum": MOMENTUM}


def compare_with_baseline(page: Page, name: str, job: str, size: int) -> tuple[str, str, int, float, float, float]:
    page.evaluate("(settings) => livefig.set(settings)", {"formula": FORMULAS[name], "job": job, "size": size})
    url = get_baseline_url(page, "descent.js")
    task = build_baseline_task(Formula(FORMULAS[name]), job)
    task |= {"size": size, "stepCounts": page.evaluate("livefig.readouts.step_counts")}
    baseline_result = run_in_worker(page, RUN_BASELINE, {"url": url, "job": job, "task": task})
    np.testing.assert_allclose(page.evaluate("livefig.readouts.result"), baseline_result, atol=1e-9)
    repeats = max(1, REPEAT_COUNT * 500 // max(size, 500) // (1 + len(task["code"]) // 200))
    candidates = {
        "baseline": lambda: run_in_worker(page, RUN_BASELINE, {"repeats": repeats}),
        "livefig": lambda: page.evaluate(TIME_STEPS, repeats),
    }
    ms = measure_interleaved(candidates, ROUND_COUNT, warm_up=2)
    return name, job, size, ms["baseline"], ms["livefig"], ms["baseline"] / ms["livefig"]


def time_gradient_free(page: Page, name: str) -> tuple[str, float]:
    page.evaluate(
        "(settings) => livefig.set(settings)", {"formula": FORMULAS[name], "job": "gradient_free", "size": 500}
    )
    return name, measure_interleaved({"livefig": lambda: page.evaluate(TIME_STEPS, 5)})["livefig"]


def time_drag(page: Page, name: str) -> tuple[str, float, float]:
    rates = {f"{optimizer}_rate": RATE for optimizer in NAMES}
    page.evaluate("(settings) => livefig.set(settings)", {"formula": FORMULAS[name], "optimizers": [*NAMES], **rates})
    recompute_ms, plot_ms = np.median([page.evaluate(TIME_DRAG_MOVE) for _ in range(18)][3:], axis=0)
    return name, recompute_ms, plot_ms


def time_drags(page: Page) -> list[tuple[str, float, float]]:
    """Click to move the start under the mouse, and hold it, so that each reply has every path in full."""
    initial_x = page.evaluate("livefig.settings.start_x")
    page.locator("[data-stage]").click(position={"x": 200, "y": 150})
    page.wait_for_function("(x) => livefig.settings.start_x !== x", arg=initial_x)
    page.mouse.down()
    return [time_drag(page, name) for name in FORMULAS]


def measure_speedup(site: BenchmarkSite, large: bool) -> float:
    with site.open_bare_figure("optimizers") as page:
        return compare_with_baseline(page, "Beale", "optimizers", 5000 if large else 500)[-1]


def main() -> None:
    with serve_benchmark_site("optimizers", "descent") as site:
        with site.open_figure("optimizers", "controls=none") as page:
            rows = [compare_with_baseline(page, name, job, size) for job, size in JOBS for name in FORMULAS]
            gradient_free_rows = [time_gradient_free(page, name) for name in FORMULAS]
        with site.open_figure("descent", "controls=none&max_steps=500") as page:
            drag_rows = time_drags(page)
    columns = ["Loss", "Job", "Steps or side", "JavaScript (ms)", "livefig (ms)", "Times as fast"]
    print_table("Eight optimizers, and a grid of losses", columns, rows)
    print_table("Three gradient-free methods, up to 500 steps", ["Loss", "livefig (ms)"], gradient_free_rows)
    print_table(
        "One move of a drag: eight runs of 500 steps", ["Loss", "Recomputed (ms)", "In the plots (ms)"], drag_rows
    )
    if any(ms > FRAME_MS for _, ms, _ in drag_rows):
        sys.exit("The target is eight runs of 500 steps within one 60 Hz frame.")


if __name__ == "__main__":
    main()
