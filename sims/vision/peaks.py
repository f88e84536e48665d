"""The strongest well-separated local maxima of an array."""

import numpy as np
from numba import njit

from ..arrays import F32Matrix, I32Matrix, I32Vector


def find_peaks(
    values: F32Matrix, threshold: float, min_distance: float, max_count: int, margin: int = 0, wraps: bool = False
) -> I32Matrix:
    """Return (column, row) of up to `max_count` maxima above `threshold`, strongest first.

    Each is at least `min_distance` cells from any stronger one, and `margin` cells from the border. With `wraps`, the
    last row adjoins the mirror image of the first, as in a Hough accumulator.
    """
    if not isinstance(max_count, int | np.integer) or max_count < 0:
        raise ValueError(f"max_count must be a non-negative integer; got {max_count!r}")
    if not min_distance >= 0:
        raise ValueError(f"min_distance must not be negative; got {min_distance}")
    indices = find_local_maxima(values, float(threshold), margin)
    indices = indices[np.argsort(-values.ravel()[indices], kind="stable")]
    return select_separated(indices, *values.shape, float(min_distance), min(int(max_count), len(indices)), wraps)


@njit(boundscheck=False, error_model="numpy")
def find_local_maxima(values: F32Matrix, threshold: float, margin: int) -> I32Vector:
    """Return the flat indices of the cells above `threshold` that none of their eight neighbours exceeds."""
    height, width = values.shape
    indices, count, minimum = np.empty(height * width, np.int32), 0, np.float32(threshold)
    for y in range(margin, height - margin):
        above, row, below = values[max(y - 1, 0)], values[y], values[min(y + 1, height - 1)]
        for x in range(max(margin, 0), width - margin):
            value = row[x]
            if value > minimum:
                left, right = max(x - 1, 0), min(x + 1, width - 1)
                if value >= max(row[left], row[right], above[x], below[x]) and value >= max(
                    above[left], above[right], below[left], below[right]
                ):
                    indices[count] = y * width + x
                    count += 1
    return indices[:count]


@njit(boundscheck=False, error_model="numpy")
def select_separated(
    indices: I32Vector, height: int, width: int, min_distance: float, max_count: int, wraps: bool
) -> I32Matrix:
    """Accept each of the flat `indices` in turn, unless it is within `min_distance` of one that was accepted."""
    peaks, count = np.empty((max_count, 2), np.int32), 0
    for index in indices:
        if count == max_count:
            break
        y, x = index // width, index % width
        # Distinct cells are at least 1 apart.
        for k in range(count if min_distance > 1 else 0):
            dx, dy = x - peaks[k, 0], abs(y - peaks[k, 1])
            if wraps and 2 * dy > height:
                dx, dy = width - 1 - x - peaks[k, 0], height - dy
            if dx * dx + dy * dy < min_distance * min_distance:
                break
        else:
            peaks[count, 0], peaks[count, 1] = x, y
            count += 1
    return peaks[:count]
