"""Converts scores to probabilities."""

import numpy as np

from sims.arrays import F64Matrix


def softmax(scores: F64Matrix, axis: int = -1) -> F64Matrix:
    """Return probabilities proportional to exp(score). They are uniform if every score is -inf."""
    scores = np.maximum(scores, -1e300)
    weights = np.exp(scores - scores.max(axis=axis, keepdims=True))
    return weights / weights.sum(axis=axis, keepdims=True)
