"""Interpolates from the identity to a matrix, and times the animation."""

import math
from functools import lru_cache

import numpy as np

from sims.arrays import F64Matrix
from sims.linear.algebra import eigen, rotation_matrix, svd
from sims.toolkit.layers import smoothstep

#: The animation first rewinds to the identity, for this long.
REWIND_S = 0.3
#: The duration of one transformation of the plane, and of one revolution of a vector.
TRANSFORM_S, REVOLUTION_S = 1.5, 7.0
IDENTITY = np.eye(2)


def interpolate_matrix(matrix: F64Matrix, progress: float) -> F64Matrix:
    """Return the map at `progress`, from 0 at the identity to 1 at `matrix`.

    The interpolation is linear, which keeps each eigenvector on its line. Without real eigenvectors it rotates.
    """
    if progress == 1:
        return matrix
    angle_rad = _compute_rotation_rad(np.asarray(matrix, np.float64).tobytes())
    if angle_rad is None:
        return (1 - progress) * IDENTITY + progress * matrix
    return rotation_matrix(progress * angle_rad) @ (
        (1 - progress) * IDENTITY + progress * rotation_matrix(-angle_rad) @ matrix
    )


@lru_cache(maxsize=1)
def _compute_rotation_rad(matrix_bytes: bytes) -> float | None:
    """Return the angle of the rotation in a matrix's polar decomposition, or None if it has real eigenvectors."""
    matrix = np.frombuffer(matrix_bytes).reshape(2, 2)
    if len(eigen(matrix).vectors):
        return None
    first_rad, _, last_rad = svd(matrix)
    return math.remainder(first_rad + last_rad, math.tau)


def interpolate_svd(matrix: F64Matrix, factor_count: float) -> F64Matrix:
    """Return the product of the first `factor_count` factors of the SVD, from 0 to 3: rotate, stretch, rotate."""
    if factor_count == 3:
        return matrix
    first_rad, stretches, last_rad = svd(matrix)
    first, stretch, last = (min(max(factor_count - completed_count, 0), 1) for completed_count in range(3))
    scales = 1 - stretch + stretch * np.array(stretches)
    return rotation_matrix(last * last_rad) * scales @ rotation_matrix(first * first_rad)


def get_progress(time_s: float, end: float) -> float:
    """Return the number of transformations applied at `time_s`, in an animation that starts and finishes at `end`."""
    if time_s < REWIND_S:
        return end * (1 - smoothstep(time_s / REWIND_S))
    completed_count, progress = divmod((time_s - REWIND_S) / TRANSFORM_S, 1)
    return min(completed_count + smoothstep(progress), end)
