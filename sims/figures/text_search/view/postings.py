"""Draws posting lists: those of a query's terms, what its operators make of them, and others from the index."""

from itertools import islice

from sims.retrieval import Query
from sims.simulation import Frame
from sims.toolkit.layers import transpose_rows

from ..engine import Engine
from . import NEUTRAL, assign_term_colours
from .text import build_query_headline, format_count, truncate_text

#: The postings shown in a list. The rest are counted.
MAX_POSTINGS = 20
RARE_TERM_COUNT, MAX_RARE_POSTINGS = 3, 4
COLUMNS = "text", "colour", "strength", "breaks", "marked", "page", "term"

type Row = tuple[str, int, float, bool, bool, int, str]


def build_query_layers(engine: Engine, query: Query | None, fetch_count: int, marked_page: int) -> Frame:
    """Return the list of each term and of each operator. Pages that match the whole query have a stronger tint."""
    if not query:
        return build_query_headline(engine, None, 0, fetch_count)
    matches, colours = set(query.find_matches(engine.index, fetch_count)), assign_term_colours(query.get_terms())
    rows: dict[str, list[Row]] = {"postings": [], "merges": []}
    for node in query.get_subqueries():
        documents, colour = node.find_matches(engine.index, fetch_count), colours.get(node.value, NEUTRAL)
        rows["merges" if node.operands else "postings"] += _build_rows(
            engine, node, documents, colour, matches, marked_page
        )
    layers = {name: transpose_rows(COLUMNS, layer_rows) for name, layer_rows in rows.items()}
    return layers | build_query_headline(engine, query, len(matches), fetch_count)


def build_entry_layer(engine: Engine, fetch_count: int, selected_page: int) -> Frame:
    """Return the lists of a few rare terms of the page just fetched or, after the crawl, of `selected_page`."""
    index, order = engine.index, engine.crawl.order
    if not fetch_count:
        return {}
    document = order.index(selected_page) if fetch_count == len(order) and selected_page in order else fetch_count - 1
    rare_terms = (term for term in index.term_counts[document] if len(index.postings[term]) <= MAX_RARE_POSTINGS)
    rows = []
    for term in sorted(islice(rare_terms, RARE_TERM_COUNT)):
        rows += _build_rows(engine, Query(term), index.get_postings(term, fetch_count), NEUTRAL, set(), -1)
    return {"entries": transpose_rows(COLUMNS, rows)}


def _build_rows(
    engine: Engine, query: Query, documents: list[int], colour: int, matches: set[int], marked_page: int
) -> list[Row]:
    """Return one line: the text of `query`, and then its `documents`."""
    term = "" if query.operands else query.value
    rows = [(f"{truncate_text(str(query), 40)} →", colour, 1.0, True, False, -1, term)]
    for document in documents[:MAX_POSTINGS]:
        page, count = engine.crawl.order[document], engine.index.term_counts[document].get(term, 0)
        text = truncate_text(engine.document_titles[document]) + f" ×{count}" * (count > 1)
        rows.append((text, colour, 0.55 if document in matches else 0.14, False, page == marked_page, page, ""))
    if not 0 < len(documents) <= MAX_POSTINGS:
        text = f"and {format_count(len(documents) - MAX_POSTINGS, 'other')}" if documents else "no pages"
        rows.append((text, colour, 0.0, False, False, -1, ""))
    return rows
