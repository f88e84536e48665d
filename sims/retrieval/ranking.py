"""Ranks documents by the cosine between TF-IDF vectors, with the weights of scikit-learn's TfidfVectorizer."""

import math
from typing import NamedTuple

import numpy as np
from numba import njit

from sims.arrays import F64Matrix, F64Vector, I32Vector

from .index import InvertedIndex
from .query import Query


class Result(NamedTuple):
    document: int
    #: The sum of `contributions`.
    score: float
    #: For each of the ranking's terms: tf × idf ÷ length × query weight.
    contributions: list[float]
    #: The Euclidean norm of the document's vector, or 1 without normalisation.
    length: float


class Ranking(NamedTuple):
    #: The query's terms, and for each its document frequency, its idf and its component of the unit query vector.
    terms: list[str]
    document_frequencies: list[int]
    idfs: list[float]
    query_weights: list[float]
    #: The matching documents, best first. Ties keep the order of the index.
    results: list[Result]


class TfIdf:
    """Weights for an index. The options are those of TfidfVectorizer, where `normalize` is norm="l2"."""

    def __init__(
        self, index: InvertedIndex, use_idf: bool = True, sublinear_tf: bool = False, normalize: bool = True
    ) -> None:
        self.index, self.use_idf, self.sublinear_tf, self.normalize = index, use_idf, sublinear_tf, normalize
        document_count, postings = len(index.term_counts), index.postings
        #: ln(1 + n) for each n, or zeros, which make every idf 1.
        self.logarithms = np.log1p(np.arange(document_count + 1.0)) * use_idf
        #: The posting lists end to end. That of term t is from `starts[t]` up to `starts[t + 1]`.
        self.starts = np.cumsum([0, *map(len, postings.values())], dtype=np.int32)
        self.documents = np.array([document for documents in postings.values() for document in documents], np.int32)
        counts = np.array(
            [index.term_counts[document][term] for term in postings for document in postings[term]], float
        )
        self.frequencies = 1 + np.log(counts) if sublinear_tf else counts
        #: [d, n] is the squared norm of document d when the index has n + 1 documents. Each addition changes every idf.
        self.squared_norms = np.empty((document_count, document_count))
        compute_squared_norms(self.starts, self.documents, self.frequencies, self.logarithms, self.squared_norms)

    def compute_tf(self, term: str, document: int) -> float:
        count = self.index.term_counts[document].get(term, 0)
        return 1 + math.log(count) if self.sublinear_tf and count else count

    def rank(self, query: Query, document_count: int | None = None) -> Ranking:
        """Score the documents that match `query`, as if the index had only its first `document_count`."""
        count, terms = self.index.resolve_document_count(document_count), query.get_terms()
        frequencies = [len(self.index.get_postings(term, count)) for term in terms]
        # A term that is in no document is not a dimension of the vectors.
        idfs = [1 + float(self.logarithms[count] - self.logarithms[df]) if df else 0.0 for df in frequencies]
        query_norm = math.hypot(*idfs) or 1.0
        query_weights = [idf / query_norm for idf in idfs]
        results = []
        for document in query.find_matches(self.index, count):
            length = (math.sqrt(self.squared_norms[document, count - 1]) or 1.0) if self.normalize else 1.0
            contributions = [
                self.compute_tf(term, document) * idf / length * weight
                for term, idf, weight in zip(terms, idfs, query_weights, strict=True)
            ]
            results.append(Result(document, sum(contributions), contributions, length))
        # Rounding keeps the order of equal scores independent of the order of summation.
        results.sort(key=lambda result: -round(result.score, 12))
        return Ranking(terms, frequencies, idfs, query_weights, results)


@njit(boundscheck=False)
def compute_squared_norms(
    starts: I32Vector, documents: I32Vector, frequencies: F64Vector, logarithms: F64Vector, squared_norms: F64Matrix
) -> None:
    """Sum (tf × idf)² over each document's terms, for every size of the index at once, so that the loops vectorise."""
    document_count = np.uint32(len(squared_norms))
    squared_idfs = np.empty(document_count)
    squared_norms[:] = 0.0
    # An unsigned index needs no test for a negative value, which would keep a loop from vectorising.
    for term in range(len(starts) - 1):
        first, end = np.uint32(starts[term]), np.uint32(starts[term + 1])
        # The document frequency is constant from one posting to the next.
        high = document_count
        for df in range(starts[term + 1] - starts[term], 0, -1):
            low, offset = np.uint32(documents[starts[term] + df - 1]), 1.0 - logarithms[df]
            for n in range(low, high):
                idf = logarithms[n + np.uint32(1)] + offset
                squared_idfs[n] = idf * idf
            high = low
        for posting in range(first, end):
            document, squared_tf = np.uint32(documents[posting]), frequencies[posting] * frequencies[posting]
            for n in range(document, document_count):
                squared_norms[document, n] += squared_tf * squared_idfs[n]
