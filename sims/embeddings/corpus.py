"""Converts text to sentences of word ids."""

import re
from collections import Counter
from itertools import chain
from typing import NamedTuple

import numpy as np

from sims.arrays import I32Matrix, I32Vector
from sims.text import split_words

#: Longer sentences are divided, so that a sentence's tokens can be the bits of one int32.
MAX_SENTENCE_LENGTH = 30
MAX_CHARACTERS = 4_000_000
#: A single line break is not a boundary, since plain-text books are wrapped.
SENTENCE_BOUNDARY = re.compile(r"[.!?][\"'”’)]*\s|[。！？।]|\n\s*\n")


class Corpus(NamedTuple):
    #: The vocabulary, by descending count and then alphabetically. A word's id is its index.
    words: list[str]
    counts: np.ndarray
    #: The ids of the text's words, without those that are not in the vocabulary.
    tokens: I32Vector
    #: The (start, stop) in `tokens` of each sentence that has at least two.
    sentences: I32Matrix


def build_corpus(text: str, min_count: int = 3, max_words: int = 3000) -> Corpus:
    """Return `text` as ids of its `max_words` most frequent words, among those that occur `min_count` times or more."""
    if not isinstance(text, str):
        raise ValueError(f"text must be a string; got {type(text).__name__}")
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"the text may have at most {MAX_CHARACTERS:,} characters; got {len(text):,}")
    if max_words < 1:
        raise ValueError(f"max_words must be at least 1; got {max_words}")
    sentences = [split_words(part) for part in SENTENCE_BOUNDARY.split(text.replace("\r\n", "\n").replace("\r", "\n"))]
    counts = Counter(chain.from_iterable(sentences))
    words = sorted((word for word, count in counts.items() if count >= min_count), key=lambda w: (-counts[w], w))
    word_ids = {word: index for index, word in enumerate(words[:max_words])}
    tokens: list[int] = []
    spans = []
    for sentence in sentences:
        first = len(tokens)
        tokens += [word_ids[word] for word in sentence if word in word_ids]
        for start in range(first, len(tokens) - 1, MAX_SENTENCE_LENGTH):
            spans.append((start, min(start + MAX_SENTENCE_LENGTH, len(tokens))))
    if not spans:
        raise ValueError(f"the text has no sentence with two words that each occur at least {min_count} times")
    word_counts = np.array([counts[word] for word in word_ids], np.int32)
    return Corpus([*word_ids], word_counts, np.array(tokens, np.int32), np.array(spans, np.int32))
