"""The side charts: the best scores, split by term, and the degrees of separation of all pairs of pages."""

from itertools import accumulate

import numpy as np

from sims.retrieval import Ranking
from sims.simulation import Frame
from sims.toolkit.layers import transpose_rows

from ..engine import Collection, Engine
from . import assign_term_colours
from .text import truncate_text

CHART_RESULT_COUNT = 5
#: The approximate width of a character, as a fraction of the longest bar.
CHARACTER_WIDTH = 0.045


def build_score_chart(engine: Engine, ranking: Ranking) -> Frame:
    """Return stacked bars, scaled so that the longest has length 1. A segment has its term's name if that fits."""
    results, colours = ranking.results[:CHART_RESULT_COUNT], assign_term_colours(ranking.terms)
    segments, names = [], []
    for rank, result in enumerate(results):
        scale = 1 / (results[0].score or 1)
        title = truncate_text(engine.document_titles[result.document], 12)
        names.append((rank, title, result.score * scale, f"{result.score:.2f}"))
        for term, value, end in zip(ranking.terms, result.contributions, accumulate(result.contributions), strict=True):
            if value:
                label = term * (value * scale > CHARACTER_WIDTH * len(term))
                segments.append((rank, (end - value) * scale, end * scale, colours[term], label))
    return {
        "segments": transpose_rows(("rank", "start", "end", "colour", "text"), segments),
        "scores": transpose_rows(("rank", "title", "end", "text"), names),
    }


def build_distance_chart(collection: Collection) -> Frame:
    distances = collection.graph.distances
    pair_counts = np.bincount(distances[distances > 0])[1:]
    return {"separations": {"links": np.arange(1, len(pair_counts) + 1), "pairs": pair_counts}}
