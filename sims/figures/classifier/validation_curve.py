"""Computes the training and cross-validated error at each complexity of a model, incrementally."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from sims.arrays import F64Matrix, I32Vector
from sims.chance import sample_indices
from sims.learning.cross_validation import CrossValidationResult, cross_validate, deal

from .decision_rule import DecisionRule
from .estimators import Hyperparameters
from .knn_grid import MAX_CLASSES

#: A larger dataset is scored on a subsample of this size.
MAX_SCORED_SAMPLES = 2000
#: Time by which a fit exceeds its step's budget is deducted from the next steps', up to this much.
MAX_OVERRUN_MS = 12


@dataclass(frozen=True, eq=False)
class Dataset:
    """Labelled samples, split into stratified folds."""

    samples: F64Matrix
    labels: I32Vector
    fold_count: int
    seed: int

    @cached_property
    def fold_indices(self) -> I32Vector:
        return deal(len(self.labels), self.fold_count, self.seed, self.labels)

    @property
    def scored_indices(self) -> np.ndarray:
        """The indices of the samples on which errors are counted."""
        return sample_indices(1, len(self.labels), MAX_SCORED_SAMPLES)


@dataclass(eq=False)
class CVResult:
    """The probabilities at the scored samples: from a fit to all samples, and from the fits that held them out."""

    dataset: Dataset
    train_probabilities: F64Matrix
    cv_probabilities: F64Matrix
    _errors: dict[DecisionRule, tuple[float, CrossValidationResult]] = field(default_factory=dict)

    def get_errors(self, rule: DecisionRule) -> tuple[float, CrossValidationResult]:
        """Return the training error, and the cross-validated one."""
        if rule not in self._errors:
            indices = self.dataset.scored_indices
            is_train_error, is_cv_error = (
                rule.predict(probabilities) != self.dataset.labels[indices]
                for probabilities in (self.train_probabilities, self.cv_probabilities)
            )
            validated = cross_validate(self.dataset.fold_indices[indices], lambda _, test: is_cv_error[test].mean())
            self._errors = {rule: (float(is_train_error.mean()), validated)}
        return self._errors[rule]


class ValidationCurve:
    """Cross-validates a grid of hyperparameters. A stale result stays until replaced, so the curves follow a drag."""

    def __init__(self) -> None:
        #: The least recently finished comes first.
        self.results: dict[Hyperparameters, CVResult] = {}
        self.job: Iterator[float] = iter(())
        self.overrun_ms = 0.0

    def advance(self, dataset: Dataset, param_grid: list[Hyperparameters], budget_ms: float) -> bool:
        """Compute for about `budget_ms`, with priority for `param_grid[0]`. Return whether any result is still stale.

        Time is estimated, not measured, so a run is the same on every machine.
        """
        self.overrun_ms = min(self.overrun_ms, MAX_OVERRUN_MS) - budget_ms
        while self.overrun_ms < 0:
            cost_ms = next(self.job, None)
            if cost_ms is not None:
                self.overrun_ms += cost_ms
                continue
            self.results = {params: result for params, result in self.results.items() if params in param_grid}
            order = [*(params for params in param_grid if params not in self.results), *self.results]
            stale = [key for key in order if key not in self.results or self.results[key].dataset is not dataset]
            if not stale:
                self.overrun_ms = 0
                return False
            is_first_next = param_grid[0] in stale and param_grid[0] != order[-1]
            self.job = self._cross_validate(param_grid[0] if is_first_next else stale[0], dataset)
        return True

    def _cross_validate(self, params: Hyperparameters, dataset: Dataset) -> Iterator[float]:
        samples, labels = dataset.samples, dataset.labels
        indices, fold_indices = dataset.scored_indices, dataset.fold_indices
        cv_probabilities = np.zeros((MAX_CLASSES, len(indices)))
        for fold in range(fold_indices.max() + 1):
            train, test = fold_indices != fold, fold_indices[indices] == fold
            cv_probabilities[:, test] = yield from _fit_predict(
                params, samples[train], labels[train], samples[indices[test]]
            )
        train_probabilities = yield from _fit_predict(params, samples, labels, samples[indices])
        self.results.pop(params, None)
        self.results[params] = CVResult(dataset, train_probabilities, cv_probabilities)


def _fit_predict(
    params: Hyperparameters, samples: F64Matrix, labels: I32Vector, queries: F64Matrix
) -> Generator[float, None, F64Matrix]:
    """Fit a new estimator that has never seen `queries`, and yield the estimated time of each part of the work."""
    estimator = params.create_estimator()
    estimator.fit(samples, labels)
    yield estimator.cost_ms * max(1, len(estimator.samples) / 500)
    while estimator.is_training:
        estimator.partial_fit()
        yield estimator.cost_ms
    return estimator.predict_proba(queries)
