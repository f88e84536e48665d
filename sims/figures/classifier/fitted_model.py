"""One of the displayed models: its estimator, its predictions and its validation curve."""

from functools import cached_property
from typing import Any

import numpy as np

from sims.arrays import F32Cube
from sims.chance import sample_indices
from sims.learning import metrics
from sims.pointer import View
from sims.toolkit.memo import LastValueCache

from .decision_maps import get_grid_axes
from .decision_rule import DecisionRule
from .estimators import Estimator, Hyperparameters
from .knn_grid import MAX_CLASSES
from .validation_curve import MAX_SCORED_SAMPLES, CVResult, Dataset, ValidationCurve


class Predictions:
    """The predictions and metrics of `estimator` in its current state. Each is computed on first use."""

    def __init__(self, estimator: Estimator, dataset: Dataset, test_indices: np.ndarray) -> None:
        self.estimator = estimator
        self.samples, self.labels = dataset.samples[test_indices], dataset.labels[test_indices]
        self._grid_cache: LastValueCache[F32Cube] = LastValueCache()
        self._confusion_cache: LastValueCache[np.ndarray] = LastValueCache()

    @cached_property
    def probabilities(self) -> np.ndarray:
        return self.estimator.predict_proba(self.samples)

    def get_proba_grid(self, region: View) -> F32Cube:
        return self._grid_cache.get(region, lambda: self.estimator.predict_proba_grid(*get_grid_axes(region)))

    def get_confusion_matrix(self, rule: DecisionRule) -> np.ndarray:
        return self._confusion_cache.get(
            rule, lambda: metrics.confusion_matrix(self.labels, rule.predict(self.probabilities), MAX_CLASSES)
        )

    def compute_roc_curve(self, rule: DecisionRule) -> tuple[np.ndarray, np.ndarray]:
        return metrics.roc_curve(self.labels == rule.positive_label, rule.log_odds(self.probabilities))


class FittedModel:
    """The estimator for `params`, fitted to the latest dataset."""

    predictions: Predictions

    def __init__(self, params: Hyperparameters, validation_curve: ValidationCurve) -> None:
        self.params, self.estimator, self.validation_curve = params, params.create_estimator(), validation_curve
        #: The arguments of the latest `fit`.
        self.fit_key: tuple[Dataset, int] | None = None
        name, _, values = self.estimator.param_range
        #: `params` with each value of the complexity parameter.
        self.param_grid = [params._replace(**{name: value}) for value in values]  # type: ignore[arg-type]

    def fit(self, dataset: Dataset, fold: int) -> None:
        """Fit to all folds but `fold`, which counts from 1, and score on that one. With 0, use all samples for both."""
        if self.fit_key == (dataset, fold):
            return
        self.fit_key, self.dataset, self.test_indices = (dataset, fold), dataset, dataset.scored_indices
        train: Any = slice(None)
        if fold:
            train = dataset.fold_indices != fold - 1
            self.test_indices = np.flatnonzero(~train)[sample_indices(1, int((~train).sum()), MAX_SCORED_SAMPLES)]
        self.estimator.fit(dataset.samples[train], dataset.labels[train])
        self.predictions = Predictions(self.estimator, dataset, self.test_indices)

    def advance(self, budget_ms: float) -> bool:
        """Continue training and cross-validation, and return whether either is unfinished."""
        if self.estimator.is_training:
            self.estimator.partial_fit()
            self.predictions = Predictions(self.estimator, self.dataset, self.test_indices)
        if len(self.dataset.labels) < 2:
            return False
        is_validating = self.validation_curve.advance(self.dataset, [self.params, *self.param_grid], budget_ms)
        return is_validating or self.estimator.is_training

    @property
    def cv_result(self) -> CVResult | None:
        """The latest cross-validation of `params`."""
        return self.validation_curve.results.get(self.params)
