"""Ordinary Numba programs in the browser, against Numba on the host and against plain NumPy in Pyodide.

`python -m benchmarks.numba_programs [NAME ...]`, where a NAME is a program or a module in benchmarks/programs.
It fails if a program does not compile, if a result differs from the host's, or if a target is missed.
"""

import importlib
import json
import math
import os
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from playwright.sync_api import sync_playwright

from livefig.dev import find_chromium as chromium
from livefig.support.errors import BuildError

from .harness import ROOT, measure_interleaved, print_table
from .numba_browser import BrowserRunner, ProgramError, open_programs
from .programs.timing import SIZE_NAMES, decode_result

MODULE_NAMES = ["stencils", "monte_carlo", "ode_steppers", "n_body", "dynamic_programming", "graph_search"]
MODULE_NAMES += ["image_filters", "fractals", "calls"]
TARGET_MEAN_SPEED, TARGET_MIN_SPEED, TARGET_SPEEDUP, TARGET_CALL_US, TARGET_MODULE_KB = 0.8, 0.4, 2.0, 3.0, 30.0
#: The duration of a timed batch of calls. The browser's clock has a resolution of 0.1 ms.
BATCH_S = 0.02
#: Plain Python is not run at the large size if one call is estimated to take longer than this.
MAX_PLAIN_CALL_S = 1.0
#: These always are. NumPy's cost per operation dominates their small size, which inflates the estimate.
ARRAY_PROGRAMS = {"heat", "gray_scott", "izhikevich", "vortices", "floyd_warshall", "sobel"}
COLUMNS = ["Program", "Size", "Host (ms)", "Browser (ms)", "Plain (ms)", "Speed / host", "Speed / plain", "Module (kB)"]

#: Takes the arguments of `timing.run_program` that follow the module.
type Runner = Callable[..., Any]


class Timing(NamedTuple):
    name: str
    size_name: str
    host_s: float
    browser_s: float
    plain_s: float | None

    @property
    def relative_speed(self) -> float:
        return self.host_s / self.browser_s

    @property
    def speedup(self) -> float | None:
        return self.plain_s and self.plain_s / self.browser_s


@dataclass
class Report:
    timings: list[Timing] = field(default_factory=list)
    module_kb: dict[str, float] = field(default_factory=dict)
    call_us: dict[str, float] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)


@contextmanager
def start_host() -> Iterator[Runner]:
    """Yield a function that sends a request to `benchmarks.numba_host`, and returns its reply."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    environment |= {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    command, pipe = [sys.executable, "-m", "benchmarks.numba_host"], subprocess.PIPE
    with subprocess.Popen(command, cwd=ROOT, env=environment, stdin=pipe, stdout=pipe, text=True) as process:

        def send_request(*request: Any) -> Any:
            assert process.stdin and process.stdout
            print(json.dumps(request), file=process.stdin, flush=True)
            if not (line := process.stdout.readline()):
                raise RuntimeError(f"The host's process exited during the request {request}")
            return json.loads(line)

        yield send_request


def check_result(label: str, actual: list[list[Any]], expected: list[list[Any]]) -> None:
    """Raise ProgramError unless integers are equal, and floats differ only by accumulated rounding."""
    try:
        for actual_array, expected_array in zip(decode_result(actual), decode_result(expected), strict=True):
            np.testing.assert_equal(actual_array.shape, expected_array.shape, "shapes differ")
            if expected_array.dtype.kind in "fc":
                tolerance = 1e-5 if expected_array.dtype == np.float32 else 1e-8
                scale = np.abs(expected_array[np.isfinite(expected_array)]).max(initial=0)
                np.testing.assert_allclose(actual_array, expected_array, tolerance, tolerance * scale, equal_nan=False)
            else:
                np.testing.assert_array_equal(actual_array, expected_array)
    except (AssertionError, ValueError) as error:
        raise ProgramError(f"the {label} result differs from the host's: {error}") from None


def measure_minimum_s(runners: dict[str, Runner], round_count: int, warm_up_count: int) -> dict[str, float]:
    """Return the minimum seconds per call of each runner, from interleaved batches that follow a warm-up."""
    batches: dict[str, Callable[[], float]] = {}
    for label, run in runners.items():
        call_count = 1
        while (call_s := run(call_count)) * call_count < BATCH_S / 10:
            call_count *= 10
        batches[label] = partial(run, math.ceil(BATCH_S / call_s))
    return measure_interleaved(batches, rounds=round_count, warm_up=warm_up_count, summary=min)


def measure_program(host: Runner, browser: BrowserRunner, name: str) -> list[Timing]:
    """Check and time the program `name` at each size."""
    timings: list[Timing] = []
    for size_name in SIZE_NAMES:
        on_host, compiled, plain = (
            partial(run, name, size_name) for run in (host, browser.run_compiled, browser.run_undecorated)
        )
        expected = on_host()
        check_result(f"{size_name} compiled", compiled(), expected)
        seconds = measure_minimum_s({"host": on_host, "browser": compiled}, round_count=7, warm_up_count=2)
        plain_s = None
        estimated_plain_s = seconds["browser"] * (timings[0].speedup or 0) if timings else 0
        if name in ARRAY_PROGRAMS or estimated_plain_s <= MAX_PLAIN_CALL_S:
            check_result(f"{size_name} plain Python", plain(), expected)
            plain_s = measure_minimum_s({"plain": plain}, round_count=2, warm_up_count=0)["plain"]
        timings.append(Timing(name, size_name, seconds["host"], seconds["browser"], plain_s))
    return timings


def measure_module(host: Runner, browser: BrowserRunner, module_name: str, names: list[str], report: Report) -> None:
    for name in names:
        print(f"Timing {module_name}.{name}", file=sys.stderr)
        try:
            timings = measure_program(partial(host, module_name), browser, name)
        except ProgramError as error:
            report.failures.append(f"{name}: {error}")
            continue
        if module_name == "calls":
            report.call_us[name] = 1e6 * min(timing.browser_s for timing in timings)
        else:
            report.timings += timings
            report.module_kb[name] = browser.measure_module_kb(name)


def select_programs(names: list[str]) -> dict[str, list[str]]:
    """Return {module name: program names} for `names`, or for every program if `names` is empty."""
    programs = {name: [*importlib.import_module(f"benchmarks.programs.{name}").PROGRAMS] for name in MODULE_NAMES}
    if unknown := set(names).difference(programs, *programs.values()):
        sys.exit(f"No program or module is named {', '.join(sorted(unknown))}. The modules are {', '.join(programs)}.")
    return {
        module_name: selected
        for module_name, program_names in programs.items()
        if (selected := [name for name in program_names if not names or name in names or module_name in names])
    }


def summarize_report(report: Report) -> Iterator[tuple[str, bool]]:
    """Yield each summary line, and whether its target is met."""
    if report.timings:
        mean_speed = statistics.geometric_mean(timing.relative_speed for timing in report.timings)
        yield (
            f"Speed / host, geometric mean: {mean_speed:.2f} (target {TARGET_MEAN_SPEED})",
            mean_speed >= TARGET_MEAN_SPEED,
        )
        for label, target, ratios in (
            ("host", TARGET_MIN_SPEED, {timing: timing.relative_speed for timing in report.timings}),
            ("plain", TARGET_SPEEDUP, {timing: timing.speedup for timing in report.timings if timing.speedup}),
        ):
            slowest = min(ratios, key=ratios.__getitem__)
            minimum = f"{ratios[slowest]:.2f} for {slowest.name}, {slowest.size_name}"
            yield f"Speed / {label}, minimum: {minimum} (target {target})", ratios[slowest] >= target
        median_kb = statistics.median(report.module_kb.values())
        largest = max(report.module_kb, key=report.module_kb.__getitem__)
        sizes = f"median {median_kb:.1f} kB (target {TARGET_MODULE_KB}), largest {report.module_kb[largest]:.1f} kB"
        yield f"Module size: {sizes} for {largest}", median_kb < TARGET_MODULE_KB
    for name, call_us in report.call_us.items():
        yield f"Call with {name}: {call_us:.2f} us (target {TARGET_CALL_US})", call_us < TARGET_CALL_US


def format_row(timing: Timing, module_kb: float) -> list[object]:
    times_ms = [f"{1000 * item:,.3f}" if item else "-" for item in (timing.host_s, timing.browser_s, timing.plain_s)]
    return [timing.name, timing.size_name, *times_ms, timing.relative_speed, timing.speedup or "-", f"{module_kb:.1f}"]


def main(names: list[str]) -> None:
    selection, report = select_programs(names), Report()
    with start_host() as host, sync_playwright() as playwright:
        browser = chromium.launch_browser(playwright)
        for module_name, program_names in selection.items():
            try:
                with open_programs(browser, module_name, program_names) as runner:
                    measure_module(host, runner, module_name, program_names, report)
            except (BuildError, ProgramError) as error:
                report.failures.append(f"{module_name}: {error}")
    print_table("Numba programs", COLUMNS, (format_row(item, report.module_kb[item.name]) for item in report.timings))
    print(
        f"-: plain Python is timed at the small size only, as a large call is estimated at over {MAX_PLAIN_CALL_S} s."
    )
    summary = dict(summarize_report(report))
    print(*summary, sep="\n")
    failures = report.failures + [line for line, is_met in summary.items() if not is_met]
    sys.exit("\n".join(["Failed:", *failures]) if failures else 0)


if __name__ == "__main__":
    main(sys.argv[1:])
