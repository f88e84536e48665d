"""Time the sudoku figure's three solvers against JavaScript, in Chromium: `python -m benchmarks.sudoku`.

Both sides take the same steps. Backtracking runs without MRV, and so reaches the step limit, as the others do on a
puzzle with no solution.
"""

import random
import sys

from playwright.sync_api import Page

from sims import sudoku
from sims.figures.sudoku.problems import PUZZLES

from .harness import BenchmarkSite, call_baseline, measure_interleaved, print_table, serve_benchmark_site

SOLVER_PUZZLES = {"backtracking": "hard", "gsat": "impossible", "walksat": "impossible"}
STEP_LIMITS = (5000, 100_000)


def compare_solver(page: Page, solver: str, max_steps: int) -> tuple[float, float]:
    """Return the time of one run in ms, for livefig and for the baseline."""
    graph, clues = sudoku.get_sudoku_graph(), sudoku.parse_puzzle(PUZZLES[SOLVER_PUZZLES[solver]])
    formula, generator = sudoku.encode_clauses(graph, clues), random.Random(0)
    repeats = max(1, 100_000 // max_steps)
    job = {
        "solver": solver,
        "maxSteps": max_steps,
        "repeats": repeats,
        "clues": clues.tolist(),
        "neighbours": graph.arcs[1].tolist(),
        "formula": [array.tolist() for array in formula[1:]],
        "initialState": [byte & 1 for byte in generator.randbytes(len(formula.options))],
        "randomSeed": generator.getrandbits(31),
    }
    settings = {"solver": solver, "puzzle": SOLVER_PUZZLES[solver], "max_steps": max_steps}
    page.evaluate("(settings) => livefig.set(settings)", settings)
    if call_baseline(page, "sudoku.js", "runSolver", job)["checksum"] != page.evaluate("livefig.readouts.checksum"):
        sys.exit(f"The baseline's {solver} takes other steps than livefig's.")
    measurements = {
        "livefig": lambda: page.evaluate("(count) => livefig.step(count)", repeats)["ms"] / repeats,
        "baseline": lambda: call_baseline(page, "sudoku.js", "runSolver", job)["ms"] / repeats,
    }
    ms = measure_interleaved(measurements, summary=min)
    return ms["livefig"], ms["baseline"]


def measure_speedup(site: BenchmarkSite, large: bool) -> float:
    """Return the speed-up of the three solvers together."""
    with site.open_figure("constraints") as page:
        times = [compare_solver(page, solver, STEP_LIMITS[large]) for solver in SOLVER_PUZZLES]
    return sum(baseline_ms for _, baseline_ms in times) / sum(livefig_ms for livefig_ms, _ in times)


def run_benchmark(site: BenchmarkSite) -> None:
    with site.open_figure("constraints") as page:
        rows = [(name, limit, *compare_solver(page, name, limit)) for name in SOLVER_PUZZLES for limit in STEP_LIMITS]
    columns = ["Solver", "Steps", "livefig (ms)", "JavaScript (ms)", "Times as fast"]
    print_table("Constraint solvers", columns, [(*row, row[3] / row[2]) for row in rows])


if __name__ == "__main__":
    with serve_benchmark_site("constraints") as benchmark_site:
        run_benchmark(benchmark_site)
