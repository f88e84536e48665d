"""Fits and cross-validates every strength of the penalty, or every degree. A costly sweep is computed in batches."""

import numpy as np

from sims.arrays import F64Matrix, F64Vector
from sims.learning.cross_validation import CrossValidationResult, cross_validate, deal

from .fitting import MAX_DEGREE, Objective, build_polynomial_features

MIN_STRENGTH, MAX_STRENGTH = 1e-6, 10.0
#: Twelve per decade, each rounded so that the setting can display it exactly.
STRENGTHS = [float(f"{strength:.3g}") for strength in np.geomspace(MIN_STRENGTH, MAX_STRENGTH, 85)]
#: The approximate number of multiplications allowed between two frames: normally, and during a drag.
STEP_BUDGET, DRAG_BUDGET = 3e7, 6e6
#: The fixed cost of one fit by absolute error, which dominates for few points.
ABSOLUTE_FIT_OVERHEAD = 1e5


class ParameterSweep:
    """The weights, training error and validation error for the first `completed_count` of `param_values`."""

    def __init__(
        self, points: F64Matrix, objective: Objective, degree: int, fold_count: int, seed: int, current_value: float
    ) -> None:
        (x, self.y), self.objective, is_squared = points, objective, objective.error == "squared"
        self.param_values: np.ndarray = np.array(sorted({*STRENGTHS[:: 1 if is_squared else 3], current_value}))
        if objective.penalty == "none":
            degree, self.param_values = MAX_DEGREE, np.arange(MAX_DEGREE + 1)
        self.features, self.fold_indices, self.completed_count = (
            build_polynomial_features(x, degree),
            deal(len(x), fold_count, seed),
            0,
        )
        self.fold_count = min(fold_count, len(x))
        self.weights = np.zeros((len(self.param_values), degree + 1))
        self.train_errors, self.validation_errors, self.standard_errors = np.zeros((3, len(self.param_values)))
        # With squared error one factorisation serves all values. With absolute error each value takes about 15.
        size = (len(x) + degree) * (degree + 6) ** 2
        self.cost_per_fit = (self.fold_count + 1) * (4 * size if is_squared else 10 * size + ABSOLUTE_FIT_OVERHEAD)
        self.total_cost = self.cost_per_fit * (1 if is_squared else len(self.param_values))
        self.can_advance_during_drag = self.cost_per_fit <= DRAG_BUDGET

    @property
    def is_finished(self) -> bool:
        return self.completed_count == len(self.param_values)

    @property
    def is_validated(self) -> bool:
        """Whether there are validation errors. A single point cannot be held out."""
        return self.completed_count > 0 and len(self.y) > 1

    @property
    def best_index(self) -> int:
        """The index of the lowest validation error. Ties go to the simplest model."""
        errors = self.validation_errors[: self.completed_count]
        tied_indices = np.flatnonzero(errors <= errors.min() * (1 + 1e-6) + 1e-12)
        return int(tied_indices[0 if self.objective.penalty == "none" else -1])

    def get_validation_error(self, param_value: float) -> tuple[float, bool] | None:
        """Return the error at `param_value` and whether it is exact. For very many points it is interpolated."""
        if len(self.y) < 2 or not (self.is_finished or self.can_advance_during_drag):
            return None
        if self.is_finished and (param_value in self.param_values or self.cost_per_fit > STEP_BUDGET):
            return float(
                np.interp(param_value, self.param_values, self.validation_errors)
            ), param_value in self.param_values
        return float(self._cross_validate(np.array([param_value])).mean[0]), True

    def advance(self, budget: float) -> None:
        """Evaluate as many more values as `budget` allows, and at least one."""
        count = (
            max(1, int(budget / self.cost_per_fit)) if self.objective.error == "absolute" else len(self.param_values)
        )
        batch = slice(self.completed_count, min(self.completed_count + count, len(self.param_values)))
        self.weights[batch] = self.objective.fit(self.features, self.y, self.param_values[batch])
        self.train_errors[batch] = self.objective.compute_errors(self.weights[batch], self.features, self.y)
        if len(self.y) > 1:
            self.validation_errors[batch], self.standard_errors[batch], _ = self._cross_validate(
                self.param_values[batch]
            )
        self.completed_count = batch.stop

    def get_path(self, powers: tuple[int, int]) -> np.ndarray:
        """Return the regularisation path of the weights of two `powers`, as x + iy."""
        return self.weights[: self.completed_count, powers] @ np.array([1, 1j])

    def fit_subset(self, indices: np.ndarray, param_values: np.ndarray) -> F64Matrix:
        """Return the weights fitted to the samples `indices`."""
        return self.objective.fit(self.features.take(indices, axis=1), self.y[indices], param_values)

    def _cross_validate(self, param_values: np.ndarray) -> CrossValidationResult:
        def compute_fold_errors(train: np.ndarray, test: np.ndarray) -> F64Vector:
            return self.objective.compute_errors(
                self.fit_subset(train, param_values), self.features.take(test, axis=1), self.y[test]
            )

        return cross_validate(self.fold_indices, compute_fold_errors)
