"""A filter's cross-validated error, and its most informative features."""

from collections.abc import Sequence

import numpy as np

from sims.arrays import F64Vector
from sims.learning.cross_validation import cross_validate, deal

from .filters import SpamFilter, fit_filter
from .vocabulary import Corpus

FOLD_COUNT = 5
#: A larger corpus is subsampled for cross-validation, so that editing it stays fast.
MAX_MESSAGES, MAX_TOKENS = 1000, 30_000
TOP_FEATURE_COUNT = 6


def select_validation_rows(corpus: Corpus) -> np.ndarray:
    """Return evenly spaced rows, or none unless every training split would have both classes."""
    count = len(corpus.labels)
    max_count = max(2 * FOLD_COUNT, count * MAX_TOKENS // max(len(corpus.batch.token_ids), 1))
    rows = np.linspace(0, count - 1, min(count, MAX_MESSAGES, max_count)).round().astype(np.int32)
    return rows if np.bincount(corpus.labels[rows], minlength=2).min() >= 2 else rows[:0]


def compute_validation_errors(
    corpus: Corpus, method: str, order: int, hyperparameters: Sequence[float], seed: int
) -> F64Vector:
    """Return the error percentage at each value of k or C. Undefined log odds count as an error."""
    rows = select_validation_rows(corpus)
    batch, labels = corpus.batch.select_messages(rows), corpus.labels[rows]

    def compute_errors(train: np.ndarray, test: np.ndarray) -> list[float]:
        train_batch, test_batch, signs = batch.select_messages(train), batch.select_messages(test), 2 * labels[test] - 1
        models = (fit_filter(method, order, value, train_batch, labels[train]) for value in hyperparameters)
        return [100 - 100 * np.mean(signs * model.predict_log_odds(test_batch) > 0) for model in models]

    return cross_validate(deal(len(rows), FOLD_COUNT, seed, labels), compute_errors).mean


def find_top_features(corpus: Corpus, model: SpamFilter) -> list[list[tuple[str, float]]]:
    """Return, for ham and for spam, the n-grams that favour it most, with their contributions."""
    scores, ngrams = model.score_tokens(corpus.batch), corpus.batch.encode_ngrams(model.order)
    # Every counted occurrence of an n-gram has the same contribution, so only the first is ranked.
    first_indices = np.sort(np.unique(ngrams, return_index=True)[1])
    ngrams, contributions = ngrams[first_indices], scores.contributions[first_indices]
    features = []
    for label, sign in enumerate((-1, 1)):
        ranked = np.lexsort((-scores.observed_counts[label][first_indices], -np.round(sign * contributions, 9)))
        top = ranked[sign * contributions[ranked] > 0][:TOP_FEATURE_COUNT]
        phrases = [" ".join(corpus.decode_ngram(ngram, model.order)) for ngram in ngrams[top].tolist()]
        features.append(list(zip(phrases, contributions[top].tolist(), strict=True)))
    return features
