"""Small dense matrices, for kernels. In the browser Numba has no `np.linalg.eigh` or `np.linalg.svd`."""

import math

import numpy as np
from numba import njit

from ..arrays import F64Matrix, F64Vector

#: Jacobi's method converges quadratically, typically in under 10 sweeps. This bounds it for non-finite input.
MAX_SWEEPS = 40


@njit(error_model="numpy")
def multiply_matrices(left: F64Matrix, right: F64Matrix) -> F64Matrix:
    """Return `left @ right`. On the host, Numba's own product requires SciPy."""
    product = np.zeros((left.shape[0], right.shape[1]))
    for i in range(left.shape[0]):
        for k in range(left.shape[1]):
            for j in range(right.shape[1]):
                product[i, j] += left[i, k] * right[k, j]
    return product


@njit(error_model="numpy")
def invert_matrix(matrix: F64Matrix) -> F64Matrix:
    """Return the inverse of a 3 x 3 `matrix` from its adjugate, or zeros if its determinant is 0."""
    inverse = np.zeros((3, 3))
    for i in range(3):
        for j in range(3):
            i1, i2, j1, j2 = (i + 1) % 3, (i + 2) % 3, (j + 1) % 3, (j + 2) % 3
            inverse[j, i] = matrix[i1, j1] * matrix[i2, j2] - matrix[i1, j2] * matrix[i2, j1]
    determinant = matrix[0, 0] * inverse[0, 0] + matrix[0, 1] * inverse[1, 0] + matrix[0, 2] * inverse[2, 0]
    for i in range(3):
        for j in range(3):
            inverse[i, j] = inverse[i, j] / determinant if determinant != 0 else 0.0
    return inverse


@njit(boundscheck=False, error_model="numpy")
def decompose_symmetric(matrix: F64Matrix) -> tuple[F64Vector, F64Matrix]:
    """Return the eigenvalues of a symmetric `matrix` in ascending order, and its unit eigenvectors as rows.

    This is the cyclic Jacobi method (Golub and Van Loan, Matrix Computations, 8.5). It reads the upper triangle.
    """
    size = min(matrix.shape[0], matrix.shape[1])
    a, vectors, values = np.zeros((size, size)), np.zeros((size, size)), np.empty(size)
    for p in range(size):
        vectors[p, p], values[p] = 1.0, matrix[p, p]
        for q in range(p + 1, size):
            a[p, q] = a[q, p] = matrix[p, q]
    for _ in range(MAX_SWEEPS):
        has_rotated = False
        for p in range(size):
            for q in range(p + 1, size):
                pivot = a[p, q]
                if not abs(pivot) > 1e-18 * (abs(values[p]) + abs(values[q])):
                    continue
                has_rotated = True
                tau = (values[q] - values[p]) / (2 * pivot)
                tangent = math.copysign(1.0, tau) / (abs(tau) + math.sqrt(1 + tau * tau))
                cosine = 1 / math.sqrt(1 + tangent * tangent)
                sine = tangent * cosine
                values[p] -= tangent * pivot
                values[q] += tangent * pivot
                a[p, q] = a[q, p] = 0.0
                for k in range(size):
                    u, v = vectors[p, k], vectors[q, k]
                    vectors[p, k], vectors[q, k] = cosine * u - sine * v, sine * u + cosine * v
                    if k != p and k != q:
                        u, v = a[p, k], a[q, k]
                        a[p, k] = a[k, p] = cosine * u - sine * v
                        a[q, k] = a[k, q] = sine * u + cosine * v
        if not has_rotated:
            break
    for p in range(size):
        for q in range(p + 1, size):
            if values[q] < values[p]:
                values[p], values[q] = values[q], values[p]
                for k in range(size):
                    vectors[p, k], vectors[q, k] = vectors[q, k], vectors[p, k]
    return values, vectors
