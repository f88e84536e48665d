"""Maps each token of the messages to an id."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sims.arrays import I32Vector
from sims.text import tokenize

#: The ids of two special tokens: the boundary of a message, and any token that is not in the vocabulary.
BOUNDARY, UNKNOWN = 0, 1


class TokenBatch(NamedTuple):
    """Concatenated messages, each terminated by BOUNDARY."""

    token_ids: I32Vector
    vocabulary_size: int

    @property
    def message_count(self) -> int:
        return int((self.token_ids == BOUNDARY).sum())

    @property
    def message_indices(self) -> I32Vector:
        """The index of each token's message."""
        is_boundary = self.token_ids == BOUNDARY
        return np.cumsum(is_boundary, dtype=np.int32) - is_boundary

    def select_messages(self, rows: np.ndarray) -> TokenBatch:
        """Return the messages at `rows`, in their original order."""
        is_selected = np.zeros(self.message_count, bool)
        is_selected[rows] = True
        return TokenBatch(self.token_ids[is_selected[self.message_indices]], self.vocabulary_size)

    def get_first_occurrences(self) -> np.ndarray:
        """Return a mask of the tokens that have not occurred earlier in their own message."""
        keys = self.message_indices.astype(np.int64) * self.vocabulary_size + self.token_ids
        order = np.argsort(keys, kind="stable")
        is_first = np.empty(len(keys), bool)
        is_first[order] = np.diff(keys[order], prepend=-1) > 0
        return is_first

    def encode_ngrams(self, order: int) -> np.ndarray:
        """Encode each token and the `order` - 1 before it as the digits of one integer in base `vocabulary_size`."""
        keys, earlier = self.token_ids.astype(np.int64), self.token_ids
        for lag in range(1, order):
            # A message is padded on the left with BOUNDARY.
            earlier = np.where((earlier == BOUNDARY) & (lag > 1), BOUNDARY, np.roll(earlier, 1))
            keys += earlier.astype(np.int64) * self.vocabulary_size**lag
        return keys


class Corpus:
    """Training messages. A label is 0 for ham and 1 for spam."""

    def __init__(self, ham: str, spam: str) -> None:
        messages_by_class = [
            [tokens for line in text.split("\n") if (tokens := tokenize(line))] for text in (ham, spam)
        ]
        messages = messages_by_class[0] + messages_by_class[1]
        self.class_counts = [len(class_messages) for class_messages in messages_by_class]
        self.labels = np.repeat(np.arange(2, dtype=np.int32), self.class_counts)
        self.vocabulary = ["⟨end⟩", "⟨unknown⟩", *sorted({token for tokens in messages for token in tokens})]
        self.token_to_id = {token: token_id for token_id, token in enumerate(self.vocabulary) if token_id > UNKNOWN}
        self.batch = self.encode(messages)

    def encode(self, messages: Sequence[Sequence[str]]) -> TokenBatch:
        rows = ([*(self.token_to_id.get(token, UNKNOWN) for token in tokens), BOUNDARY] for tokens in messages)
        return TokenBatch(np.array([token_id for row in rows for token_id in row], np.int32), len(self.vocabulary))

    def decode_ngram(self, ngram: int, order: int) -> list[str]:
        """Return the tokens of an n-gram from `TokenBatch.encode_ngrams`."""
        base = len(self.vocabulary)
        digits = [ngram // base**lag % base for lag in reversed(range(order))]
        return ["⟨start⟩"] * (BOUNDARY in digits[:-1]) + [
            *(self.vocabulary[token_id] for token_id in digits[:-1] if token_id != BOUNDARY),
            self.vocabulary[digits[-1]],
        ]
