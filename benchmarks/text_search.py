"""Time the TF-IDF norms against tuned JavaScript, and the figure, in Chromium: `python -m benchmarks.text_search`.

Both sides compute every page's norm at every step of the crawl, by the same algorithm in float64.
"""

import sys
from functools import partial

import numpy as np
from playwright.sync_api import Page

from .harness import (
    TRACK_WORKER_TIME,
    BenchmarkSite,
    call_baseline,
    measure_interleaved,
    measure_step_ms,
    print_table,
    serve_benchmark_site,
)
from .workloads.tfidf.model import generate_pages

TARGET_SPEEDUP = 2.0
PAGE_COUNTS = 30, 200


def generate_documents(page_count: int) -> str:
    """Return the source of `page_count` pages, each with three links."""
    sections = []
    for page, words in enumerate(generate_pages(page_count)):
        links = " ".join(f"[[P{(3 * page + offset) % page_count}]]" for offset in (1, 2, 3))
        sections.append(f"# P{page}\n{' '.join(words)} {links}")
    return "\n".join(sections)


def compare_with_baseline(page: Page, page_count: int) -> tuple[int, float, float, float]:
    call_js, repeats = partial(call_baseline, page, "text_search.js"), 200_000 // page_count**2
    page.evaluate("(page_count) => livefig.set({page_count})", page_count)
    arrays = page.evaluate("livefig.call('get_arrays')")
    call_js("setInputs", arrays)
    time_js, time_livefig = partial(call_js, "timeRuns", repeats), partial(measure_step_ms, page, repeats)
    ms = measure_interleaved({"js": time_js, "livefig": time_livefig}, warm_up=2, summary=min)
    if not np.allclose(call_js("getResult", None), arrays["squared_norms"], rtol=1e-12, atol=0):
        sys.exit(f"With {page_count} pages, the norms of livefig and JavaScript differ by more than 1e-12.")
    return page_count, ms["js"], ms["livefig"], ms["js"] / ms["livefig"]


def measure_worker_time(site: BenchmarkSite, page_count: int) -> tuple[int, float, float, float]:
    """Return the worker's time, frame included, for a step, a new query and a keystroke in the documents."""
    with site.open_figure("text-search", "controls=none") as page:
        documents = generate_documents(page_count)
        page.evaluate("(documents) => livefig.set({pages: 'own', documents, query: 'w1 OR w9'})", documents)
        page.evaluate(TRACK_WORKER_TIME)

        def measure_call(setup_call: str, call: str) -> float:
            page.evaluate(f"livefig.{setup_call}.then(() => globalThis.spent = 0)")
            return page.evaluate(f"livefig.{call}.then(() => spent)")

        calls = {
            "step": ("seek(livefig.readouts.last_step - 2)", "step(1)"),
            "query": ("set({query: 'w2'})", "set({query: 'w1 OR w9'})"),
            "keystroke": ("set({})", "set({documents: livefig.settings.documents + 'a'})"),
        }
        ms = measure_interleaved({name: partial(measure_call, *pair) for name, pair in calls.items()})
    return page_count, ms["step"], ms["query"], ms["keystroke"]


def measure_speedup(site: BenchmarkSite, large: bool) -> float:
    with site.open_figure("tfidf") as page:
        return compare_with_baseline(page, PAGE_COUNTS[large])[-1]


def main() -> None:
    with serve_benchmark_site("tfidf", "text-search") as site:
        with site.open_figure("tfidf") as page:
            rows = [compare_with_baseline(page, page_count) for page_count in PAGE_COUNTS]
        print_table("TF-IDF norms", ["Pages", "JavaScript (ms)", "livefig (ms)", "Times as fast"], rows)
        columns = ["Pages", "A step (ms)", "A query (ms)", "A keystroke (ms)"]
        print_table("The worker's time", columns, [measure_worker_time(site, count) for count in PAGE_COUNTS])
    if any(row[-1] < TARGET_SPEEDUP for row in rows):
        sys.exit(f"The target is {TARGET_SPEEDUP:g} times as fast as JavaScript.")


if __name__ == "__main__":
    main()
