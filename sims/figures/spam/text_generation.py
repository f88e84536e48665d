"""Samples a message from the generative model of one class."""

import random

import numpy as np

from .filters import NGramFilter, SpamFilter
from .vocabulary import BOUNDARY, UNKNOWN

MAX_LENGTH = 40


def sample_message(model: SpamFilter, label: int, k: float, rng: random.Random) -> list[int]:
    """Return at least one token id for the class `label`, sampled with `k` added to every count."""
    if isinstance(model, NGramFilter):
        return _sample_ngram_chain(model, label, k, rng)
    # A bag of words does not model length, so that of a random training message is used.
    lengths = np.bincount(model.training_batch.message_indices)[model.labels == label] - 1
    vocabulary_ids = np.flatnonzero(model.in_vocabulary)
    length = min(rng.choice(lengths.tolist()), MAX_LENGTH)
    return rng.choices(vocabulary_ids.tolist(), (model.counts[label, vocabulary_ids] + k).tolist(), k=length)


def _sample_ngram_chain(model: NGramFilter, label: int, k: float, rng: random.Random) -> list[int]:
    ngrams, base = model.ngrams[label], model.training_batch.vocabulary_size
    token_ids: list[int] = []
    history = BOUNDARY
    while len(token_ids) < MAX_LENGTH:
        low, high = np.searchsorted(ngrams, np.array([history * base, (history + 1) * base], np.int64)).tolist()
        # Add-k smoothing is a mixture of the observed n-grams and a uniform distribution.
        if rng.random() * (high - low + k * len(model.next_tokens)) < high - low:
            token_id = int(ngrams[rng.randrange(low, high)]) % base
        else:
            token_id = rng.choice(model.next_tokens.tolist())
        if token_id == BOUNDARY and token_ids:
            break
        if token_id > UNKNOWN:
            token_ids.append(token_id)
            history = (history * base + token_id) % base ** (model.order - 1)
    return token_ids
