"""Logistic and softmax regression, by Newton's method."""

import math
from typing import Any

import numpy as np

from sims.arrays import F64Matrix, F64Vector, I32Vector
from sims.kernels import kernel

from .linalg import EPSILON, center_columns, dot, matmul, orthonormalise, solve_semidefinite
from .newton_cg import StepSolver
from .validation import check_matrix, check_problem_size, check_scalar, encode_labels

#: The intercept of a class with no points. It is finite, even as a float32, so that differences are too.
ABSENT_INTERCEPT = -1e30
#: On separable data each step adds about 1 to the margin, and the best margin is about log(C · scale²).
MAX_ITERATIONS = 1000
#: The Hessian is formed and factorised for up to this many weights. Larger problems use conjugate gradients.
MAX_DENSE_WEIGHTS = 600
#: The limit on rows × max(columns, MIN_COSTED_COLUMNS) × classes, which is proportional to the cost of an iteration.
MAX_PROBLEM_SIZE, MIN_COSTED_COLUMNS = 100_000_000, 10


def logistic(X: Any, y: Any, C: float = 1.0) -> tuple[Any, Any]:
    """Return the (coef, intercept) that minimise C · Σ log loss + ‖coef‖² / 2.

    With two classes they give the log odds of the later label. With more this is softmax regression, and they have a
    row and a number for each class, in order of label.
    """
    rows = check_matrix(X)
    labels, codes = encode_labels(y, len(rows))
    if len(labels) < 2:
        raise ValueError(f"logistic regression needs at least two classes; every y is {labels[0]}")
    size = len(rows) * max(rows.shape[1], MIN_COSTED_COLUMNS) * len(labels)
    check_problem_size(f"rows × max(columns, {MIN_COSTED_COLUMNS}) × classes", size, MAX_PROBLEM_SIZE)
    weights = fit_softmax(rows, codes, len(labels), check_scalar(C, "C", allow_zero=False))
    return (weights[1, :-1], float(weights[1, -1])) if len(labels) == 2 else (weights[:, :-1], weights[:, -1])


def fit_softmax(
    X: F64Matrix, codes: I32Vector, class_count: int, C: float, start: F64Matrix | None = None
) -> F64Matrix:
    """Return a row of weights for each class, its intercept last. With two classes, the first row is zero.

    `start` is an earlier result to warm-start from.
    """
    is_present = np.bincount(codes, minlength=class_count) > 0
    weights = np.zeros((class_count, X.shape[1] + 1))
    weights[~is_present, -1] = ABSENT_INTERCEPT
    if is_present.sum() < 2:
        return weights
    # The intercept has no penalty, so centring changes nothing but the rounding.
    columns, means = center_columns(np.asarray(X.T, np.float64))
    codes = (np.cumsum(is_present) - 1)[codes].astype(np.int32)
    initial_weights = weights[is_present]
    if len(columns) > len(codes) and _is_dense(len(initial_weights), len(codes) + 1):
        # The optimal weights lie in the span of the samples, so the problem is solved in that subspace.
        basis, _ = orthonormalise(columns.T)
        reduced = _minimise_newton(matmul(basis, columns), codes, C, np.zeros((len(initial_weights), len(codes) + 1)))
        fitted = np.column_stack([matmul(reduced[:, :-1], basis), reduced[:, -1]])
    else:
        if (
            start is not None
            and start.shape == weights.shape
            and np.array_equal(start[:, -1] != ABSENT_INTERCEPT, is_present)
        ):
            initial_weights = start[is_present]
            initial_weights[:, -1] += initial_weights[:, :-1] @ means
        fitted = _minimise_newton(columns, codes, C, initial_weights)
    fitted[:, -1] -= fitted[:, :-1] @ means
    if len(fitted) > 2:
        fitted[:, -1] -= fitted[:, -1].mean()
    weights[is_present] = fitted
    return weights


def _is_dense(class_count: int, weights_per_class: int) -> bool:
    return (class_count - 1) * weights_per_class <= MAX_DENSE_WEIGHTS


@kernel(boundscheck=False)
def _compute_log_loss(scores: F64Matrix, codes: I32Vector, residuals: F64Matrix) -> float:
    """Return the log loss. `scores` become probabilities, and `residuals` those minus the one-hot labels.

    The most probable class is summed separately, so that a loss far below machine epsilon is still accurate.
    """
    loss = 0.0
    for sample in range(len(codes)):
        best = 0
        for code in range(1, len(scores)):
            if scores[code, sample] > scores[best, sample]:
                best = code
        max_score, other_sum, true_code = scores[best, sample], 0.0, codes[sample]
        loss += max_score - scores[true_code, sample]
        for code in range(len(scores)):
            if code != best:
                scores[code, sample] = math.exp(scores[code, sample] - max_score)
                other_sum += scores[code, sample]
        scores[best, sample] = 1.0
        loss += math.log1p(other_sum)
        normaliser = 1 / (1 + other_sum)
        for code in range(len(scores)):
            scores[code, sample] *= normaliser
            residuals[code, sample] = scores[code, sample]
        residuals[true_code, sample] = -other_sum * normaliser if true_code == best else scores[true_code, sample] - 1
    return loss


@kernel(boundscheck=False)
def _compute_derivatives(
    design: F64Matrix,
    probabilities: F64Matrix,
    residuals: F64Matrix,
    scratch: F64Matrix,
    gradient: F64Matrix,
    hessian: F64Matrix,
) -> None:
    """The gradient and the lower half of the Hessian of the log loss, for each class but the first."""
    size, row_count = design.shape
    sample_weights, weighted = scratch[0], scratch[1]
    for a in range(len(gradient)):
        for i in range(size):
            gradient[a, i] = dot(residuals[a + 1], design[i])
        for b in range(a + 1):
            # Where a = b this is p(1 - p), with 1 - p summed from the other classes so that nothing cancels.
            sample_weights[:] = 0
            for code in range(len(probabilities)):
                if (code != a + 1) if a == b else (code == b + 1):
                    p, q, sign = probabilities[a + 1], probabilities[code], 1.0 if a == b else -1.0
                    for k in range(row_count):
                        sample_weights[k] += sign * p[k] * q[k]
            for i in range(size):
                column = design[i]
                for k in range(row_count):
                    weighted[k] = sample_weights[k] * column[k]
                for j in range(i + 1):
                    total = dot(weighted, design[j])
                    hessian[a * size + i, b * size + j] = hessian[a * size + j, b * size + i] = total


def _minimise_newton(columns: F64Matrix, codes: I32Vector, C: float, initial_weights: F64Matrix) -> F64Matrix:
    """Minimise log loss + penalty / C. Only differences between classes matter, so the first has zero weights."""
    class_count, size = initial_weights.shape
    design = np.ascontiguousarray(np.vstack([columns, np.ones(len(codes))]))
    penalties = np.append(np.full(size - 1, 1 / C), 0.0)
    residuals, scratch = np.empty((class_count, len(codes))), np.empty((2, len(codes)))
    # Softmax penalises each class's distance from the mean of the classes.
    mean_weight = 1 / class_count if class_count > 2 else 0
    solver = None if _is_dense(class_count, size) else StepSolver(design, penalties)
    if not solver:
        penalty_hessian = np.kron(np.eye(class_count - 1) - mean_weight, np.diag(penalties))
        gradient, hessian = np.empty((class_count - 1, size)), np.zeros_like(penalty_hessian)

    def evaluate_objective(weights: F64Matrix) -> tuple[float, F64Matrix, F64Vector]:
        probabilities = matmul(weights, design)
        penalty_gradient = (weights[1:] - mean_weight * weights[1:].sum(axis=0)) * penalties
        loss = _compute_log_loss(probabilities, codes, residuals) + np.vdot(penalty_gradient, weights[1:]) / 2
        return loss, probabilities, penalty_gradient

    weights = initial_weights - initial_weights[0]
    loss, probabilities, penalty_gradient = evaluate_objective(weights)
    if not loss < len(codes) * math.log(class_count):
        weights = np.zeros_like(initial_weights)
        loss, probabilities, penalty_gradient = evaluate_objective(weights)
    step = np.zeros_like(weights)
    for _ in range(MAX_ITERATIONS):
        if solver:
            gradient = residuals[1:] @ design.T + penalty_gradient
            step[1:] = solver.solve(probabilities, gradient)
        else:
            _compute_derivatives(design, probabilities, residuals, scratch, gradient, hessian)
            gradient += penalty_gradient
            step[1:] = solve_semidefinite(hessian + penalty_hessian, gradient.ravel()).reshape(gradient.shape)
        decrement = np.vdot(gradient, step[1:])
        if decrement <= 1e4 * EPSILON * loss:
            weights -= step
            break
        previous_loss, step_size = loss, 1.0
        # Backtracking line search, with the Armijo condition.
        while True:
            trial = evaluate_objective(weights - step_size * step)
            if not (trial[0] > previous_loss - 1e-4 * step_size * decrement and step_size > EPSILON):
                break
            step_size /= 2
        if not trial[0] < previous_loss:
            break
        weights, (loss, probabilities, penalty_gradient) = weights - step_size * step, trial
    return weights - weights.mean(axis=0) if class_count > 2 else weights
