"""Canny's edge detector (1986): keep the ridges of the gradient's magnitude, and then threshold with hysteresis."""

import math

import numpy as np
from numba import njit
from numpy.typing import ArrayLike

from ..arrays import F32Matrix, I32Matrix, U8Matrix
from .filters import gaussian_blur, sobel_gradients

TAN_22_5_DEG = math.sqrt(2) - 1
#: Select the bit that marks a pixel above each threshold, in each of eight bytes.
CANDIDATE_BITS, STRONG_BITS = 0x0101010101010101, 0x0202020202020202


def canny_edges(image: ArrayLike, low: float, high: float, sigma: float = 1.4) -> np.ndarray:
    """Return a boolean image of edges. The thresholds `low` and `high` are in intensity per pixel, after the blur."""
    if not 0 <= low <= high:
        raise ValueError(f"thresholds must satisfy 0 <= low <= high; got low={low}, high={high}")
    gradient_x, gradient_y = sobel_gradients(gaussian_blur(image, sigma))
    return trace_edges(suppress_non_maxima(gradient_x, gradient_y), float(low), float(high))[0].view(bool)


@njit(boundscheck=False, error_model="numpy")
def suppress_non_maxima(gradient_x: F32Matrix, gradient_y: F32Matrix) -> F32Matrix:
    """Return the gradient's magnitude where it exceeds both neighbours along the gradient, and 0 elsewhere.

    The direction is rounded to a multiple of 45°, and ties are broken as in OpenCV.
    """
    height, width = gradient_x.shape
    ridges = np.empty((height, width), np.float32)
    tangent, zero = np.float32(TAN_22_5_DEG), np.float32(0)
    # Squared magnitudes. Row y of the image is row y % 3 here, with a zero at each end.
    squares = np.zeros((3, width + 2), np.float32)
    # Row 0 has its own loop. Starting the next at y = -1 would widen the compiler's test for overlap by a row, and
    # arrays that are adjacent in memory would then get scalar code.
    for x in range(width):
        squares[0, x + 1] = gradient_x[0, x] * gradient_x[0, x] + gradient_y[0, x] * gradient_y[0, x]
    for y in range(height):
        above, row, below = squares[(y + 2) % 3], squares[y % 3], squares[(y + 1) % 3]
        if y + 1 < height:
            along_x, along_y = gradient_x[y + 1], gradient_y[y + 1]
            for x in range(width):
                below[x + 1] = along_x[x] * along_x[x] + along_y[x] * along_y[x]
        else:
            below[:] = 0
        along_x, along_y, result = gradient_x[y], gradient_y[y], ridges[y]
        # All four directions are tested, since a loop without branches vectorises.
        for x in range(width):
            gx, gy, square = along_x[x], along_y[x], row[x + 1]
            is_horizontal, is_vertical = abs(gy) < tangent * abs(gx), abs(gx) < tangent * abs(gy)
            is_diagonal, is_falling = not (is_horizontal | is_vertical), gx * gy > zero
            is_maximum = (
                (is_horizontal & (square > row[x]) & (square >= row[x + 2]))
                | (is_vertical & (square > above[x + 1]) & (square >= below[x + 1]))
                | (is_diagonal & is_falling & (square > above[x]) & (square > below[x + 2]))
                | (is_diagonal & (not is_falling) & (square > above[x + 2]) & (square > below[x]))
            )
            result[x] = np.sqrt(square if is_maximum else zero)
    return ridges


@njit(boundscheck=False, error_model="numpy")
def trace_edges(ridges: F32Matrix, low: float, high: float) -> tuple[U8Matrix, I32Matrix]:
    """Find the pixels above `low` that are connected to one above `high`, which must not be below `low`.

    Return them as a mask, and as rows of (x, y) in the order of a depth-first walk along each edge.
    """
    height, width = ridges.shape
    weak, strong = np.float32(low), np.float32(high)
    # Each pixel's state: 0 once it is rejected or visited, 1 if weak and 3 if strong. There is a border of zeros, and
    # the stride is a power of two, so that a flat index splits into x and y without a division.
    shift = 3
    while 1 << shift < width + 2:
        shift += 1
    stride = 1 << shift
    states, candidate_count = np.zeros((height + 2) * stride, np.uint8), 0
    for y in range(height):
        row, row_states = ridges[y], states[(y + 1) * stride + 1 :]
        for x in range(width):
            row_states[x] = 3 if row[x] > strong else 1 if row[x] > weak else 0
    words = states.view(np.int64)
    for word in range(len(words)):
        # The product sums eight bytes in its highest one.
        candidate_count += ((words[word] & CANDIDATE_BITS) * CANDIDATE_BITS) >> 56
    mask, points = np.zeros((height, width), np.uint8), np.empty((candidate_count, 2), np.int32)
    stack, count = np.empty(candidate_count + 1, np.int32), 0
    for word in range(len(words)):
        if not words[word] & STRONG_BITS:
            continue
        for seed in range(8 * word, 8 * word + 8):
            if states[seed] < 2:
                continue
            stack[0], states[seed], size = seed, 0, 1
            while size:
                size -= 1
                index = stack[np.uintp(size)]
                x, y = (index & (stride - 1)) - 1, (index >> shift) - 1
                points[count, 0], points[count, 1], mask[np.uintp(y), np.uintp(x)] = x, y, 1
                count += 1
                # Every neighbour is written to the stack, and only a candidate stays: a branch would be mispredicted.
                for dy in range(-1, 2):
                    for dx in range(-1, 2):
                        neighbour = np.uintp(index + dy * stride + dx)
                        stack[np.uintp(size)] = neighbour
                        size += states[neighbour] & 1
                        states[neighbour] = 0
    return mask, points[:count]
