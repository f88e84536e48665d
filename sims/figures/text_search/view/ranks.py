"""Draws the results in order, and the score of one of them as a sum over the query's terms."""

from itertools import accumulate

from sims.retrieval import Query, Ranking, TfIdf
from sims.retrieval.ranking import Result
from sims.simulation import Frame, Layer
from sims.text import split_words
from sims.toolkit.layers import transpose_rows
from sims.toolkit.ticks import compute_ticks

from ..engine import Engine
from . import NEUTRAL, assign_term_colours
from .text import build_query_headline, format_count, truncate_text

MAX_LISTED_RESULTS = 6
#: The length of a page's excerpt, and how much of it precedes the first query term, in words.
EXCERPT_LENGTH, EXCERPT_LEAD = 60, 12
TIMES = {1: "once", 2: "twice"}


def build_layers(
    engine: Engine, tf_idf: TfIdf, query: Query | None, ranking: Ranking, fetch_count: int, page: int, term: str
) -> Frame:
    """Explain `page` if it is a result, or else the best, and `term` if it is in the query, or else the strongest."""
    frame = build_query_headline(engine, query, len(ranking.results), fetch_count)
    if not ranking.results:
        missing = [term for term, df in zip(ranking.terms, ranking.document_frequencies, strict=True) if not df]
        reason = f"“{truncate_text(missing[0])}” is in no page." if missing else "Try OR, or fewer words."
        return frame | {"working": {"text": [reason] if query and fetch_count else []}}
    pages, colours = (
        [engine.crawl.order[result.document] for result in ranking.results],
        assign_term_colours(ranking.terms),
    )
    rank = pages.index(page) if page in pages else 0
    result = ranking.results[rank]
    frame["results"] = _build_result_list(engine, ranking, rank)
    frame["excerpt"] = _build_excerpt(engine.collection.pages[pages[rank]].text, colours)
    if not ranking.terms:
        return frame | {"working": {"text": ["Words after NOT add nothing, so every score is 0."]}}
    term_index = ranking.terms.index(term) if term in colours else result.contributions.index(max(result.contributions))
    frame["working"] = _describe_term(tf_idf, ranking, result, term_index, fetch_count)
    return frame | _build_waterfall(ranking, result, term_index, colours)


def _build_result_list(engine: Engine, ranking: Ranking, selected_rank: int) -> Layer:
    """The list slides, so that it includes `selected_rank` and the result after it."""
    first = max(0, min(selected_rank - MAX_LISTED_RESULTS + 2, len(ranking.results) - MAX_LISTED_RESULTS))
    rows = []
    for rank, result in enumerate(ranking.results[first : first + MAX_LISTED_RESULTS], first):
        text = f"{rank + 1}. {truncate_text(engine.document_titles[result.document])}"
        page = engine.crawl.order[result.document]
        rows.append((text, f"{result.score:.3f}", NEUTRAL, 0.35, rank == selected_rank, page, ""))
    return transpose_rows(("text", "note", "colour", "strength", "marked", "page", "term"), rows)


def _build_excerpt(text: str, colours: dict[str, int]) -> Layer:
    words = text.split()

    def find_term(word: str) -> str:
        return next((term for term in split_words(word) if term in colours), "")

    first_match = next((index for index, word in enumerate(words) if find_term(word)), 0)
    start = max(0, min(first_match - EXCERPT_LEAD, len(words) - EXCERPT_LENGTH))
    excerpt = (
        ["…"] * (start > 0) + words[start : start + EXCERPT_LENGTH] + ["…"] * (start + EXCERPT_LENGTH < len(words))
    )
    rows = [
        (truncate_text(word, 200), colours.get(term := find_term(word), NEUTRAL), 0.8 * bool(term), -1, term)
        for word in excerpt
    ]
    return transpose_rows(("text", "colour", "strength", "page", "term"), rows)


def _describe_term(tf_idf: TfIdf, ranking: Ranking, result: Result, term_index: int, document_count: int) -> Layer:
    term, df = ranking.terms[term_index], ranking.document_frequencies[term_index]
    count = tf_idf.index.term_counts[result.document].get(term, 0)
    occurrences = f"“{truncate_text(term)}” is here {TIMES.get(count) or f'{count} times'}"
    arithmetic = (
        f"tf {tf_idf.compute_tf(term, result.document):.3g} × idf {ranking.idfs[term_index]:.2f} "
        f"÷ length {result.length:.3g} × query weight {ranking.query_weights[term_index]:.2f} "
        f"= {result.contributions[term_index]:.3f}"
    )
    return {"text": [f"{occurrences}, and in {df} of {format_count(document_count, 'page')}.", arithmetic]}


def _build_waterfall(ranking: Ranking, result: Result, term_index: int, colours: dict[str, int]) -> Frame:
    """Return a bar for each term, from where the last ended, and one for the total. The axis fits every result."""
    extent = 1.2 * ranking.results[0].score or 1.0
    rows = []
    for term, value, end in zip(ranking.terms, result.contributions, accumulate(result.contributions), strict=True):
        text, is_marked = f"{truncate_text(term)} +{value:.3f}", term == ranking.terms[term_index]
        rows.append((text, (end - value) / extent, end / extent, colours[term], is_marked, -1, term))
    rows.append((f"score {result.score:.3f}", 0.0, result.score / extent, NEUTRAL, False, -1, ""))
    ticks = compute_ticks(0, extent, extent / 6)
    return {
        "bars": transpose_rows(("text", "start", "end", "colour", "marked", "page", "term"), rows),
        "ticks": {"x": [tick / extent for tick in ticks], "text": [f"{tick:g}" for tick in ticks]},
    }
