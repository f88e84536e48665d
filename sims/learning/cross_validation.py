"""k-fold cross-validation: each sample is predicted once, by a model that was not trained on it."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from sims import chance
from sims.arrays import I32Vector


class CrossValidationResult(NamedTuple):
    """Validation errors. Each is a number, or a vector if several models were evaluated at once."""

    #: Over all samples.
    mean: Any
    #: The standard error of that mean, estimated from the variation between folds.
    spread: Any
    by_fold: np.ndarray


def deal(count: int, folds: int, seed: int = 0, codes: I32Vector | None = None) -> I32Vector:
    """Shuffle `count` samples, assign folds round-robin, and return each one's fold. `codes` stratifies by class."""
    if folds < 2:
        raise ValueError(f"cross-validation needs at least 2 folds; got {folds}")
    order = np.argsort(chance.uniform(seed, count, 1)[:, 0], kind="stable")
    if codes is not None:
        order = order[np.argsort(np.asarray(codes)[order], kind="stable")]
    fold_of = np.empty(count, np.int32)
    fold_of[order] = np.arange(count) % folds
    return fold_of


def cross_validate(fold_of: I32Vector, errors: Callable[[Any, Any], Any]) -> CrossValidationResult:
    """Hold out each fold in turn. `errors(train, test)` fits the rows `train` and returns the mean error on `test`."""
    sizes = np.bincount(fold_of)
    folds = np.flatnonzero(sizes)
    if len(folds) < 2:
        raise ValueError("cross-validation needs at least 2 points, in different folds")
    splits = ((np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)) for fold in folds)
    fold_errors = np.array([errors(train, test) for train, test in splits], np.float64)
    mean = np.average(fold_errors, axis=0, weights=sizes[folds])
    return CrossValidationResult(mean, fold_errors.std(axis=0, ddof=1) / np.sqrt(len(folds)), fold_errors)
