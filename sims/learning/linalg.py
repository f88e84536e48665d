"""Small dense linear algebra. `np.linalg` would add 0.3 MB to a figure, and the browser's NumPy has no fast product.

An argument named `columns` holds each column of a matrix as a row, so that the inner loops are contiguous.
"""

import math

import numpy as np

from sims.arrays import F64Matrix, F64Vector
from sims.kernels import inline, kernel

EPSILON = 2.0**-52
#: A column is linearly dependent on others if less than this fraction of its norm lies outside their span.
RANK_TOLERANCE = 1e-11
#: Jacobi's method converges quadratically, and seldom needs ten.
MAX_SWEEPS = 60


@inline(reorder=True)
def dot(left: F64Vector, right: F64Vector) -> float:
    total = 0.0
    for k in range(len(left)):
        total += left[k] * right[k]
    return total


@inline
def add_scaled(total: F64Vector, scale: float, values: F64Vector) -> None:
    for k in range(len(total)):
        total[k] += scale * values[k]


@inline
def subtract_combination(total: F64Vector, coefficients: F64Vector, rows: F64Matrix) -> None:
    """total -= coefficients · rows. Four rows in each pass save three quarters of the stores."""
    for first in range(0, len(rows) - 3, 4):
        p, q, r, s = rows[first], rows[first + 1], rows[first + 2], rows[first + 3]
        a, b, c, d = coefficients[first], coefficients[first + 1], coefficients[first + 2], coefficients[first + 3]
        for k in range(len(total)):
            total[k] -= (a * p[k] + b * q[k]) + (c * r[k] + d * s[k])
    for j in range(len(rows) & ~3, len(rows)):
        add_scaled(total, -coefficients[j], rows[j])


@kernel(boundscheck=False)
def _accumulate_product(coefficients: F64Matrix, rows: F64Matrix, out: F64Matrix) -> None:
    for i in range(len(coefficients)):
        for j in range(len(rows)):
            if coefficients[i, j] != 0:
                add_scaled(out[i], coefficients[i, j], rows[j])


def matmul(left: F64Matrix, right: F64Matrix) -> F64Matrix:
    """Return left · right. It is fastest when the rows of `right` are long."""
    if left.shape[1] != len(right):
        raise ValueError(f"cannot multiply shapes {left.shape} and {right.shape}")
    out = np.zeros((len(left), right.shape[1]))
    _accumulate_product(np.array(left, np.float64, order="C"), np.ascontiguousarray(right, np.float64), out)
    return out


@inline(reorder=True)
def _fill_four_dots(vector: F64Vector, columns: F64Matrix, first: int, out: F64Vector) -> None:
    """Four independent sums load `vector` once, and execute in parallel."""
    p, q, r, s = columns[first], columns[first + 1], columns[first + 2], columns[first + 3]
    a = b = c = d = 0.0
    for k in range(len(vector)):
        a += vector[k] * p[k]
        b += vector[k] * q[k]
        c += vector[k] * r[k]
        d += vector[k] * s[k]
    out[first], out[first + 1], out[first + 2], out[first + 3] = a, b, c, d


@inline
def fill_dots(vector: F64Vector, columns: F64Matrix, count: int, out: F64Vector) -> None:
    """Dot `vector` with each of the first `count` columns. Up to three more entries of `out` may be written."""
    if len(columns) < 4:
        for j in range(count):
            out[j] = dot(vector, columns[j])
    else:
        for first in range(0, count, 4):
            _fill_four_dots(vector, columns, min(first, len(columns) - 4), out)


@kernel(boundscheck=False)
def fill_gram(columns: F64Matrix, weights: F64Vector, weighted: F64Vector, out: F64Matrix) -> None:
    """out = Xᵀ diag(weights) X. `weighted` is scratch space for one column."""
    for i in range(len(columns)):
        column = columns[i]
        for k in range(len(weighted)):
            weighted[k] = weights[k] * column[k]
        fill_dots(weighted, columns, i + 1, out[i])
        for j in range(i):
            out[j, i] = out[i, j]


def gram_matrix(columns: F64Matrix, weights: F64Vector | None = None) -> F64Matrix:
    """Return Xᵀ diag(weights) X."""
    column_count, row_count = columns.shape
    out = np.empty((column_count, column_count))
    fill_gram(
        np.ascontiguousarray(columns),
        np.ones(row_count) * (1 if weights is None else weights),
        np.empty(row_count),
        out,
    )
    return out


@kernel(boundscheck=False)
def cholesky_factorise(matrix: F64Matrix) -> None:
    """Replace the lower triangle of `matrix` by its Cholesky factor. A pivot at rounding level becomes infinite."""
    for i in range(len(matrix)):
        row = matrix[i]
        for j in range(i):
            row[j] = (row[j] - dot(row[:j], matrix[j, :j])) / matrix[j, j]
        pivot = row[i] - dot(row[:i], row[:i])
        row[i] = math.sqrt(pivot) if pivot > len(matrix) * EPSILON * abs(row[i]) else math.inf


@kernel(boundscheck=False)
def cholesky_substitute(factor: F64Matrix, vector: F64Vector) -> None:
    """Replace `vector`, the right-hand side, by the solution, by forward and back substitution."""
    for i in range(len(vector)):
        vector[i] = (vector[i] - dot(factor[i, :i], vector[:i])) / factor[i, i]
    for i in range(len(vector) - 1, -1, -1):
        vector[i] /= factor[i, i]
        add_scaled(vector[:i], -vector[i], factor[i, :i])


def solve_semidefinite(matrix: F64Matrix, vector: F64Vector) -> F64Vector:
    """Solve a symmetric positive semidefinite system by Cholesky factorisation. Undetermined unknowns are 0."""
    if matrix.shape != (len(vector), len(vector)):
        raise ValueError(f"cannot solve a system of shape {matrix.shape} for {len(vector)} values")
    factor, solution = np.array(matrix, np.float64, order="C"), np.array(vector, np.float64)
    cholesky_factorise(factor)
    cholesky_substitute(factor, solution)
    return solution


@kernel(boundscheck=False)
def _householder_qr(columns: F64Matrix) -> None:
    for j in range(min(columns.shape[0], columns.shape[1])):
        normal = columns[j, j:]
        length = math.copysign(math.sqrt(dot(normal, normal)), normal[0])
        if length != 0:
            normal[0] += length
            for k in range(j + 1, len(columns)):
                column = columns[k, j:]
                add_scaled(column, -dot(normal, column) / (length * normal[0]), normal)
        normal[:] = 0
        normal[0] = -length


def compute_qr_triangle(columns: F64Matrix) -> F64Matrix:
    """Return the columns of R in X = QR, by Householder reflections.

    They have the same inner products as those of X, in no more dimensions than there are columns.
    """
    factor = np.array(columns, np.float64, order="C")
    _householder_qr(factor)
    return factor[:, : len(factor)].copy()


@kernel(boundscheck=False)
def _gram_schmidt(basis: F64Matrix, transform: F64Matrix) -> None:
    for i in range(len(basis)):
        initial_norm_sq = dot(basis[i], basis[i])
        # A second pass removes the rounding error of the first.
        for _ in range(2):
            for j in range(i):
                projection = dot(basis[i], basis[j])
                add_scaled(basis[i], -projection, basis[j])
                add_scaled(transform[i], -projection, transform[j])
        norm_sq = dot(basis[i], basis[i])
        scale = 1 / math.sqrt(norm_sq) if norm_sq > RANK_TOLERANCE**2 * initial_norm_sq else 0.0
        for row in (basis[i], transform[i]):
            for k in range(len(row)):
                row[k] *= scale


def orthonormalise(columns: F64Matrix) -> tuple[F64Matrix, F64Matrix]:
    """Return an orthonormal basis, and the `transform` for which basis = transform · columns.

    Vector i combines columns 0 to i, and is 0 if column i depends linearly on the earlier ones.
    """
    basis, transform = np.array(columns, np.float64, order="C"), np.eye(len(columns))
    _gram_schmidt(basis, transform)
    return basis, transform


@inline
def _rotate_rows(first: F64Vector, second: F64Vector, cosine: float, sine: float) -> None:
    for k in range(len(first)):
        first[k], second[k] = cosine * first[k] - sine * second[k], sine * first[k] + cosine * second[k]


@kernel(boundscheck=False)
def _orthogonalise_jacobi(rows: F64Matrix, rotations: F64Matrix) -> None:
    """Rotate pairs of `rows` until all are orthogonal (one-sided Jacobi), and apply the same to `rotations`."""
    for _ in range(MAX_SWEEPS):
        has_converged = True
        for i in range(len(rows)):
            for j in range(i):
                a, b, cross_term = dot(rows[i], rows[i]), dot(rows[j], rows[j]), dot(rows[i], rows[j])
                if abs(cross_term) > 4 * EPSILON * math.sqrt(a) * math.sqrt(b) > 0:
                    has_converged = False
                    ratio = (b - a) / (2 * cross_term)
                    tangent = math.copysign(1 / (abs(ratio) + math.sqrt(1 + ratio * ratio)), ratio)
                    cosine = 1 / math.sqrt(1 + tangent * tangent)
                    _rotate_rows(rows[i], rows[j], cosine, cosine * tangent)
                    _rotate_rows(rotations[i], rotations[j], cosine, cosine * tangent)
        if has_converged:
            return


def svd(matrix: F64Matrix) -> tuple[F64Matrix, F64Vector, F64Matrix]:
    """Return U, s and Vᵀ with matrix = U diag(s) Vᵀ, and s descending.

    Small values keep their accuracy beside columns on a far larger scale. Where s is 0, one of its vectors may be too.
    """
    if matrix.shape[0] < matrix.shape[1]:
        right, values, left = svd(matrix.T)
        return left.T, values, right.T
    columns, rotations = np.array(matrix.T, np.float64, order="C"), np.eye(matrix.shape[1])
    _orthogonalise_jacobi(columns, rotations)
    values = np.sqrt((columns * columns).sum(axis=1))
    order = np.argsort(-values, kind="stable")
    return (columns / np.where(values > 0, values, 1)[:, None])[order].T, values[order], rotations[order]


def center_columns(columns: F64Matrix) -> tuple[F64Matrix, F64Vector]:
    """Return the columns minus their means, and the means. A constant column becomes exactly 0."""
    offsets = np.subtract(columns, columns[:, :1], order="C")
    means = offsets.mean(axis=1)
    offsets -= means[:, None]
    return offsets, columns[:, 0] + means
