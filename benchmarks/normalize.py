"""Time the normaliser in Chromium, and its kernel against tuned JavaScript: `python -m benchmarks.normalize`.

Both sides find the edit distance and the common subsequence to every target. JavaScript has the better of two loops.
"""

import sys
from typing import Any

from playwright.sync_api import Page

from sims.normalize import normalize, tokenise
from sims.normalize.language_model import load_english

from .harness import BenchmarkSite, call_baseline, measure_interleaved, print_table, serve_benchmark_site

SPELLINGS = "u", "tmrw", "suttin", "definately", "congradulationsss"
SENTENCES = (
    "gimme suttin 2 beleive innn",
    "@ana sory 4 the late rply , i was stuk in trafic n my fone died , c u at the game tonite !",
    "i jus wnt 2 sae thnks 2 evry1 hu cme 2 my bday prty lst nite it wuz amazin n i luv u all sooo mch",
)
RUN_COUNT = 50
READ_RESULTS_JS = "() => ['edits', 'common'].map((name) => [...livefig.frame().similarity[name]])"


def time_livefig(page: Page, job: str, text: str, runs: int = 1) -> float:
    page.evaluate("(settings) => livefig.set(settings)", {"job": job, "text": text})
    return page.evaluate("(runs) => livefig.step(runs)", runs)["ms"] / runs


def load_baseline_words(page: Page) -> int:
    """Give the baseline every target, and return their number."""
    words = [row.tobytes().decode().strip("\0").replace(" ", "") for row in load_english().letters]
    call_baseline(page, "similarity.js", "setWords", words)
    return len(words)


def compare_similarity(page: Page, text: str) -> tuple[Any, ...]:
    job = {"text": text, "runs": RUN_COUNT}
    timers = {
        "words": lambda: call_baseline(page, "similarity.js", "compare", job),
        "trie": lambda: call_baseline(page, "similarity.js", "compare", job | {"trie": True}),
        "livefig": lambda: time_livefig(page, "compare", text, RUN_COUNT),
    }
    ms = measure_interleaved(timers)
    results = page.evaluate(READ_RESULTS_JS)
    if any(
        results != call_baseline(page, "similarity.js", "compare", job | {"trie": trie, "results": True})
        for trie in (False, True)
    ):
        sys.exit(f"Both sides should find the same similarities to {text!r}.")
    best = min(ms["words"], ms["trie"])
    return text, round(1000 * best), round(1000 * ms["livefig"]), best / ms["livefig"]


def time_sentence(page: Page, text: str) -> tuple[object, ...]:
    ms = measure_interleaved(
        {"train": lambda: time_livefig(page, "train", text), "decode": lambda: time_livefig(page, "decode", text)}
    )
    if page.evaluate("livefig.readouts.sentence") != " ".join(normalize(tokenise(text))):
        sys.exit(f"The browser and the host should decode {text!r} alike.")
    return len(tokenise(text)), sum(word not in load_english() for word in text.split() if word.isalnum()), *ms.values()


def measure_speedup(site: BenchmarkSite, large: bool) -> float:
    with site.open_figure("similarity") as page:
        load_baseline_words(page)
        return compare_similarity(page, SPELLINGS[-1 if large else 1])[-1]


def main() -> None:
    with serve_benchmark_site("similarity") as site, site.open_figure("similarity") as page:
        target_count = load_baseline_words(page)
        rows = [compare_similarity(page, text) for text in SPELLINGS]
        columns = ["Spelling", "JavaScript (µs)", "livefig (µs)", "Times as fast"]
        print_table(f"Similarity to {target_count:,} targets", columns, rows)
        columns = ["Tokens", "Noisy", "A training step (ms)", "Decoding, nothing cached (ms)"]
        print_table("A sentence", columns, [time_sentence(page, text) for text in SENTENCES])
        load_ms = measure_interleaved({"load": lambda: time_livefig(page, "load", "a")}, 3)["load"]
        print(f"Unpacking the language model: {load_ms:.0f} ms")


if __name__ == "__main__":
    main()
