"""A corpus, with the words that the map shows and the topic that colours each."""

from collections import Counter
from functools import lru_cache

import numpy as np

from sims.embeddings import Corpus, build_corpus
from sims.text import split_words

from .sample import TOPICS

MIN_COUNT, MIN_VOCABULARY_SIZE = 3, 10
#: Colour indices after those of the topics: a word of no one topic, and any word of the reader's text.
MIXED, UNLABELLED = len(TOPICS), len(TOPICS) + 1
#: A word has a topic if at least this fraction of its occurrences are there.
MIN_TOPIC_FRACTION = 0.7
SAMPLE_TEXT = "\n".join(TOPICS.values())
#: Model-written. These are trained like any word, but by default left off the map.
FUNCTION_WORD_TEXT = """
a about above across after again against all also am an and any are as at be because been before being beside between
both but by can can't could did didn't do does don't down each every for from had has have he her here hers him himself
his how i i'm if in into is it it's its just may me more most much must my near no nor not now of off on once one only
onto or other our out over own past round shall she should so some such than that the their them then there these they
this those through to too under until up upon us very was we were what when where which while who whom why will with
would you your
"""
FUNCTION_WORDS = frozenset(FUNCTION_WORD_TEXT.split())


@lru_cache(maxsize=3)
def load_corpus(text: str) -> Corpus:
    """Return the corpus of `text`, or raise ValueError if its vocabulary is too small to map."""
    corpus = build_corpus(text, MIN_COUNT)
    if len(corpus.words) < MIN_VOCABULARY_SIZE:
        raise ValueError(
            f"the text needs {MIN_VOCABULARY_SIZE} different words that each occur at least {MIN_COUNT} times; "
            f"it has {len(corpus.words)}"
        )
    return corpus


@lru_cache(maxsize=1)
def find_sample_topics() -> dict[str, int]:
    """Return the topic index of each word of the sample that has one."""
    topic_counts = [Counter(split_words(text)) for text in TOPICS.values()]
    totals = sum(topic_counts, Counter[str]())
    return {
        word: topic
        for topic, counts in enumerate(topic_counts)
        for word, count in counts.items()
        if count >= MIN_TOPIC_FRACTION * totals[word]
    }


class Dataset:
    """Row i of the map is word `map_ids[i]`. Rows are in order of descending frequency."""

    def __init__(self, text: str, map_size: int, has_function_words: bool) -> None:
        self.corpus = load_corpus(text)
        words = self.corpus.words
        self.word_ids = {word: index for index, word in enumerate(words)}
        ids = [index for index, word in enumerate(words) if has_function_words or word not in FUNCTION_WORDS]
        ids = (ids if len(ids) >= MIN_VOCABULARY_SIZE else [*range(len(words))])[:map_size]
        self.map_ids, self.map_words = np.array(ids, np.int32), [words[index] for index in ids]
        self.map_rows = {word_id: row for row, word_id in enumerate(ids)}
        self.is_sample = text == SAMPLE_TEXT
        topics, default = (find_sample_topics(), MIXED) if self.is_sample else ({}, UNLABELLED)
        #: The colour index of each word of the vocabulary.
        self.colours = np.array([topics.get(word, default) for word in words], np.uint8)
