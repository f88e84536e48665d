"""Time skip-gram and t-SNE's gradient against tuned JavaScript, in Chromium: `python -m benchmarks.embeddings`."""

import sys
from functools import partial

import numpy as np
from playwright.sync_api import Page

from .harness import (
    BenchmarkSite,
    call_baseline,
    measure_interleaved,
    measure_step_ms,
    print_table,
    serve_benchmark_site,
)

TARGET_SPEEDUP = 2.0
#: The job, its number of words, and the calls in a round.
CASES = [("skipgram", 200, 8), ("skipgram", 3000, 8), ("tsne", 150, 300), ("tsne", 300, 100)]


def compare_job(page: Page, job: str, size: int, repeats: int) -> tuple[float, float, float]:
    """Return the baseline's time, livefig's, and their ratio. Exit if the results differ."""
    call_js = partial(call_baseline, page, "embeddings.js")
    page.evaluate("(settings) => livefig.set(settings)", {"job": job, "size": size})
    expected = np.array(call_js("startJob", page.evaluate("livefig.call('get_job')")))
    result = np.array(page.evaluate("livefig.step(1).then(() => livefig.call('get_result'))"))
    if not (error := np.abs(result - expected).max() / np.abs(expected).max()) < 1e-4:
        sys.exit(f"The {job} results differ by {error:g} of the largest value; the limit is 1e-4.")
    ms = measure_interleaved(
        {"baseline": partial(call_js, "timeJob", repeats), "livefig": partial(measure_step_ms, page, repeats)},
        warm_up=3,
    )
    return ms["baseline"], ms["livefig"], ms["baseline"] / ms["livefig"]


def measure_speedup(site: BenchmarkSite, large: bool) -> float:
    with site.open_figure("skipgram") as page:
        return compare_job(page, *CASES[large])[-1]


def main() -> None:
    with serve_benchmark_site("skipgram") as site, site.open_figure("skipgram") as page:
        rows = [(*case[:2], *compare_job(page, *case)) for case in CASES]
    columns = ["Job", "Words", "JavaScript (ms)", "livefig (ms)", "Times as fast"]
    print_table("Training on 5,000 pairs, and one gradient of t-SNE", columns, rows)
    if any(row[-1] < TARGET_SPEEDUP for row in rows):
        sys.exit(f"The target is {TARGET_SPEEDUP:g} times as fast as JavaScript.")


if __name__ == "__main__":
    main()
