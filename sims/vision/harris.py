"""The corner detector of Harris and Stephens (1988), with a square window of 5 x 5 pixels as in OpenCV."""

import numpy as np
from numba import njit
from numpy.typing import ArrayLike

from ..arrays import F32Matrix, F64Matrix
from .filters import reflect_index, sobel_gradients
from .peaks import find_peaks


def harris_response(image: ArrayLike, k: float = 0.04) -> F32Matrix:
    """Return det(M) - k trace(M)², which is positive at a corner and negative along an edge."""
    if not 0 <= k < 0.25:
        raise ValueError(f"k must be at least 0 and below 0.25; got {k}")
    return compute_harris(*sobel_gradients(image), float(k))


def harris_corners(
    image: ArrayLike, max_count: int = 200, *, quality: float = 0.01, min_distance: float = 8.0, k: float = 0.04
) -> F64Matrix:
    """Return (x, y) of the corners whose response is above `quality` times the largest, strongest first."""
    if not 0 <= quality <= 1:
        raise ValueError(f"quality must be between 0 and 1; got {quality}")
    response = harris_response(image, k)
    threshold = quality * max(float(response.max()), 0.0)
    return np.asarray(find_peaks(response, threshold, min_distance, max_count, margin=1), np.float64)


@njit(boundscheck=False, error_model="numpy")
def compute_harris(gradient_x: F32Matrix, gradient_y: F32Matrix, k: float) -> F32Matrix:
    """Return the response, where M is the mean over the window of the gradient's outer product with itself."""
    height, width = gradient_x.shape
    response = np.empty((height, width), np.float32)
    weight, scale = np.float32(k), np.float32(1 / 25**2)
    # Each of M's three entries, summed over five rows, with two reflected columns at each end.
    sums = np.empty((3, width + 4), np.float32)
    xx, xy, yy = sums[0], sums[1], sums[2]
    for y in range(height):
        y0, y1 = reflect_index(y - 2, height), reflect_index(y - 1, height)
        y3, y4 = reflect_index(y + 1, height), reflect_index(y + 2, height)
        for entry in range(3):
            first, second = gradient_x if entry < 2 else gradient_y, gradient_x if entry < 1 else gradient_y
            a0, a1, a2, a3, a4 = first[y0], first[y1], first[y], first[y3], first[y4]
            b0, b1, b2, b3, b4 = second[y0], second[y1], second[y], second[y3], second[y4]
            row = sums[entry]
            for x in range(width):
                row[x + 2] = (a0[x] * b0[x] + a1[x] * b1[x]) + a2[x] * b2[x] + (a3[x] * b3[x] + a4[x] * b4[x])
            for x in (-2, -1, width, width + 1):
                row[x + 2] = row[reflect_index(x, width) + 2]
        result = response[y]
        for x in range(width):
            a = (xx[x] + xx[x + 1]) + xx[x + 2] + (xx[x + 3] + xx[x + 4])
            b = (xy[x] + xy[x + 1]) + xy[x + 2] + (xy[x + 3] + xy[x + 4])
            c = (yy[x] + yy[x + 1]) + yy[x + 2] + (yy[x + 3] + yy[x + 4])
            result[x] = scale * (a * c - b * b - weight * (a + c) * (a + c))
    return response
