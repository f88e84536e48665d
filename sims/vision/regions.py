"""Region growing: the connected pixels whose colour is close to a reference."""

import numpy as np
from numba import njit
from numpy.typing import ArrayLike

from ..arrays import I32Matrix, U8Cube, U8Vector

#: A run is extended by this many pixels at a time, with a comparison that vectorises.
BLOCK_SIZE = 32


def grow_region(image: ArrayLike, seed_point: ArrayLike, tolerance: float) -> np.ndarray:
    """Return a mask of the pixels 4-connected to `seed_point` (x, y), within `tolerance` of it in every channel.

    `image` is uint8, with shape (height, width) or (height, width, 3).
    """
    pixels, point = np.asarray(image), np.asarray(seed_point, np.float64)
    if pixels.dtype != np.uint8 or pixels.ndim < 2 or pixels.shape[2:] not in ((), (3,)):
        raise ValueError(f"image must be uint8, grey or RGB; got dtype {pixels.dtype} and shape {pixels.shape}")
    height, width = pixels.shape[:2]
    if point.shape != (2,) or not (-0.5 <= point[0] < width - 0.5 and -0.5 <= point[1] < height - 0.5):
        raise ValueError(f"seed_point must be an (x, y) inside the {width} x {height} image; got {point.tolist()}")
    if not tolerance >= 0:
        raise ValueError(f"tolerance must be at least 0; got {tolerance}")
    rgb = np.array(np.broadcast_to(pixels.reshape(height, width, -1), (height, width, 3)), order="C")
    x, y = (int(value + 0.5) for value in point)
    mask = np.zeros((height, width), bool)
    for row, start, stop in grow_spans(rgb, x, y, rgb[y, x], int(min(tolerance, 255))).tolist():
        mask[row, start:stop] = True
    return mask


@njit(boundscheck=False, error_model="numpy")
def unpack_colour(rgb: U8Vector) -> tuple[int, int, int]:
    """Return the channels as signed integers, whose differences do not wrap."""
    return int(np.int64(rgb[0])), int(np.int64(rgb[1])), int(np.int64(rgb[2]))


@njit(boundscheck=False, error_model="numpy")
def is_similar(rgb: U8Cube, x: int, y: int, colour: tuple[int, int, int], tolerance: int) -> bool:
    """Return whether every channel of the pixel (x, y) is within `tolerance` of `colour`."""
    row, column, span = np.uint32(y), np.uint32(x), np.uint32(2 * tolerance)
    # A difference below the range wraps to a large unsigned number, so one comparison tests both ends.
    return bool(
        np.uint32(rgb[row, column, 0] + (tolerance - colour[0])) <= span
        and np.uint32(rgb[row, column, 1] + (tolerance - colour[1])) <= span
        and np.uint32(rgb[row, column, 2] + (tolerance - colour[2])) <= span
    )


@njit(boundscheck=False, error_model="numpy")
def grow_spans(rgb: U8Cube, seed_x: int, seed_y: int, reference: U8Vector, tolerance: int) -> I32Matrix:
    """Return the region around the seed as rows of (y, start x, stop x), in breadth-first order (Smith 1979).

    It is empty if the seed, which must be inside `rgb`, is not itself similar to the RGB colour `reference`.
    """
    height, width, _ = rgb.shape
    colour = unpack_colour(reference)
    spans = np.empty((height * ((width + 1) // 2), 3), np.int32)
    # The spans of each row are a linked list, so a visited span is skipped whole, with no mask to clear or fill.
    row_heads, next_indices = np.full(height, -1, np.int32), np.empty(len(spans), np.int32)
    # The lowest similar value of each byte of a block, and the range above that.
    lows, ranges = np.empty(3 * BLOCK_SIZE, np.uint8), np.empty(3 * BLOCK_SIZE, np.uint8)
    for k in range(3 * BLOCK_SIZE):
        level = colour[k % 3]
        low = max(level - tolerance, 0)
        lows[k], ranges[k] = low, min(level + tolerance, 255) - low
    values = rgb.reshape(rgb.size)
    count, parent = 0, -1
    while parent < count:
        for side in range(1 if parent < 0 else 2):
            y, x, stop = seed_y, seed_x, seed_x + 1
            if parent >= 0:
                y, x, stop = spans[parent, 0] + 2 * side - 1, spans[parent, 1], spans[parent, 2]
            while 0 <= y < height and x < stop:
                if not is_similar(rgb, x, y, colour, tolerance):
                    x += 1
                    continue
                index = row_heads[y]
                while index >= 0 and not spans[index, 1] <= x < spans[index, 2]:
                    index = next_indices[index]
                if index < 0:
                    start, index = x, count
                    while start > 0 and is_similar(rgb, start - 1, y, colour, tolerance):
                        start -= 1
                    while x + BLOCK_SIZE <= width:
                        block, excess = values[3 * (y * width + x) :], np.uint8(0)
                        for k in range(len(lows)):
                            excess = np.uint8(excess | (np.uint8(block[k] - lows[k]) > ranges[k]))
                        if excess:
                            break
                        x += BLOCK_SIZE
                    while x < width and is_similar(rgb, x, y, colour, tolerance):
                        x += 1
                    spans[index, 0], spans[index, 1], spans[index, 2] = y, start, x
                    next_indices[index], row_heads[y], count = row_heads[y], index, count + 1
                x = spans[index, 2] + 1
        parent += 1
    return spans[:count]
