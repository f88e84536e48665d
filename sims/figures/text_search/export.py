"""The text-search figure's tables, as of the pages fetched so far."""

from sims.retrieval import Ranking, TfIdf
from sims.simulation import Frame
from sims.toolkit.layers import transpose_rows

from .engine import Engine


def build_tables(engine: Engine, tf_idf: TfIdf, ranking: Ranking, fetch_count: int) -> Frame:
    """Return the results, each word's contribution, the crawl, the index, and the distance of each connected pair."""
    titles, page_titles, index = engine.document_titles, engine.collection.titles, engine.index
    results = [(rank, titles[result.document], result.score) for rank, result in enumerate(ranking.results, 1)]
    contributions = [
        (titles[result.document], term, tf_idf.compute_tf(term, result.document), idf, result.length, weight, value)
        for result in ranking.results
        for term, idf, weight, value in zip(
            ranking.terms, ranking.idfs, ranking.query_weights, result.contributions, strict=True
        )
    ]
    parent_titles = {page: page_titles[parent] for page, parent in engine.crawl.parents.items()}
    crawl = [
        (step, page_titles[page], parent_titles.get(page, ""))
        for step, page in enumerate(engine.crawl.order[:fetch_count], 1)
    ]
    postings = [
        (term, titles[document], index.term_counts[document][term])
        for term in sorted(index.postings)
        for document in index.get_postings(term, fetch_count)
    ]
    distances = [
        (page_titles[start], page_titles[target], distance)
        for start, row in enumerate(engine.collection.graph.distances.tolist())
        for target, distance in enumerate(row)
        if distance > 0
    ]
    return {
        "results": transpose_rows(("rank", "page", "score"), results),
        "words": transpose_rows(("page", "word", "tf", "idf", "length", "query_weight", "score"), contributions),
        "crawl": transpose_rows(("step", "page", "linked_from"), crawl),
        "index": transpose_rows(("word", "page", "count"), postings),
        "separation": transpose_rows(("from", "to", "links"), distances),
    }
