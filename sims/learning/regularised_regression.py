"""Least squares with a penalty on the coefficients: ridge regression and the lasso.

Both begin with a QR factorisation, after which their cost no longer depends on the number of points.
"""

from typing import Any

import numpy as np

from sims.arrays import F64Matrix, F64Vector

from .homotopy import compute_lasso_path
from .linalg import EPSILON, center_columns, compute_qr_triangle, matmul, svd
from .validation import check_matrix, check_problem_size, check_scalar, check_targets

#: The limit on rows × columns × min(rows, columns), which is proportional to the cost of the factorisation.
MAX_PROBLEM_SIZE = 40_000_000_000
#: Jacobi's SVD is the more accurate on badly scaled columns, but above this rank LAPACK's is many times faster.
MAX_JACOBI_RANK = 500


class LeastSquaresProblem:
    """The sum of squared errors as a function of the coefficients: ‖target − coef · columns‖², plus a constant."""

    def __init__(self, columns: F64Matrix, y: F64Vector) -> None:
        offsets, means = center_columns(np.vstack([columns, y]))
        reduced = compute_qr_triangle(offsets)
        self.columns, self.target = reduced[:-1], reduced[-1]
        self.means, self.mean_y, self.row_count = means[:-1], means[-1], len(y)

    def get_intercept(self, coef: Any) -> Any:
        """Return the intercept for `coef`. It has no penalty, so the fit passes through the mean of the samples."""
        return self.mean_y - coef @ self.means

    def ridge(self, alphas: F64Vector) -> F64Matrix:
        """Return a row of coefficients for each alpha. For each singular value s, s / (s² + alpha) replaces 1 / s."""
        is_large = min(self.columns.shape) > MAX_JACOBI_RANK
        left_vectors, values, right_vectors = (
            np.linalg.svd(self.columns, full_matrices=False) if is_large else svd(self.columns)
        )
        # A singular value within the rounding error of its columns belongs to the null space.
        norms = np.sqrt((self.columns**2).sum(axis=1))
        is_significant = values > 16 * EPSILON * np.sqrt(max(self.row_count, len(norms))) * (
            norms @ np.abs(left_vectors)
        )
        if is_large:
            # LAPACK's rounding is relative to the largest value.
            is_significant &= values > EPSILON * max(self.columns.shape) * values[0]
        values = values[is_significant]
        filter_factors = values / (values**2 + alphas[:, None])
        return matmul(filter_factors * (right_vectors[is_significant] @ self.target), left_vectors.T[is_significant])

    def lasso(self, alphas: F64Vector) -> F64Matrix:
        """Return a row of coefficients for each alpha."""
        return compute_lasso_path(self.columns, self.target, self.row_count * alphas)


def ridge(X: Any, y: Any, alpha: float = 1.0) -> tuple[F64Vector, float]:
    """Return the (coef, intercept) that minimise Σ error² + alpha · Σ coef². A tie goes to the minimum norm."""
    problem, alphas = _prepare_problem(X, y, alpha)
    coef = problem.ridge(alphas)[0]
    return coef, float(problem.get_intercept(coef))


def lasso(X: Any, y: Any, alpha: float = 1.0) -> tuple[F64Vector, float]:
    """Return the (coef, intercept) that minimise Σ error² / 2n + alpha · Σ |coef|."""
    problem, alphas = _prepare_problem(X, y, alpha)
    coef = problem.lasso(alphas)[0]
    return coef, float(problem.get_intercept(coef))


def _prepare_problem(X: Any, y: Any, alpha: float) -> tuple[LeastSquaresProblem, F64Vector]:
    rows, alphas = check_matrix(X), np.array([check_scalar(alpha, "alpha")])
    check_problem_size("rows × columns × min(rows, columns)", rows.size * min(rows.shape), MAX_PROBLEM_SIZE)
    return LeastSquaresProblem(rows.T, check_targets(y, len(rows))), alphas
