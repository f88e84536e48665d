"""Time the sampling beside tuned JavaScript: `python -m benchmarks.distributions`.

Both turn the same uniform numbers into draws, count them into bins, and take each sample's mean.
"""

import sys
from functools import partial
from typing import Any

import numpy as np
from playwright.sync_api import Page

from sims.figures.distributions import Distributions

from .harness import (
    TRACK_WORKER_TIME,
    WAIT_FOR_PAINT,
    BenchmarkSite,
    measure_interleaved,
    print_table,
    run_in_worker,
    run_in_worker_after_paint,
    serve_benchmark_site,
)

DISTRIBUTIONS = ("drawn", "bernoulli", "poisson", "uniform", "exponential", "normal")
SAMPLE_SIZES, SAMPLE_COUNT, MIN_SPEEDUP = (16, 100), 50_000, 2.0
#: Each job has a module of its own, so that the optimiser sees only one distribution at its call site.
BASELINE_SCRIPT = """async ({ url, job }) => {
  if (job) globalThis.sample = (await import(url)).createSampler(job);
  const start = performance.now(), { counts, means } = sample(), ms = performance.now() - start;
  return { ms, counts: Array.from(counts), mean: means.reduce((a, b) => a + b) / means.length };
}"""
WORKER_TIME_SCRIPT = """async (drag) => {
  globalThis.spent = 0;
  for (let k = 0; k < 30; k++) await (drag ? livefig.set({ n: 16 + k % 2 }) : livefig.step(1));
  return spent / 30;
}"""


def evaluate_after_paint(page: Page, script: str, argument: Any = None) -> float:
    page.evaluate(WAIT_FOR_PAINT)
    return page.evaluate(script, argument)


def measure_figure_ms(page: Page) -> float:
    """At top speed, 300 steps take all the samples."""
    page.evaluate("livefig.reset()")
    return evaluate_after_paint(page, "livefig.step(300).then(({ ms }) => ms)")


def measure_baseline_ms(page: Page) -> float:
    return run_in_worker_after_paint(page, BASELINE_SCRIPT, {})["ms"]


def compare_sampling(page: Page, url: str, name: str, n: int) -> tuple[str, int, float, float, float]:
    settings = {"distribution": name, "n": n, "samples": SAMPLE_COUNT, "speed": 10_000}
    sampler = Distributions(**settings).sampler
    distribution = {key: np.asarray(value).tolist() for key, value in vars(sampler.distribution).items()} | {
        "kind": type(sampler.distribution).__name__
    }
    job = {
        "distribution": distribution,
        "bins": list(sampler.bins),
        "key": sampler.key,
        "n": n,
        "samples": SAMPLE_COUNT,
    }
    baseline_result = run_in_worker(page, BASELINE_SCRIPT, {"url": f"{url}distributions.js?{name}{n}", "job": job})
    page.evaluate("(settings) => livefig.set(settings).then(livefig.reset).then(() => livefig.step(400))", settings)
    ecdf = np.array(page.evaluate("Array.from(livefig.frame().seen_cdf.y)"))
    max_cdf_error = np.abs(ecdf - np.cumsum(baseline_result["counts"][:-1])[-len(ecdf) :] / (n * SAMPLE_COUNT)).max()
    if max(max_cdf_error, abs(page.evaluate("livefig.readouts.mean_found") - baseline_result["mean"])) > 2e-5:
        sys.exit(f"For {name}, the baseline and the figure disagree.")
    ms = measure_interleaved(
        {"livefig": partial(measure_figure_ms, page), "baseline": partial(measure_baseline_ms, page)}, rounds=7
    )
    return name, n, ms["livefig"], ms["baseline"], ms["baseline"] / ms["livefig"]


def measure_speedup(site: BenchmarkSite, large: bool) -> float:
    with site.open_bare_figure("distributions") as page:
        return compare_sampling(page, site.url + "baselines/", "drawn", SAMPLE_SIZES[large])[-1]


def run(site: BenchmarkSite) -> None:
    with site.open_bare_figure("distributions") as page:
        page.evaluate(TRACK_WORKER_TIME)
        page.evaluate("livefig.step(1000)")
        actions: dict[str, Any] = {
            "A step": partial(evaluate_after_paint, page, WORKER_TIME_SCRIPT, False),
            "A change of n": partial(evaluate_after_paint, page, WORKER_TIME_SCRIPT, True),
        }
        print_table(
            "At the defaults, the worker's time, with the frame",
            ["Action", "ms"],
            measure_interleaved(actions, 3).items(),
        )
        rows = [
            compare_sampling(page, site.url + "baselines/", name, n) for name in DISTRIBUTIONS for n in SAMPLE_SIZES
        ]
    print_table(
        f"{SAMPLE_COUNT:,} samples", ["Distribution", "n", "livefig (ms)", "JavaScript (ms)", "Times as fast"], rows
    )
    if min(row[4] for row in rows) < MIN_SPEEDUP:
        sys.exit(f"The target is {MIN_SPEEDUP:g} times as fast as JavaScript for every distribution.")


if __name__ == "__main__":
    with serve_benchmark_site("distributions") as benchmark_site:
        run(benchmark_site)
