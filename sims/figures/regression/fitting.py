"""Fits a polynomial: the weights that minimise mean error + strength · penalty. The constant term has no penalty."""

from typing import Any, NamedTuple

import numpy as np

from sims.arrays import F64Matrix, F64Vector
from sims.learning.least_absolute_deviations import fit_least_absolute_deviations
from sims.learning.linalg import matmul, orthonormalise
from sims.learning.regularised_regression import LeastSquaresProblem

MAX_DEGREE = 15
#: The interior-point method never reaches a bound exactly, so the lasso's weights below this are set to 0.
ZERO_TOLERANCE = 1e-6
#: Errors are summed over this many points at a time, which bounds the memory for a large file.
BLOCK_SIZE = 1024


def build_polynomial_features(x: F64Vector, degree: int) -> F64Matrix:
    """Return the rows 1, x, x², and so on."""
    rows = np.ones((degree + 1, len(x)))
    for power in range(degree):
        np.multiply(rows[power], x, out=rows[power + 1])
    return rows


class Objective(NamedTuple):
    """`error` is "squared" or "absolute", and `penalty` is "none", "ridge" or "lasso"."""

    error: str
    penalty: str

    def compute_mean_error(self, residuals: Any) -> Any:
        return (residuals * residuals if self.error == "squared" else np.abs(residuals)).mean(axis=-1)

    def fit(self, features: F64Matrix, y: F64Vector, param_values: np.ndarray) -> F64Matrix:
        """Return a row of weights for each of `param_values`: strengths or, if there is no penalty, degrees."""
        if self.penalty == "none":
            return self._fit_unpenalised(features, y, param_values)
        if self.error == "absolute":
            return np.array([self._fit_penalised_absolute(features, y, len(y) * strength) for strength in param_values])
        squares = LeastSquaresProblem(features[1:], y)
        coef = squares.ridge(len(y) * param_values) if self.penalty == "ridge" else squares.lasso(param_values / 2)
        return np.column_stack([squares.get_intercept(coef), coef])

    def _fit_unpenalised(self, features: F64Matrix, y: F64Vector, degrees: np.ndarray) -> F64Matrix:
        """Powers of x are nearly collinear, so fit in a basis of polynomials that are orthonormal over the samples.

        If several polynomials interpolate the samples, this returns the one of lowest degree.
        """
        basis, basis_coefficients = orthonormalise(features[: degrees.max() + 1])
        weights = np.zeros((len(degrees), len(features)))
        if self.error == "squared":
            weights[:, : len(basis)] = np.cumsum((basis @ y)[:, None] * basis_coefficients, axis=0)[degrees]
        else:
            for row, size in zip(weights, degrees + 1, strict=True):
                row[: len(basis)] = fit_least_absolute_deviations(basis[:size], y) @ basis_coefficients[:size]
        return weights

    def _fit_penalised_absolute(self, features: F64Matrix, y: F64Vector, strength: float) -> F64Vector:
        penalties = np.full(len(features), float(strength))
        penalties[0] = 0
        if self.penalty == "ridge":
            return fit_least_absolute_deviations(features, y, 2 * penalties)
        # The L1 penalty is itself an absolute error: that of a pseudo-observation with target 0 for each weight.
        augmented = np.concatenate([features, np.diag(penalties)[:, 1:]], axis=1)
        weights = fit_least_absolute_deviations(augmented, np.concatenate([y, np.zeros(len(features) - 1)]))
        weights[1:][np.abs(weights[1:]) < ZERO_TOLERANCE] = 0
        return weights

    def compute_errors(self, weights: F64Matrix, features: F64Matrix, y: F64Vector) -> F64Vector:
        """Return the mean error of each row of weights on these points."""
        total = np.zeros(len(weights))
        for start in range(0, len(y), BLOCK_SIZE):
            residuals = matmul(weights, features[:, start : start + BLOCK_SIZE]) - y[start : start + BLOCK_SIZE]
            total += self.compute_mean_error(residuals) * residuals.shape[1]
        return total / len(y)
