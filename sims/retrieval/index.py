"""The inverted index (Manning, Raghavan and Schütze, "Introduction to Information Retrieval", chapter 1)."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence

from sims.text import split_words

#: `TfIdf` holds a square matrix of this side.
MAX_DOCUMENTS = 2000


class InvertedIndex:
    """For each term, the documents that contain it and how often. Documents are numbered from 0, in the given order.

    Every posting list is sorted, so its prefixes are the index as it was after fewer documents.
    """

    def __init__(self, term_counts: Sequence[Mapping[str, int]]) -> None:
        if len(term_counts) > MAX_DOCUMENTS:
            raise ValueError(f"an index may have at most {MAX_DOCUMENTS:,} documents; got {len(term_counts):,}")
        #: For each document, the count of each of its terms.
        self.term_counts = term_counts
        self.postings: dict[str, list[int]] = {}
        #: The number of terms after 0, 1, 2, ... documents.
        self.vocabulary_sizes = [0]
        for document, counts in enumerate(term_counts):
            for term in counts:
                self.postings.setdefault(term, []).append(document)
            self.vocabulary_sizes.append(len(self.postings))

    @classmethod
    def from_texts(cls, texts: Sequence[str]) -> InvertedIndex:
        return cls([Counter(split_words(text)) for text in texts])

    def resolve_document_count(self, document_count: int | None) -> int:
        """Validate `document_count`, for which None means every document."""
        total = len(self.term_counts)
        if document_count is not None and not 0 <= document_count <= total:
            raise ValueError(f"document_count must be between 0 and {total}; got {document_count}")
        return total if document_count is None else document_count

    def get_postings(self, term: str, document_count: int | None = None) -> list[int]:
        """Return those of the first `document_count` documents that contain `term`."""
        postings = self.postings.get(term, [])
        return postings[: bisect_left(postings, self.resolve_document_count(document_count))]


def merge_postings(first: Sequence[int], second: Sequence[int], is_union: bool) -> list[int]:
    """Return the union or the intersection of two sorted lists, in one pass over both."""
    merged, i, j = [], 0, 0
    while i < len(first) and j < len(second):
        a, b = first[i], second[j]
        if is_union or a == b:
            merged.append(min(a, b))
        i, j = i + (a <= b), j + (b <= a)
    return [*merged, *first[i:], *second[j:]] if is_union else merged
