"""The linear algebra of the plane, in closed form."""

import math
import sys
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sims.arrays import F64Matrix, F64Vector

#: Two terms that agree this closely differ only by the rounding of their factors.
ROUNDING_TOLERANCE = 4 * sys.float_info.epsilon


class Eigen(NamedTuple):
    #: Both eigenvalues, the greater first. They are complex if no direction is invariant.
    values: tuple[complex, complex]
    #: A unit vector in each row, one for each value. There are none if those are complex, and one for a shear.
    vectors: F64Matrix


class SVD(NamedTuple):
    """A = R(last_rad) @ diag(stretches) @ R(first_rad), where R is a rotation. A reflection has stretches[1] < 0."""

    first_rad: float
    stretches: tuple[float, float]
    last_rad: float


class Solution(NamedTuple):
    #: The minimum-norm least-squares solution.
    x: F64Vector
    solutions: Literal["one", "many", "none"]


class PrincipalAxes(NamedTuple):
    mean: F64Vector
    #: A unit vector in each row, that of greater variance first.
    axes: F64Matrix
    variances: F64Vector


def rotation_matrix(angle_rad: float) -> F64Matrix:
    """Return the matrix of an anticlockwise rotation."""
    cos, sin = math.cos(angle_rad), math.sin(angle_rad)
    return np.array([[cos, -sin], [sin, cos]])


def rotate_90(vector: F64Vector) -> F64Vector:
    """Return `vector` rotated anticlockwise by 90°."""
    return np.array([-vector[1], vector[0]])


def determinant(matrix: ArrayLike) -> float:
    """Return ad − bc. It is exactly 0 if only rounding keeps the columns from being parallel."""
    a, b, c, d = _get_entries(matrix)
    return _subtract_with_tolerance(a * d, b * c)


def eigen(matrix: ArrayLike) -> Eigen:
    """Solve λ² − (a + d)λ + det = 0, and find an eigenvector for each real root."""
    a, b, c, d = _get_entries(matrix)
    half_trace, half_difference = (a + d) / 2, (a - d) / 2
    discriminant = _subtract_with_tolerance(
        half_difference**2, -b * c, extra_magnitude=abs(half_difference) * (abs(a) + abs(d))
    )
    root = math.sqrt(abs(discriminant))
    if discriminant < 0:
        return Eigen((complex(half_trace, root), complex(half_trace, -root)), np.empty((0, 2)))
    if b == c == half_difference == 0:
        return Eigen((a, d), np.eye(2))
    # Subtraction would cancel for a root near zero, so that root is computed from the product of the two.
    larger = half_trace + math.copysign(root, half_trace)
    smaller = determinant(matrix) / larger if root else larger
    # Each row of A − λI is orthogonal to the eigenvector. The longer row is more accurate.
    shifts = (root, -root) if root else (0.0,)
    rows = [
        max((b, shift - half_difference), (shift + half_difference, c), key=lambda v: math.hypot(*v))
        for shift in shifts
    ]
    return Eigen((max(larger, smaller), min(larger, smaller)), np.array([_normalise_direction(*row) for row in rows]))


def svd(matrix: ArrayLike) -> SVD:
    """Factorise `matrix` into a rotation of at most 90°, a scaling along the axes and another rotation.

    A is the sum of a scaled rotation and a scaled reflection (Blinn 1996, "Consider the lowly 2 × 2 matrix").
    """
    a, b, c, d = _get_entries(matrix)
    rotation_part, reflection_part = complex(a + d, c - b) / 2, complex(a - d, c + b) / 2
    # If either part is zero, the scaling is uniform and the first rotation is not needed.
    total_rad = _phase(rotation_part or reflection_part)
    first_rad = math.remainder((total_rad - _phase(reflection_part or rotation_part)) / 2, math.pi)
    max_stretch = abs(rotation_part) + abs(reflection_part)
    min_stretch = max(-max_stretch, min(max_stretch, determinant(matrix) / max_stretch)) if max_stretch else 0.0
    return SVD(first_rad, (max_stretch, min_stretch), math.remainder(total_rad - first_rad, math.tau))


def solve(matrix: ArrayLike, target: ArrayLike) -> Solution:
    """Solve Ax = b by Cramer's rule or, if A is singular, by its pseudo-inverse."""
    a, b, c, d = _get_entries(matrix)
    rhs = np.asarray(target, np.float64)
    if rhs.shape != (2,) or not np.isfinite(rhs).all():
        raise ValueError(f"target must be two finite numbers; got {target!r:.60}")
    p, q = rhs.tolist()
    numerators = _subtract_with_tolerance(p * d, b * q), _subtract_with_tolerance(a * q, p * c)
    if det := determinant(matrix):
        return Solution(np.array(numerators) / det, "one")
    squared_norm = a * a + b * b + c * c + d * d
    if not squared_norm:
        return Solution(np.zeros(2), "none" if p or q else "many")
    return Solution(np.array([a * p + c * q, b * p + d * q]) / squared_norm, "none" if any(numerators) else "many")


def principal_axes(points: ArrayLike) -> PrincipalAxes:
    """Return the eigenvectors and eigenvalues of the sample covariance of some points, one to a row."""
    samples = np.asarray(points, np.float64)
    if samples.ndim != 2 or samples.shape[1] != 2 or len(samples) < 2 or not np.isfinite(samples).all():
        raise ValueError(f"points must be at least two points, each a row of two finite numbers; got {points!r:.60}")
    # Relative to the first sample, a constant column is exactly zero.
    x, y = samples[:, 0] - samples[0, 0], samples[:, 1] - samples[0, 1]
    center = np.array([x.mean(), y.mean()])
    x, y = x - center[0], y - center[1]
    cross_term = (x * y).sum()
    values, vectors = eigen(np.array([[(x * x).sum(), cross_term], [cross_term, (y * y).sum()]]) / (len(samples) - 1))
    axis_x, axis_y = vectors[0]
    return PrincipalAxes(
        samples[0] + center, np.array([[axis_x, axis_y], [-axis_y, axis_x]]), np.maximum(np.real(values), 0)
    )


def _get_entries(matrix: ArrayLike) -> list[float]:
    array = np.asarray(matrix, np.float64)
    entries: list[float] = array.ravel().tolist()
    if array.shape != (2, 2) or not all(map(math.isfinite, entries)):
        raise ValueError(f"matrix must have two rows of two finite numbers; got {matrix!r:.60}")
    return entries


def _subtract_with_tolerance(first: float, second: float, extra_magnitude: float = 0.0) -> float:
    return (
        first - second
        if abs(first - second) > ROUNDING_TOLERANCE * (abs(first) + abs(second) + extra_magnitude)
        else 0.0
    )


def _normalise_direction(x: float, y: float) -> F64Vector:
    """Return the unit vector along ±(x, y) whose first nonzero component is positive."""
    return np.array([x, y]) / math.copysign(math.hypot(x, y), x or y)


def _phase(number: complex) -> float:
    return math.atan2(number.imag, number.real)
