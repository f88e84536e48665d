"""Time hidden Markov inference against tuned JavaScript, and the figure, in Chromium: `python -m benchmarks.robot`.

Each side filters, smooths and decodes one run. Dense tables go through the public functions, with their checks.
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
from .workloads.hmm.model import HmmWorkload

#: Whether it is a maze, its side or the number of states, and the number of steps.
CASES = [(True, 13, 80), (True, 13, 1000), (True, 31, 1000), (True, 101, 300)]
CASES += [(False, 3, 100_000), (False, 8, 200), (False, 8, 20_000), (False, 30, 2000), (False, 200, 300)]


def build_baseline_job(model: HmmWorkload) -> dict[str, Any]:
    """Put the model's problem in the form that suits JavaScript best."""
    if model.maze:
        world, floor = model.world, model.world.floor
        transitions, _, likelihoods, log_transitions, _, _, jump = world.hmm
        floor_indices = np.full(len(world.tiles), -1)
        floor_indices[floor] = range(len(floor))
        neighbours = np.array(
            [floor_indices[floor + step] if step else np.full(len(floor), -1) for step in world.offsets]
        )
        integer_arrays = {
            "from": neighbours[[0, 2, 1, 4, 3]],
            "to": neighbours,
            "actions": model.trajectory.actions[: model.length],
        }
        integer_arrays["symbols"] = model.window.readings
        float_arrays = {
            "stay": transitions[:5, 0, floor],
            "logStay": log_transitions[:5, 0, floor],
            "likelihoods": likelihoods[:, floor],
        }
        scalars = {"n": len(floor), "jump": jump, "go": (1 - world.slip) * (1 - world.kidnap)}
    else:
        start, transitions, emission, symbols = model.chain
        float_arrays = {
            "start": start,
            "transitions": transitions,
            "transposed": transitions.T,
            "logTransitions": np.log(transitions),
            "likelihoods": emission.T,
        }
        integer_arrays, scalars = {"symbols": symbols}, {"n": len(start)}
    float_arrays["logLikelihoods"] = np.log(float_arrays["likelihoods"])
    groups = {"integerArrays": integer_arrays, "floatArrays": float_arrays}
    return scalars | {
        kind: {name: array.ravel().tolist() for name, array in group.items()} for kind, group in groups.items()
    }


def compute_log_probability(model: HmmWorkload, path: Any) -> float:
    """Many paths tie, so the two sides are compared by the log probability of their `path`."""
    if not model.maze:
        start, transition, emission, symbols = model.chain
        return np.log([start[path[0]], *transition[path[:-1], path[1:]], *emission[path, symbols]]).sum()
    world, tables = model.world, model.world.hmm
    transitions, likelihoods, jump = tables.log_incoming, tables.log_likelihoods, np.log(tables.jump_probability)
    directions = {step: direction for direction, step in enumerate(world.offsets)}
    steps = zip(model.trajectory.actions[1:], np.diff(path), path[1:], strict=False)
    transition_score = sum(
        float(transitions[action, directions[step], cell]) if step in directions else jump
        for action, step, cell in steps
    )
    return transition_score + likelihoods[model.window.readings, path].sum(dtype=float)


def compare_inference(page: Page, maze: bool, size: int, length: int) -> tuple[Any, ...]:
    call_js = partial(call_baseline, page, "robot.js")
    case = {"maze": maze, "size": size, "length": length}
    model, runs = HmmWorkload(**case), max(1, min(200, 2_000_000 // (size**2 * length)))
    page.evaluate("(settings) => livefig.set(settings)", case | {"runs": runs})
    call_js("setJob", build_baseline_job(model))
    timers = {
        "baseline": lambda: call_js("timeInference", runs),
        "livefig": lambda: page.evaluate("livefig.step(1)")["ms"] / runs,
    }
    ms = measure_interleaved(timers, warm_up=3)
    expected, readouts = call_js("getResult", None), page.evaluate("livefig.readouts")
    states, tolerance = (model.world.floor, 1e-5) if maze else (np.arange(size), 1e-9)
    beliefs_match = np.allclose(np.array(readouts["smoothed"])[states], expected["smoothed"], 0, tolerance)
    path = page.evaluate("livefig.call('get_path')")
    if (
        not beliefs_match
        or abs(compute_log_probability(model, path) - compute_log_probability(model, states[expected["path"]]))
        > 100 * tolerance
    ):
        sys.exit(f"With {case}, both sides should reach the same beliefs and an equally likely path.")
    name = f"{size} x {size} maze" if maze else f"{size} states, dense"
    return name, f"{length:,}", ms["baseline"], ms["livefig"], ms["baseline"] / ms["livefig"]


def time_figure_step(site: BenchmarkSite, size: str) -> tuple[object, ...]:
    """Return the worker's time for a step and its frame, early in a run and once the history is full."""
    with site.open_figure("robot", f"size={size}&controls=none") as page:
        page.evaluate(TRACK_WORKER_TIME)

        def time_step_after(steps: int) -> float:
            page.evaluate("(steps) => livefig.step(steps)", steps)
            return measure_interleaved(
                {"step": lambda: page.evaluate("spent = 0, livefig.step(1).then(() => spent)")}, 15
            )["step"]

        return size, time_step_after(100), time_step_after(3000)


def measure_speedup(site: BenchmarkSite, large: bool) -> float:
    with site.open_figure("hmm") as page:
        return compare_inference(page, True, 31 if large else 13, 80)[-1]


def main() -> None:
    with serve_benchmark_site("hmm", "robot") as site:
        with site.open_figure("hmm") as page:
            rows = [compare_inference(page, *case) for case in CASES]
        print_table(
            "Filter, smooth and decode", ["Model", "Steps", "JavaScript (ms)", "livefig (ms)", "Times as fast"], rows
        )
        columns = ["Maze", "At step 100 (ms)", "At step 3,100 (ms)"]
        print_table(
            "A step and its frame, in the worker",
            columns,
            [time_figure_step(site, size) for size in ("medium", "large")],
        )


if __name__ == "__main__":
    main()
