"""Validation and normalisation of point correspondences."""

import math

import numpy as np
from numba import njit
from numpy.typing import ArrayLike

from ..arrays import F64Matrix

#: Squares of coordinates, and products of those, must not overflow.
MAX_COORDINATE = 1e50
#: A distance below this fraction of the points' spread counts as zero. It exceeds the rounding error of float32.
RELATIVE_TOLERANCE = 1e-5


def validate_points(points: ArrayLike, name: str) -> F64Matrix:
    """Return a float64 copy of `points`, of shape (n, 2), or raise a ValueError that names it as `name`."""
    try:
        array = np.asarray(points)
    except ValueError:
        raise ValueError(f"{name} must have shape (n, 2); got rows of different lengths") from None
    if array.dtype.kind not in "iuf":
        raise ValueError(f"{name} must hold real numbers; got dtype {array.dtype}")
    if array.shape == (0,):
        array = array.reshape(0, 2)
    if array.ndim != 2 or array.shape[1] != 2:
        raise ValueError(f"{name} must have shape (n, 2); got {array.shape}")
    result = np.array(array, np.float64, order="C")
    if not np.isfinite(result).all():
        index = int(np.argmin(np.isfinite(result).all(axis=1)))
        raise ValueError(f"{name} must be finite, with no NaN or infinity; got {result[index].tolist()} in row {index}")
    if result.size and np.abs(result).max() > MAX_COORDINATE:
        raise ValueError(f"{name} must have coordinates of at most {MAX_COORDINATE:g}; got {np.abs(result).max():g}")
    return result


def validate_matches(
    first: ArrayLike, second: ArrayLike, names: tuple[str, str], min_count: int
) -> tuple[F64Matrix, F64Matrix]:
    """Validate two sets of equal length, each with `min_count` distinct points that are not collinear."""
    first_points, second_points = validate_points(first, names[0]), validate_points(second, names[1])
    count = len(first_points)
    if count != len(second_points):
        raise ValueError(
            f"mismatched lengths: {names[0]} and {names[1]} must have the same number of points; "
            f"got {count} and {len(second_points)}"
        )
    if count < min_count:
        raise ValueError(f"too few points: {names[0]} and {names[1]} must have at least {min_count}; got {count}")
    for points, name in zip((first_points, second_points), names, strict=True):
        if degeneracy := find_degeneracy(points, min_count):
            raise ValueError(f"{name} are degenerate: {degeneracy}")
    return first_points, second_points


def compute_median(values: np.ndarray) -> np.ndarray:
    """Return the upper median along axis 0. `np.median` would import `numpy.ma`."""
    return np.sort(values, axis=0)[len(values) // 2]


def find_degeneracy(points: F64Matrix, min_count: int) -> str | None:
    """Describe why `points` are coincident, or collinear apart from at most one. Return None if they are neither."""
    positions = (points - compute_median(points)).view(np.complex128)[:, 0]
    radii = np.abs(positions)
    if not radii.any():
        return "all points are coincident (identical)"
    # Medians, so that a distant outlier does not set the tolerance.
    spread, magnitude = compute_median(radii[radii > 0]), compute_median(np.abs(points)).max()
    tolerance = RELATIVE_TOLERANCE * spread + 1e-15 * magnitude
    remaining = positions
    for distinct_count in range(min_count):
        if not len(remaining):
            return f"too few distinct points: {distinct_count} of the {min_count} required, and the rest are coincident"
        remaining = remaining[np.abs(remaining - remaining[0]) > tolerance]

    def compute_line_distances(start: complex, end: complex) -> np.ndarray:
        return np.abs(((positions - start) * np.conj((end - start) / abs(end - start))).imag)

    a = positions[radii.argmin()]
    b = positions[np.abs(positions - a).argmax()]
    distances = compute_line_distances(a, b)
    if distances.max() <= tolerance:
        return "all points are collinear"
    # A line through all points but one passes through two vertices of any triangle.
    c = positions[distances.argmax()]
    for start, end, apex in (a, b, c), (a, c, b), (c, b, a):
        if (np.minimum(compute_line_distances(start, end), np.abs(positions - apex)) <= tolerance).all():
            return "all points but one are collinear"
    return None


@njit(error_model="numpy")
def normalize_points(points: F64Matrix) -> tuple[F64Matrix, F64Matrix]:
    """Return `points` with centroid 0 and mean distance sqrt(2), and that 3 x 3 transform (Hartley 1997, 5.1)."""
    count = len(points)
    center_x = center_y = total_distance = 0.0
    for index in range(count):
        center_x += points[index, 0] / count
        center_y += points[index, 1] / count
    for index in range(count):
        total_distance += math.sqrt((points[index, 0] - center_x) ** 2 + (points[index, 1] - center_y) ** 2)
    scale = math.sqrt(2.0) * count / total_distance if total_distance > 0 else 1.0
    normalized, transform = np.empty((count, 2)), np.zeros((3, 3))
    for index in range(count):
        normalized[index, 0] = scale * (points[index, 0] - center_x)
        normalized[index, 1] = scale * (points[index, 1] - center_y)
    transform[0, 0] = transform[1, 1] = scale
    transform[0, 2], transform[1, 2], transform[2, 2] = -scale * center_x, -scale * center_y, 1.0
    return normalized, transform
