"""Logistic regression for thousands of messages, whose sparse matrix of counts is held as (row, column) pairs."""

import numpy as np

from sims.arrays import F64Vector, I32Vector
from sims.kernels import kernel
from sims.learning.linalg import add_scaled, dot

MAX_NEWTON_ITERATIONS, MAX_CG_ITERATIONS = 100, 500
#: The fit ends once no component of the gradient is larger than this.
GRADIENT_TOLERANCE = 1e-9


@kernel(boundscheck=False)
def _multiply_sparse(vector: F64Vector, columns: I32Vector, rows: I32Vector, out: F64Vector) -> None:
    """Multiply `vector` by the matrix that has a 1 at each (row, column)."""
    out[:] = 0
    for k in range(len(columns)):
        out[rows[k]] += vector[columns[k]]


@kernel(boundscheck=False)
def _solve_newton_step(
    rows: I32Vector,
    columns: I32Vector,
    hessian_weights: F64Vector,
    penalties: F64Vector,
    preconditioner: F64Vector,
    residual: F64Vector,
    scores: F64Vector,
    direction: F64Vector,
    product: F64Vector,
    step: F64Vector,
) -> None:
    """Solve Hessian · step = residual approximately, by diagonally preconditioned conjugate gradients."""
    initial_norm = previous_norm = 0.0
    for iteration in range(MAX_CG_ITERATIONS):
        for j in range(len(step)):
            product[j] = preconditioner[j] * residual[j]
        norm = dot(residual, product)
        if iteration == 0:
            initial_norm = previous_norm = norm
        if norm <= 0.01 * initial_norm:
            return
        for j in range(len(step)):
            direction[j] = product[j] + norm / previous_norm * direction[j]
        _multiply_sparse(direction, columns, rows, scores)
        for i in range(len(scores)):
            scores[i] *= hessian_weights[i]
        _multiply_sparse(scores, rows, columns, product)
        for j in range(len(step)):
            product[j] += penalties[j] * direction[j]
        step_size, previous_norm = norm / dot(direction, product), norm
        add_scaled(step, step_size, direction)
        add_scaled(residual, -step_size, product)


def fit_sparse_logistic(rows: I32Vector, columns: I32Vector, labels: I32Vector, C: float) -> tuple[F64Vector, float]:
    """As `logistic`, by truncated Newton, for `labels` of 0 and 1 and an X to which each (row, column) adds 1."""
    row_count, weight_count = len(labels), int(columns.max()) + 2
    # The intercept is one more column, of ones, with no penalty.
    rows = np.concatenate([rows, np.arange(row_count)]).astype(np.int32)
    columns = np.concatenate([columns, np.full(row_count, weight_count - 1)]).astype(np.int32)
    penalties, signs = np.append(np.full(weight_count - 1, 1 / C), 0.0), 2.0 * labels - 1

    def sum_by_column(values: F64Vector) -> F64Vector:
        _multiply_sparse(values, rows, columns, totals := np.empty(weight_count))
        return totals

    def compute_loss(weights: F64Vector) -> tuple[float, F64Vector]:
        _multiply_sparse(weights, columns, rows, scores := np.empty(row_count))
        losses = np.logaddexp(0, -signs * scores)
        return losses.sum() + (penalties * weights**2).sum() / 2, -np.expm1(-losses)

    weights = np.zeros(weight_count)
    loss, error_probabilities = compute_loss(weights)
    for _ in range(MAX_NEWTON_ITERATIONS):
        residual = sum_by_column(signs * error_probabilities) - penalties * weights
        hessian_weights = error_probabilities * (1 - error_probabilities)
        if np.abs(residual).max() < GRADIENT_TOLERANCE:
            break
        preconditioner = 1 / (sum_by_column(hessian_weights) + 1 / C)
        direction, product, step = np.zeros((3, weight_count))
        scores = np.empty(row_count)
        _solve_newton_step(
            rows, columns, hessian_weights, penalties, preconditioner, residual, scores, direction, product, step
        )
        # Near the minimum, the change in the loss is below its rounding error.
        while (trial := compute_loss(weights + step))[0] > loss * (1 + 1e-12):
            step /= 2
        weights, (loss, error_probabilities) = weights + step, trial
    return weights[:-1], float(weights[-1])
