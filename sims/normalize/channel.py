"""The channel P(s | t) = exp(theta . f(s, t)) / Z(t), where Z(t) sums over t itself and every spelling in a table."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from sims.arrays import F64Vector, I32Vector

from .candidates import PRIOR_VECTOR, Candidates


class Weights(NamedTuple):
    """Theta. `pairs` holds the nonzero word-pair weights, and `rows` their sorted rows in a Channel's table."""

    shared: F64Vector
    rows: I32Vector
    pairs: F64Vector


INITIAL_WEIGHTS = Weights(PRIOR_VECTOR, np.zeros(0, np.int32), np.zeros(0))


class Channel:
    """A table with one row for each source spelling and each of its candidate targets."""

    def __init__(self, spellings: Mapping[str, Candidates]) -> None:
        self.spelling_rows: dict[str, range] = {}
        self.spellings: list[str] = []
        for spelling, candidates in spellings.items():
            self.spelling_rows[spelling] = range(len(self.spellings), len(self.spellings) + len(candidates.targets))
            self.spellings += [spelling] * len(candidates.targets)
        self.targets = np.concatenate(
            [np.zeros(0, np.int32), *(candidates.targets for candidates in spellings.values())]
        )
        self.features = np.concatenate(
            [np.zeros((0, len(PRIOR_VECTOR))), *(candidates.features for candidates in spellings.values())]
        )
        self._by_target = np.argsort(self.targets, kind="stable").astype(np.int32)
        self._sorted = self.targets[self._by_target]

    def compute_scores(self, rows: I32Vector, weights: Weights) -> F64Vector:
        """Return theta . f(s, t) for each of `rows`."""
        scores = self.features[rows] @ weights.shared
        if len(weights.rows):
            indices = np.minimum(np.searchsorted(weights.rows, rows), len(weights.rows) - 1)
            scores += np.where(weights.rows[indices] == rows, weights.pairs[indices], 0)
        return scores

    def find_target_rows(self, targets: I32Vector) -> tuple[I32Vector, I32Vector]:
        """Return all rows of `targets`, grouped by target, and for each row the index of its target in `targets`."""
        starts = np.searchsorted(self._sorted, targets)
        counts = np.searchsorted(self._sorted, targets, "right") - starts
        target_indices = np.repeat(np.arange(len(targets), dtype=np.int32), counts)
        return self._by_target[
            np.arange(len(target_indices)) + (starts + counts - np.cumsum(counts))[target_indices]
        ], target_indices

    def compute_partition(self, targets: I32Vector, weights: Weights) -> F64Vector:
        """Return this table's contribution to Z(t). The target written as itself adds exp(0)."""
        if not self.spellings:
            return np.zeros(len(targets))
        rows, target_indices = self.find_target_rows(targets)
        return np.bincount(target_indices, np.exp(self.compute_scores(rows, weights)), len(targets)).astype(np.float64)

    def sample_spellings(self, targets: I32Vector, weights: Weights, random_values: F64Vector) -> I32Vector:
        """Draw s' from P(s' | t) for each target. Return its row, or -1 where the target is written as itself."""
        distinct, inverse = np.unique(targets, return_inverse=True)
        rows, target_indices = self.find_target_rows(distinct)
        exp_scores = np.exp(self.compute_scores(rows, weights))
        partition = np.bincount(target_indices, exp_scores, len(distinct))
        probabilities, change_probabilities = exp_scores / (1 + partition[target_indices]), partition / (1 + partition)
        offsets = np.cumsum(change_probabilities) - change_probabilities
        indices = np.searchsorted(np.cumsum(probabilities), offsets[inverse] + random_values, "right")
        return np.where(random_values < change_probabilities[inverse], np.append(rows, -1)[indices], -1).astype(
            np.int32
        )
