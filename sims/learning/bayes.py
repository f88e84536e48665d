"""Naive Bayes: the features are assumed to be independent, given the class."""

from typing import Any, NamedTuple

import numpy as np

from sims.arrays import F64Matrix, F64Vector, I32Vector

from .softmax import softmax
from .validation import check_matrix, check_queries, check_scalar, encode_labels

#: A variance of 0 within a class is replaced by this fraction of the feature's variance over all classes.
VARIANCE_FLOOR_FRACTION = 1e-9


class GaussianNB(NamedTuple):
    """A normal distribution for each class and feature."""

    log_priors: F64Vector
    means: F64Matrix
    variances: F64Matrix

    def predict_joint_log_proba(self, queries: F64Matrix) -> F64Matrix:
        """Return log p(class) + log p(query | class), by query and class, up to a term common to all classes."""
        # A feature with the same distribution in all classes cancels, but far from its mean it would swamp the rest.
        is_informative = ((self.means != self.means[0]) | (self.variances != self.variances[0])).any(axis=0)
        queries, scores = queries[:, is_informative], np.empty((len(queries), len(self.means)))
        for code, (mean, variance) in enumerate(
            zip(self.means[:, is_informative], self.variances[:, is_informative], strict=True)
        ):
            with np.errstate(over="ignore"):
                scores[:, code] = -(((queries - mean) ** 2 / variance).sum(axis=1) + np.log(variance).sum()) / 2
        return scores + self.log_priors


def compute_log_priors(codes: I32Vector, class_count: int) -> F64Vector:
    """Return the logarithm of each class's frequency."""
    with np.errstate(divide="ignore"):
        return np.log(np.bincount(codes, minlength=class_count) / max(len(codes), 1))


def fit_gaussians(X: F64Matrix, codes: I32Vector, class_count: int) -> GaussianNB:
    """Return the maximum-likelihood means and variances. An empty class takes those of all samples."""
    mean, variance = _compute_moments(X)
    means, variances = np.tile(mean, (class_count, 1)), np.tile(variance, (class_count, 1))
    for code in np.flatnonzero(np.bincount(codes)):
        means[code], variances[code] = _compute_moments(X[codes == code])
    floor = np.where(VARIANCE_FLOOR_FRACTION * variance > 0, VARIANCE_FLOOR_FRACTION * variance, 1)
    return GaussianNB(compute_log_priors(codes, class_count), means, np.where(variances > 0, variances, floor))


def _compute_moments(X: F64Matrix) -> tuple[F64Vector, F64Vector]:
    """Return the mean and variance. Subtracting the first sample gives a constant feature a variance of exactly 0."""
    offsets = np.subtract(X.T, X[0][:, None], order="C")
    return X[0] + offsets.mean(axis=1), offsets.var(axis=1)


def gaussian_nb(X: Any, y: Any, queries: Any) -> F64Matrix:
    """Return probabilities[query][class], with classes sorted by label, assuming normally distributed features."""
    rows = check_matrix(X)
    labels, codes = encode_labels(y, len(rows))
    return softmax(
        fit_gaussians(rows, codes, len(labels)).predict_joint_log_proba(check_queries(queries, rows.shape[1]))
    )


def estimate_feature_probabilities(X: F64Matrix, codes: I32Vector, class_count: int, alpha: float) -> F64Matrix:
    """Return p(feature | class), with `alpha` added to every count. It is uniform for a class with no counts."""
    counts = np.array([X[codes == code].sum(axis=0, dtype=np.float64) for code in range(class_count)]) + alpha
    counts[~counts.any(axis=1)] = 1
    return counts / counts.sum(axis=1, keepdims=True)


def _compute_multinomial_scores(theta: F64Matrix, class_log_priors: F64Vector, queries: F64Matrix) -> F64Matrix:
    """Return log p(class) + Σ count · log p(feature | class), which is -inf if a counted feature has p = 0."""
    scores = queries @ np.log(np.where(theta > 0, theta, 1)).T + class_log_priors
    return np.where(queries @ (theta == 0).T > 0, -np.inf, scores)


def multinomial_nb(X: Any, y: Any, queries: Any, alpha: float = 1.0) -> F64Matrix:
    """Return probabilities[query][class], with classes sorted by label, for rows of counts.

    If `alpha` is 0, a query may have zero likelihood in every class. Its probabilities are then uniform.
    """
    rows = check_matrix(X)
    labels, codes = encode_labels(y, len(rows))
    query_rows = check_queries(queries, rows.shape[1])
    for name, counts in (("X", rows), ("queries", query_rows)):
        if (counts < 0).any():
            raise ValueError(f"{name}{np.argwhere(counts < 0)[0].tolist()} is negative, but must be a count")
    theta = estimate_feature_probabilities(rows, codes, len(labels), check_scalar(alpha, "alpha"))
    return softmax(_compute_multinomial_scores(theta, compute_log_priors(codes, len(labels)), query_rows))
