"""Least absolute deviations, by a primal-dual interior-point method with Mehrotra's predictor and corrector.

Each residual is split as u − v, both positive, and has a dual variable z between −1 and 1. At the minimum, z is the
sign of every nonzero residual. Newton's method approaches it from the interior, in about ten to twenty weighted
least-squares steps.
"""

import numpy as np

from sims.arrays import F64Matrix, F64Vector
from sims.kernels import inline, kernel
from sims.lanes import lanes, load

from .linalg import add_scaled, cholesky_factorise, cholesky_substitute, dot, fill_dots, fill_gram, subtract_combination

MAX_ITERATIONS = 80
#: The iteration stops when the duality gap is within this fraction of Σ |y|.
TOLERANCE = 1e-11
#: A step covers this fraction of the distance to the nearest bound.
STEP_FRACTION = 0.995


def fit_least_absolute_deviations(columns: F64Matrix, y: F64Vector, penalties: F64Vector | None = None) -> F64Vector:
    """Return the coef that minimises Σ |y − coef · columns| + Σ penalties · coef² / 2."""
    column_count, row_count = columns.shape
    coef, ridge_weights = np.zeros(column_count), np.zeros(column_count) if penalties is None else penalties
    state, workspace = np.empty((4, row_count)), np.empty((9, row_count))
    _solve_primal_dual(
        np.ascontiguousarray(columns),
        y,
        ridge_weights,
        state,
        workspace,
        np.empty((column_count, column_count)),
        np.empty(column_count),
        coef,
    )
    return coef


@kernel(boundscheck=False)
def _solve_primal_dual(
    columns: F64Matrix,
    y: F64Vector,
    penalties: F64Vector,
    state: F64Matrix,
    workspace: F64Matrix,
    system: F64Matrix,
    step: F64Vector,
    coef: F64Vector,
) -> None:
    """z is held as the slacks s = 1 − z and t = 1 + z, which must stay accurate as they approach 0."""
    u, v, s, t = state[0], state[1], state[2], state[3]
    weights, scratch, du, dv, dz = workspace[0], workspace[1], workspace[2], workspace[3], workspace[4]
    inv_s, inv_t, target_u, target_v = workspace[5], workspace[6], workspace[7], workspace[8]
    row_count, y_norm = len(y), 0.0
    for k in range(row_count):
        y_norm += abs(y[k])
    for k in range(row_count):
        u[k], v[k] = max(y[k], 0.0) + y_norm / row_count, max(-y[k], 0.0) + y_norm / row_count
        s[k] = t[k] = 1.0

    for _ in range(MAX_ITERATIONS):
        gap = dot(u, s) + dot(v, t)
        if not gap > TOLERANCE * y_norm:
            return
        for k in range(row_count):
            inv_s[k], inv_t[k] = 1 / s[k], 1 / t[k]
        for k in range(row_count):
            weights[k] = 1 / (u[k] * inv_s[k] + v[k] * inv_t[k])
        fill_gram(columns, weights, scratch, system)
        for j in range(len(coef)):
            system[j, j] += penalties[j]
        cholesky_factorise(system)

        target_u[:] = 0
        target_v[:] = 0
        step_size = 0.0
        for is_corrector in range(2):
            if is_corrector:
                # The longer the predictor's step, the smaller the corrector's barrier parameter.
                mu = (1 - step_size) ** 3 * gap / (2 * row_count)
                for k in range(row_count):
                    target_u[k] = (mu + du[k] * dz[k]) * inv_s[k]
                for k in range(row_count):
                    target_v[k] = (mu - dv[k] * dz[k]) * inv_t[k]
            for k in range(row_count):
                dz[k] = u[k] - v[k] - target_u[k] + target_v[k]
            for k in range(row_count):
                scratch[k] = (t[k] - s[k]) / 2 + weights[k] * dz[k]
            fill_dots(scratch, columns, len(coef), step)
            for j in range(len(coef)):
                step[j] -= penalties[j] * coef[j]
            cholesky_substitute(system, step)
            subtract_combination(dz, step, columns)
            for k in range(row_count):
                dz[k] *= weights[k]
            for k in range(row_count):
                du[k] = target_u[k] + u[k] * (dz[k] * inv_s[k] - 1)
            for k in range(row_count):
                dv[k] = target_v[k] - v[k] * (dz[k] * inv_t[k] + 1)
            # The largest fraction of the distance to one of a sample's four bounds that a full step covers.
            for k in range(row_count):
                dual_rate = max(dz[k] * inv_s[k], -dz[k] * inv_t[k])
                scratch[k] = max(dual_rate, -min(du[k] / u[k], dv[k] / v[k]))
            step_size = STEP_FRACTION / _find_maximum(scratch, STEP_FRACTION)

        add_scaled(coef, step_size, step)
        add_scaled(u, step_size, du)
        add_scaled(v, step_size, dv)
        add_scaled(s, -step_size, dz)
        add_scaled(t, step_size, dz)


@inline
def _find_maximum(values: F64Vector, lower_bound: float) -> float:
    """Return the maximum of `values` and `lower_bound`. The compiler does not vectorise a maximum."""
    even = odd = lanes(lower_bound, lower_bound)
    for k in range(0, len(values) - 3, 4):
        even, odd = max(even, load(values, k)), max(odd, load(values, k + 2))
    for k in range(len(values) & ~3, len(values)):
        even = max(even, values[k])
    combined = max(even, odd)
    return max(combined[0], combined[1])
