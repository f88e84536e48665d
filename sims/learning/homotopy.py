"""The lasso, solved exactly by following its path (Osborne, Presnell and Turlach 2000; Efron and others 2004).

The coefficients are piecewise linear in the penalty. At a breakpoint a column enters the active set, because its
correlation with the residual has reached the penalty, or leaves it, because its coefficient has reached zero.
Coordinate descent converges slowly on columns as correlated as the powers of x; this takes a few steps per column.
"""

import math

import numpy as np

from sims.arrays import F64Matrix, F64Vector, I32Vector
from sims.kernels import inline, kernel

from .linalg import RANK_TOLERANCE, add_scaled, dot

#: In practice a path has one or two breakpoints for each column.
MAX_BREAKPOINTS_PER_COLUMN = 200


def compute_lasso_path(columns: F64Matrix, target: F64Vector, penalties: F64Vector) -> F64Matrix:
    """For each penalty, minimise ‖target − coef · columns‖² / 2 + penalty · Σ |coef|."""
    column_count, row_count = columns.shape
    order = np.argsort(-penalties)
    path, active = np.zeros((len(order), column_count)), np.zeros(column_count, np.int32)
    residuals, coordinates = np.vstack([columns, target]), np.zeros((column_count + 1, row_count))
    norms = np.sqrt((residuals * residuals).sum(axis=1))
    scratch = np.zeros((4, max(column_count, row_count)))
    basis = np.zeros((row_count, row_count))
    if not _trace_path(residuals, norms, penalties[order], active, coordinates, basis, scratch, path):
        raise ValueError("the lasso path did not terminate: the columns of X are nearly collinear")
    return path[np.argsort(order)]


@inline
def _extend_basis(column: int, position: int, residuals: F64Matrix, coordinates: F64Matrix, basis: F64Matrix) -> None:
    """Append the residual of `column` to `basis`, and project it out of every column (Gram–Schmidt)."""
    axis = basis[position]
    axis[:] = 0
    add_scaled(axis, 1 / math.sqrt(dot(residuals[column], residuals[column])), residuals[column])
    for j in range(len(residuals)):
        coordinates[j, position] = dot(axis, residuals[j])
        add_scaled(residuals[j], -coordinates[j, position], axis)


@kernel(boundscheck=False)
def _trace_path(
    residuals: F64Matrix,
    norms: F64Vector,
    penalties: F64Vector,
    active: I32Vector,
    coordinates: F64Matrix,
    basis: F64Matrix,
    scratch: F64Matrix,
    path: F64Matrix,
) -> bool:
    """Each column, and last the target, is coordinates · basis + residual. `basis` spans the active columns."""
    column_count = len(active)
    signs, equiangular, ols_coef, direction = scratch[0], scratch[1], scratch[2], scratch[3]
    active_count, solved_count, penalty, last_column, last_sign = 0, 0, math.inf, -1, 0.0
    for _ in range(MAX_BREAKPOINTS_PER_COLUMN * column_count + 1):
        # Until the next breakpoint, coef = ols_coef − penalty · direction.
        for i in range(active_count):
            row = coordinates[active[i]]
            equiangular[i] = (signs[active[i]] - dot(row[:i], equiangular[:i])) / row[i]
            ols_coef[i], direction[i] = coordinates[column_count, i], equiangular[i]
        for i in range(active_count - 1, -1, -1):
            row = coordinates[active[i]]
            ols_coef[i] /= row[i]
            direction[i] /= row[i]
            add_scaled(ols_coef[:i], -ols_coef[i], row[:i])
            add_scaled(direction[:i], -direction[i], row[:i])

        next_penalty, next_column, sign = 0.0, -1, 0.0
        for j in range(column_count):
            residual_norm = math.sqrt(dot(residuals[j], residuals[j]))
            if signs[j] == 0 and active_count < len(basis) and residual_norm > RANK_TOLERANCE * norms[j]:
                # Its correlation with the fit's residual is correlation + penalty · slope.
                correlation = dot(residuals[j], residuals[column_count])
                slope = dot(coordinates[j, :active_count], equiangular[:active_count])
                entry_sign = math.copysign(1.0, correlation)
                has_just_left = j == last_column and entry_sign == last_sign
                if abs(correlation) > 1e-14 * residual_norm * norms[column_count] and not has_just_left:
                    entry_penalty = abs(correlation) / (1 - entry_sign * slope) if entry_sign * slope < 1 else penalty
                    if entry_penalty > next_penalty:
                        next_penalty, next_column, sign = entry_penalty, j, entry_sign
        for i in range(active_count):
            j = active[i]
            if j != last_column and signs[j] * direction[i] < 0 and ols_coef[i] / direction[i] > next_penalty:
                next_penalty, next_column, sign = ols_coef[i] / direction[i], j, 0.0
        penalty = min(penalty, next_penalty)

        while solved_count < len(penalties) and penalties[solved_count] >= penalty:
            for i in range(active_count):
                coef = ols_coef[i] - penalties[solved_count] * direction[i]
                # At a breakpoint, rounding may give a coefficient the wrong sign.
                path[solved_count, active[i]] = coef if coef * signs[active[i]] > 0 else 0.0
            solved_count += 1
        if solved_count == len(penalties) or next_column < 0:
            return True

        last_column, last_sign, signs[next_column] = next_column, signs[next_column], sign
        if sign != 0:
            active[active_count] = next_column
            _extend_basis(next_column, active_count, residuals, coordinates, basis)
            active_count += 1
        else:
            position = 0
            while active[position] != next_column:
                position += 1
            for j in range(column_count + 1):
                for i in range(position, active_count):
                    add_scaled(residuals[j], coordinates[j, i], basis[i])
            active_count -= 1
            for i in range(position, active_count):
                active[i] = active[i + 1]
                _extend_basis(active[i], i, residuals, coordinates, basis)
    return False
