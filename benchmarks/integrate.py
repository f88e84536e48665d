"""Time `integrate` against REBOUND's IAS15, on the host: `python -m benchmarks.integrate`. Needs the `bench` extra."""

import json
import time
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import rebound

from sims.orbits import integrate

from .harness import ROOT, measure_interleaved, print_table

ROUNDS = 11
#: REBOUND's accuracy setting, from loose to its default.
EPSILONS = (1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9)
#: The reference states are REBOUND's at its default, so an error below this fraction of the error growth is round-off.
ROUND_OFF_ERROR = 1e-13


def integrate_with_rebound(case: dict[str, Any], t: float, epsilon: float) -> np.ndarray:
    simulation = rebound.Simulation()
    simulation.integrator.epsilon = epsilon
    for mass, (x, y, z), (vx, vy, vz) in zip(case["masses"], case["positions"], case["velocities"], strict=True):
        simulation.add(m=mass, x=x, y=y, z=z, vx=vx, vy=vy, vz=vz)
    simulation.integrate(t)
    return np.array([particle.xyz for particle in simulation.particles])


def measure_ms(function: Callable[[], object]) -> float:
    start = time.perf_counter()
    function()
    return 1000 * (time.perf_counter() - start)


def compare_integrate(case: dict[str, Any]) -> tuple[object, ...]:
    """REBOUND runs at its default, and at the loosest setting that is as accurate as `integrate`."""
    state = case["states"][-1]
    run_livefig = partial(integrate, case["masses"], case["positions"], case["velocities"], state["t"])
    run_rebound = partial(integrate_with_rebound, case, state["t"])

    def compute_error(pos: np.ndarray) -> float:
        return np.abs(pos - state["positions"]).max() / state["error_growth"]

    livefig_error = compute_error(run_livefig()[0])
    epsilon = next(
        (
            candidate
            for candidate in EPSILONS
            if compute_error(run_rebound(candidate)) <= max(livefig_error, ROUND_OFF_ERROR)
        ),
        EPSILONS[-1],
    )
    runs: dict[str, Callable[[], object]] = {
        "livefig": run_livefig,
        "default": partial(run_rebound, EPSILONS[-1]),
        "equal": partial(run_rebound, epsilon),
    }
    ms = measure_interleaved({name: partial(measure_ms, run) for name, run in runs.items()}, ROUNDS)
    return case["name"], f"{livefig_error:.0e}", *ms.values(), f"{epsilon:.0e}", ms["equal"] / ms["livefig"]


def main() -> None:
    # REBOUND warns at its loosest settings, which the accuracy check then rejects.
    warnings.filterwarnings("ignore", "At least 10 predictor corrector loops")
    cases = json.loads((ROOT / "tests" / "reference" / "nbody.json").read_text())["cases"]
    columns = ["Case", "Error / growth", "livefig (ms)", "Default (ms)", "Equal (ms)", "Its epsilon", "Times as fast"]
    print_table(f"integrate, and IAS15 in REBOUND {rebound.__version__}", columns, map(compare_integrate, cases))


if __name__ == "__main__":
    main()
