"""Time PGD on the digit classifier against TensorFlow.js, in Chromium: `python -m benchmarks.adversarial`.

livefig's time is the whole call of `run_pgd`, with its validation and its transpose of the weights.
"""

import sys
from functools import partial

import numpy as np
from playwright.sync_api import Page

from sims.figures.adversarial.classifiers import load_classifiers
from sims.figures.adversarial.digits import generate_digits

from .harness import (
    BenchmarkSite,
    call_baseline,
    measure_interleaved,
    measure_step_ms,
    print_table,
    serve_benchmark_site,
)
from .training import BACKENDS, fetch_tfjs

EPSILON, STEP_SIZE, ITERATIONS = 0.125, 1 / 64, 20
#: The reader's digit, a training batch, and the held-out digits.
DIGIT_COUNTS = (1, 32, 200)
TARGET_SPEEDUP = 2.0
#: Rounding can change the sign of a gradient near 0, so a few pixels may differ.
MAX_DIFFERENT_FRACTION = 0.005


def compare_with_baseline(page: Page, count: int) -> tuple[float, float, float]:
    """Return the milliseconds of livefig and of the faster backend, and their ratio."""
    network, (images, labels), repeats = load_classifiers()[1], generate_digits(0, count), 1 + 30 // count
    arguments = [count, EPSILON, STEP_SIZE, ITERATIONS]
    page.evaluate("(job) => livefig.call('set_job', ...job).then(() => livefig.step(1))", arguments)
    result = np.array(page.evaluate("livefig.call('get_result')"))
    job = {
        "layers": [[part.tolist() for part in pair] for pair in network.get_layers(network.weights)],
        "images": images.tolist(),
        "labels": labels.tolist(),
        "epsilon": EPSILON,
        "stepSize": STEP_SIZE,
        "iterations": ITERATIONS,
    }
    call_js, timings = partial(call_baseline, page, "adversarial.js"), []
    for backend in BACKENDS:
        different_fraction = np.mean(np.abs(result - call_js("setJob", job | {"backend": backend})) > 1e-5)
        if not different_fraction <= MAX_DIFFERENT_FRACTION:
            sys.exit(f"{different_fraction:.2%} of the pixels of {count} digits differ on the {backend} backend.")
        time_livefig, time_peer = partial(measure_step_ms, page, repeats), partial(call_js, "timeJob", repeats)
        timings.append(measure_interleaved({"livefig": time_livefig, "peer": time_peer}, rounds=5, summary=min))
    ms = min(timings, key=lambda timing: timing["peer"])
    return ms["livefig"], ms["peer"], ms["peer"] / ms["livefig"]


def measure_speedup(site: BenchmarkSite, large: bool) -> float:
    fetch_tfjs(site.directory / "baselines" / "tfjs")
    with site.open_bare_figure("pgd") as page:
        return compare_with_baseline(page, DIGIT_COUNTS[-1 if large else 0])[-1]


def main() -> None:
    with serve_benchmark_site("pgd") as site, site.open_bare_figure("pgd") as page:
        fetch_tfjs(site.directory / "baselines" / "tfjs")
        rows = [(count, *compare_with_baseline(page, count)) for count in DIGIT_COUNTS]
    print_table(f"{ITERATIONS} steps of PGD", ["Digits", "livefig (ms)", "TF.js (ms)", "Times as fast"], rows)
    if min(row[-1] for row in rows) < TARGET_SPEEDUP:
        sys.exit(f"The target is {TARGET_SPEEDUP:g} times as fast.")


if __name__ == "__main__":
    main()
