"""Time Viterbi decoding of sentences against tuned JavaScript, in Chromium: `python -m benchmarks.tagger`.

Both sides get the same log probabilities of 17 tags. JavaScript has the better of two loops.
"""

import sys
from functools import partial
from typing import Any

from playwright.sync_api import Page

from .harness import BenchmarkSite, call_baseline, measure_interleaved, print_table, serve_benchmark_site
from .workloads.tagging.model import TaggingWorkload

#: The held-out sentences of the sample, and the most of any treebank.
SENTENCE_COUNTS = 88, 2000


def compare_decoding(page: Page, sentence_count: int) -> tuple[Any, ...]:
    call_js, runs = partial(call_baseline, page, "tagger.js"), 20_000 // sentence_count
    problem: Any = TaggingWorkload(sentence_count=sentence_count).problem
    names = "start", "transitions", "emissions", "lengths"
    call_js("setJob", {name: array.ravel().tolist() for name, array in zip(names, problem, strict=True)})
    page.evaluate("(settings) => livefig.set(settings)", {"sentence_count": sentence_count})
    timers = {
        "pointers": lambda: call_js("timeDecoding", {"runs": runs}),
        "blocks": lambda: call_js("timeDecoding", {"runs": runs, "blocks": True}),
        "livefig": lambda: page.evaluate("(runs) => livefig.step(runs)", runs)["ms"] / runs,
    }
    ms = measure_interleaved(timers, rounds=11, warm_up=3)
    path = page.evaluate("[...livefig.frame().tagging.path]")
    for blocks in (False, True):
        call_js("timeDecoding", {"runs": 1, "blocks": blocks})
        if call_js("getPath", None) != path:
            sys.exit(f"With {sentence_count} sentences, both sides should find the same tags.")
    baseline_ms = min(ms["pointers"], ms["blocks"])
    return sentence_count, len(path), baseline_ms, ms["livefig"], baseline_ms / ms["livefig"]


def measure_speedup(site: BenchmarkSite, large: bool) -> float:
    with site.open_figure("tagging") as page:
        return compare_decoding(page, SENTENCE_COUNTS[large])[-1]


def main() -> None:
    with serve_benchmark_site("tagging") as site, site.open_figure("tagging") as page:
        rows = [compare_decoding(page, count) for count in SENTENCE_COUNTS]
    print_table("Viterbi decoding", ["Sentences", "Words", "JavaScript (ms)", "livefig (ms)", "Times as fast"], rows)


if __name__ == "__main__":
    main()
