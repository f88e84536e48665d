"""Cosine similarity between the rows of a matrix."""

import numpy as np
from numba import njit
from numpy.typing import ArrayLike

from sims.arrays import F32Matrix, F32Vector
from sims.learning.validation import check_matrix


@njit(boundscheck=False, fastmath=True, error_model="numpy")
def normalize_rows(vectors: F32Matrix) -> F32Matrix:
    """Return `vectors` scaled to unit length. A zero vector stays zero."""
    result = np.empty(vectors.shape, np.float32)
    for row in range(len(vectors)):
        squared_norm = 0.0
        for axis in range(vectors.shape[1]):
            squared_norm += np.float64(vectors[row, axis]) ** 2
        scale = 1 / np.sqrt(squared_norm) if squared_norm > 0 else 0.0
        for axis in range(vectors.shape[1]):
            result[row, axis] = scale * vectors[row, axis]
    return result


@njit(boundscheck=False, fastmath=True)
def _compute_dot_products(vectors: F32Matrix, index: int) -> F32Vector:
    products = np.empty(len(vectors), np.float32)
    for row in range(len(vectors)):
        total = np.float32(0)
        for axis in range(vectors.shape[1]):
            total += vectors[row, axis] * vectors[index, axis]
        products[row] = total
    return products


def find_nearest(vectors: ArrayLike, index: int, count: int = 8) -> tuple[np.ndarray, np.ndarray]:
    """Return the `count` other rows of `vectors` with the highest cosine to row `index`, and those cosines."""
    matrix = check_matrix(vectors, "vectors").astype(np.float32)
    if not (isinstance(index, int | np.integer) and 0 <= index < len(matrix)):
        raise ValueError(f"index must be an integer from 0 to {len(matrix) - 1}; got {index!r}")
    if count < 0:
        raise ValueError(f"count must not be negative; got {count}")
    cosines = _compute_dot_products(normalize_rows(matrix), int(index))
    cosines[index] = -np.inf
    rows = np.argsort(-cosines, kind="stable")[: min(count, len(matrix) - 1)]
    return rows, cosines[rows]
