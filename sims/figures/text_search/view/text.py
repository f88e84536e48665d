"""The headlines, the readouts and the helpers that format them."""

from sims.retrieval import Query
from sims.simulation import Frame, Readouts

from ..engine import Collection, Engine


def truncate_text(text: str, max_length: int = 20) -> str:
    return text if len(text) <= max_length else text[: max_length - 1] + "…"


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def format_list(names: list[str], max_count: int = 4) -> str:
    remainder = f" and {len(names) - max_count} more" * (len(names) > max_count)
    return ", ".join(map(truncate_text, names[:max_count])) + remainder


def build_headline(text: str, note: str) -> Frame:
    return {"headline": {"text": [text], "note": [note], "marked": [True]}}


def build_query_headline(engine: Engine, query: Query | None, match_count: int, fetch_count: int) -> Frame:
    if not query:
        return build_headline("No query", "Type some words under Search.")
    text = f"{match_count} of {format_count(fetch_count, 'page')} {'matches' if match_count == 1 else 'match'}"
    return build_headline(text + " so far" * (fetch_count < len(engine.crawl.order)), truncate_text(str(query), 80))


def describe_collection(collection: Collection) -> str:
    """Say how the documents were parsed, including what was left out."""
    pages = collection.pages
    sentences = [f"{format_count(len(pages), 'page')}, {format_count(sum(len(page.links) for page in pages), 'link')}."]
    if broken_links := list(dict.fromkeys(name for page in pages for name in page.broken_links)):
        sentences.append(f"No page has the title {format_list([f'“{name}”' for name in broken_links])}.")
    if collection.preamble:
        sentences.append("The text before the first title is left out.")
    return " ".join(sentences)


def build_readouts(engine: Engine, query: Query | None, fetch_count: int, target: int) -> Readouts:
    options = [truncate_text(title, 40) for title in engine.collection.titles]
    return {
        "fetched": fetch_count,
        "queued": len(engine.crawl.get_queue(fetch_count)),
        "vocabulary": engine.index.vocabulary_sizes[fetch_count],
        "matches": len(query.find_matches(engine.index, fetch_count)) if query else 0,
        "separation": engine.depths[target] if options and engine.depths[target] >= 0 else None,
        "collection": describe_collection(engine.collection),
        "start_options": options,
        "target_options": options,
    }
