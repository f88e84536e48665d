"""Time `shortest_path` against PathFinding.js, in Chromium: `python -m benchmarks.maze [SIDE ...]`.

livefig's time is the whole call, from rows of text to a list of cells. PathFinding.js gets its grid already built, and
the fastest of its finders that gives the same costs. Its searches mutate the grid, so each needs a clean one. That is
timed in three modes: with the `clone` that its manual requires, with an in-place reset, and with the reset excluded.
"""

import json
import sys
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from playwright.sync_api import Page

from livefig.runtime.deno import run_deno
from sims.search.maze_generation import generate_maze

from .harness import ROOT, BenchmarkSite, call_baseline, measure_interleaved, print_table, serve_benchmark_site

SIDES = (16, 32, 128, 512)
TARGET_SPEEDUP = 2.0
BASELINE_PACKAGE = "npm:pathfinding@0.4.18"
FINDERS = ("AStarFinder", "BiAStarFinder", "BreadthFirstFinder", "BiBreadthFirstFinder", "JumpPointFinder")
RESET_MODES = ("clone", "wipe", "free")
#: A round lasts a few milliseconds, so one interruption would dominate it. Each side's minimum time is used.
measure_fastest = partial(measure_interleaved, warm_up=0, summary=min)


def generate_cases(side: int) -> Iterator[tuple[str, list[Any]]]:
    """Yield each kind of grid, with one query from corner to corner and another between random cells."""
    rng = np.random.default_rng(side)
    blocks = np.kron(rng.random((16, 16)) < 0.25, np.ones((side // 16 + 1,) * 2, bool))[:side, :side]
    kinds = {"open": np.zeros((side, side), bool), "scatter": rng.random((side, side)) < 0.25}
    for name, walls in (kinds | {"blocks": blocks, "maze": generate_maze(side, side, side)}).items():
        if name != "maze":
            walls[: side // 8, : side // 8] = walls[-side // 8 :, -side // 8 :] = False
        rows, free = ["".join(row) for row in np.where(walls, "#", ".")], np.argwhere(~walls).tolist()
        endpoint_indices = [(0, -1), rng.integers(len(free), size=2).tolist()]
        yield f"{name} {side} × {side}", [(rows, free[start], free[goal]) for start, goal in endpoint_indices]


def compare_pathfinders(
    site: BenchmarkSite, page: Page, name: str, queries: list[Any], diagonal: bool
) -> tuple[Any, ...]:
    call_js = partial(call_baseline, page, "maze.js")

    def time_baseline(finder: str, reset_mode: str) -> float:
        return float(call_js("findPaths", {"name": finder, "resetMode": reset_mode})["ms"])

    def time_livefig() -> float:
        return float(page.evaluate("livefig.step(1)")["ms"]) / (repeats * len(queries))

    repeats = max(1, 200_000 // sum(len(grid) * len(grid[0]) for grid, _, _ in queries))
    job = {"queries": queries, "diagonal": diagonal, "repeats": repeats}
    page.evaluate("(job) => livefig.call('set_job', job).then(() => livefig.step(1))", job)
    costs = np.array(page.evaluate("livefig.readouts.costs")[: len(queries)], float)

    def matches_livefig(finder: str, reset_mode: str) -> bool:
        baseline_costs = np.array(call_js("findPaths", {"name": finder, "resetMode": reset_mode})["costs"], float)
        return np.allclose(baseline_costs, costs, rtol=1e-9, equal_nan=True)

    call_js("setJob", job | {"library": site.url + "baselines/pathfinding.js"})
    if not matches_livefig("AStarFinder", "clone"):
        sys.exit(f"On {name}, PathFinding.js's A* and shortest_path disagree.")
    exact = [finder for finder in FINDERS if matches_livefig(finder, "clone")]
    trials = measure_fastest({finder: partial(time_baseline, finder, "clone") for finder in exact}, rounds=5)
    best = min(trials, key=trials.__getitem__)
    if not matches_livefig(best, "wipe"):
        sys.exit(f"On {name}, wiping the grid changes the answer.")
    ms = measure_fastest(
        {"livefig": time_livefig}
        | {reset_mode: partial(time_baseline, best, reset_mode) for reset_mode in RESET_MODES},
        rounds=9,
    )
    ratios = [ms[reset_mode] / ms["livefig"] for reset_mode in RESET_MODES]
    return name, 8 if diagonal else 4, 1000 * ms["livefig"], best.removesuffix("Finder"), *ratios


def fetch_baseline(site: BenchmarkSite) -> None:
    entry = site.directory / "baselines" / "entry.js"
    entry.write_text(f'export {{ default }} from "{BASELINE_PACKAGE}";')
    bundled = run_deno("bundle", "--platform=browser", entry, failure="Could not fetch PathFinding.js.")
    entry.with_name("pathfinding.js").write_text(bundled)


def measure_speedup(site: BenchmarkSite, large: bool) -> float:
    fetch_baseline(site)
    with site.open_figure("pathfinding") as page:
        return min(compare_pathfinders(site, page, *case, True)[4] for case in generate_cases(142 if large else 45))


def run_benchmark(site: BenchmarkSite, sides: list[int]) -> None:
    fetch_baseline(site)
    mazes = json.loads((ROOT / "tests" / "reference" / "paths.json").read_text())["mazes"]
    # Some of its finders cannot tell that the start is already the goal.
    cases = [("reference mazes", [(m["grid"], m["start"], m["goal"]) for m in mazes if m["start"] != m["goal"]])]
    cases += [case for side in sides for case in generate_cases(side)]
    with site.open_figure("pathfinding") as page:
        rows = [compare_pathfinders(site, page, *case, diagonal) for case in cases for diagonal in (False, True)]
    columns = ["Grid", "Neighbours", "livefig (µs)", "Their fastest", "Times as fast: clone", "wipe", "search alone"]
    print_table("A shortest path", columns, rows)
    if any(row[4] < TARGET_SPEEDUP for row in rows):
        sys.exit(f"The target is {TARGET_SPEEDUP:g} times as fast as PathFinding.js on every grid.")


if __name__ == "__main__":
    with serve_benchmark_site("pathfinding") as benchmark_site:
        run_benchmark(benchmark_site, [int(side) for side in sys.argv[1:]] or list(SIDES))
