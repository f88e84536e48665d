"""Three spam filters. Each gives the log odds of spam as a prior plus a contribution from each token.

Naive Bayes, its Boolean form and add-k n-grams follow Jurafsky and Martin, "Speech and Language Processing".
Labels are 0 for ham and 1 for spam.
"""

from typing import NamedTuple

import numpy as np

from sims.arrays import F64Matrix, F64Vector, I32Vector
from sims.learning.bayes import compute_log_priors, estimate_feature_probabilities
from sims.learning.logistic_regression import logistic

from .sparse_logistic import fit_sparse_logistic
from .vocabulary import BOUNDARY, UNKNOWN, TokenBatch

#: The dense matrix of counts, messages by words, is fast up to this size.
MAX_DENSE_CELLS = 40_000
LABELS = np.arange(2, dtype=np.int32)


class TokenScores(NamedTuple):
    """A filter's scores for each token of a batch. The matrices have a row for ham and one for spam."""

    #: Log odds. Infinite if the token has zero probability in one class, and NaN if in both.
    contributions: F64Vector
    #: False for a token that the filter ignores.
    is_counted: np.ndarray
    #: The token's count in the training data, and the total that it is a fraction of.
    observed_counts: np.ndarray
    total_counts: np.ndarray
    probabilities: F64Matrix | None = None


class SpamFilter:
    """The base of the filters: the counts of each token in each class, and the sum of the contributions."""

    #: The n-gram order: the number of tokens, itself included, that determine a token's contribution.
    order = 1
    #: The pseudocount of add-k smoothing.
    k = 0.0

    def __init__(self, batch: TokenBatch, labels: I32Vector, mask: np.ndarray | bool = True) -> None:
        self.training_batch, self.labels = batch, labels
        self.token_labels = labels[batch.message_indices]
        mask = mask & (batch.token_ids != BOUNDARY)
        class_tokens = (batch.token_ids[mask & (self.token_labels == label)] for label in LABELS)
        self.counts = np.array([np.bincount(tokens, minlength=batch.vocabulary_size) for tokens in class_tokens])
        self.in_vocabulary = self.counts.sum(axis=0) > 0
        self.prior = float(np.diff(compute_log_priors(labels, 2))[0])

    def score_tokens(self, batch: TokenBatch) -> TokenScores:
        raise NotImplementedError

    def predict_log_odds(self, batch: TokenBatch) -> np.ndarray:
        """Return the log odds of spam for each message, or NaN if it has zero probability in both classes."""
        with np.errstate(invalid="ignore"):
            contributions = self.score_tokens(batch).contributions
            return self.prior + np.bincount(batch.message_indices, contributions, batch.message_count)

    def _get_counts(self, batch: TokenBatch) -> tuple[np.ndarray, np.ndarray]:
        counts = self.counts[:, batch.token_ids]
        return counts, np.broadcast_to(self.counts.sum(axis=1, keepdims=True), counts.shape)


class NaiveBayesFilter(SpamFilter):
    """Each class is a bag of words. If `boolean`, a word counts once however often a message repeats it."""

    def __init__(self, batch: TokenBatch, labels: I32Vector, k: float, boolean: bool = False) -> None:
        super().__init__(batch, labels, batch.get_first_occurrences() if boolean else True)
        self.k, self.boolean = k, boolean
        self.probabilities = np.ones(self.counts.shape)
        counts = self.counts[:, self.in_vocabulary].astype(np.float64)
        self.probabilities[:, self.in_vocabulary] = estimate_feature_probabilities(counts, LABELS, 2, k)

    def score_tokens(self, batch: TokenBatch) -> TokenScores:
        is_counted = self.in_vocabulary[batch.token_ids] & (batch.get_first_occurrences() if self.boolean else True)
        probabilities = self.probabilities[:, batch.token_ids]
        contributions = np.where(is_counted, _log_ratio(probabilities), 0)
        return TokenScores(contributions, is_counted, *self._get_counts(batch), probabilities)


class NGramFilter(SpamFilter):
    """A language model for each class predicts a token from the `order` - 1 before it. BOUNDARY is a token too."""

    def __init__(self, batch: TokenBatch, labels: I32Vector, k: float, order: int) -> None:
        super().__init__(batch, labels)
        self.k, self.order = k, order
        ngrams = batch.encode_ngrams(order)
        #: Sorted, so that those with the same history are contiguous.
        self.ngrams = [np.sort(ngrams[self.token_labels == label]) for label in LABELS]
        #: The outcomes of the distribution over the next token.
        self.next_tokens = np.concatenate([[BOUNDARY, UNKNOWN], np.flatnonzero(self.in_vocabulary)])

    def score_tokens(self, batch: TokenBatch) -> TokenScores:
        ngrams = batch.encode_ngrams(self.order)
        counts = self._count_in_range(ngrams, 1)
        totals = self._count_in_range(ngrams - batch.token_ids, batch.vocabulary_size)
        denominators = totals + self.k * len(self.next_tokens)
        # Without smoothing, every token has zero probability after an unobserved history.
        probabilities = (counts + self.k) / np.where(denominators > 0, denominators, 1)
        return TokenScores(_log_ratio(probabilities), np.ones(len(ngrams), bool), counts, totals, probabilities)

    def _count_in_range(self, starts: np.ndarray, width: int) -> np.ndarray:
        # Binary searches are several times faster when their keys are sorted.
        order, counts = np.argsort(starts), np.empty((2, len(starts)), np.int32)
        starts = starts[order]
        for label, ngrams in enumerate(self.ngrams):
            counts[label, order] = np.searchsorted(ngrams, starts + width) - np.searchsorted(ngrams, starts)
        return counts


class LogisticFilter(SpamFilter):
    """Logistic regression on token counts. The weights are fitted jointly, so correlated words divide theirs."""

    def __init__(self, batch: TokenBatch, labels: I32Vector, C: float) -> None:
        super().__init__(batch, labels)
        is_word = batch.token_ids != BOUNDARY
        rows, columns = batch.message_indices[is_word], (np.cumsum(self.in_vocabulary) - 1)[batch.token_ids[is_word]]
        shape = len(labels), int(self.in_vocabulary.sum())
        self.weights = np.zeros(batch.vocabulary_size)
        if shape[0] * shape[1] <= MAX_DENSE_CELLS:
            count_matrix = np.bincount(rows * shape[1] + columns, minlength=shape[0] * shape[1]).reshape(shape)
            self.weights[self.in_vocabulary], self.prior = logistic(count_matrix, labels, C)
        else:
            self.weights[self.in_vocabulary], self.prior = fit_sparse_logistic(rows, columns, labels, C)

    def score_tokens(self, batch: TokenBatch) -> TokenScores:
        return TokenScores(self.weights[batch.token_ids], self.in_vocabulary[batch.token_ids], *self._get_counts(batch))


def _log_ratio(probabilities: F64Matrix) -> F64Vector:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.log(probabilities[1]) - np.log(probabilities[0])


def fit_filter(method: str, order: int, hyperparameter: float, batch: TokenBatch, labels: I32Vector) -> SpamFilter:
    """Fit a filter to messages of both classes. `hyperparameter` is C for logistic regression, and otherwise k."""
    if method == "logistic":
        return LogisticFilter(batch, labels, hyperparameter)
    if method == "ngrams":
        return NGramFilter(batch, labels, hyperparameter, order)
    return NaiveBayesFilter(batch, labels, hyperparameter, boolean=method == "boolean")
