"""The FAST-9 corner detector (Rosten and Drummond 2006)."""

from numbers import Integral

import numpy as np
from numba import njit
from numpy.typing import ArrayLike

from ..arrays import F32Matrix, F64Matrix, I32Matrix, U8Matrix
from .images import validate_image

RING_RADIUS = 3


def fast_corners(image: ArrayLike, threshold: int = 20) -> F64Matrix:
    """Return the (x, y) of each FAST corner, strongest first, after non-maximum suppression.

    At a corner, 9 contiguous pixels of a ring of 16 are all brighter or all darker than the centre by more than
    `threshold` levels of 255. `image` holds integers from 0 to 255, or floats from 0 to 1.
    """
    corners = detect_corners(quantize_image(validate_unit_image(image)), validate_threshold(threshold), 0)
    return select_strongest(corners, len(corners))[:, :2].astype(np.float64)


def validate_unit_image(image: ArrayLike) -> F32Matrix:
    """Return an image of integers from 0 to 255, or of floats from 0 to 1, as float32 from 0 to 1."""
    array = np.asarray(image)
    pixels, maximum = validate_image(array), 255 if array.dtype.kind in "iu" else 1
    # A filter may overshoot by a rounding error.
    if pixels.min() < -1e-3 or pixels.max() > maximum + 1e-3:
        raise ValueError(
            f"image must hold integers from 0 to 255 or floats from 0 to 1; "
            f"got {array.dtype} from {array.min()} to {array.max()}"
        )
    return pixels if maximum == 1 else pixels / np.float32(maximum)


def validate_threshold(threshold: int) -> int:
    """Return FAST's `threshold` as an int, or raise a ValueError."""
    if not (isinstance(threshold, Integral) and 1 <= threshold <= 255):
        raise ValueError(f"threshold must be an integer from 1 to 255; got {threshold!r}")
    return int(threshold)


def select_strongest(corners: I32Matrix, max_count: int) -> I32Matrix:
    """Return the `max_count` rows of `corners` with the highest scores. Ties stay in raster order."""
    return corners[np.argsort(-corners[:, 2], kind="stable")[:max_count]]


@njit(boundscheck=False)
def quantize_image(image: F32Matrix) -> U8Matrix:
    """Round intensities from 0 to 1 to levels from 0 to 255."""
    levels = np.empty(image.shape, np.uint8)
    for y in range(image.shape[0]):
        source, target = image[y], levels[y]
        for x in range(len(source)):
            target[x] = np.int32(source[x] * np.float32(255) + np.float32(0.5))
    return levels


@njit(boundscheck=False)
def score_row(image: U8Matrix, y: int, scores: U8Matrix) -> None:
    """Store in `scores[y % 3]` the greatest contrast that a whole arc of 9 has with each pixel of row `y`.

    Rosten's decision tree rejects most pixels early, but one at a time. Minima and maxima of bytes have no branch, so
    the loop vectorises to 16 pixels or more. Arcs share their runs of 2 and of 4 pixels.
    """
    a, b, c, d, e, f, g = image[y - 3], image[y - 2], image[y - 1], image[y], image[y + 1], image[y + 2], image[y + 3]
    output = scores[y % 3][RING_RADIUS:]
    for x in range(len(d) - 2 * RING_RADIUS):
        # Numba checks a signed index for being negative, which would turn each vector load into a gather.
        x0, x1, x2, x3 = np.uint64(x), np.uint64(x + 1), np.uint64(x + 2), np.uint64(x + 3)
        x4, x5, x6 = np.uint64(x + 4), np.uint64(x + 5), np.uint64(x + 6)
        p0, p1, p2, p3, p4, p5 = a[x3], a[x4], b[x5], c[x6], d[x6], e[x6]
        p6, p7, p8, p9, p10, p11 = f[x5], g[x4], g[x3], g[x2], f[x1], e[x0]
        p12, p13, p14, p15, center = d[x0], c[x0], b[x1], a[x2], d[x3]
        # The greatest minimum of an arc. An arc is a run of 8 from an odd index, and the pixel at either end of it.
        s1, s3, s5, s7 = min(p1, p2), min(p3, p4), min(p5, p6), min(p7, p8)
        s9, s11, s13, s15 = min(p9, p10), min(p11, p12), min(p13, p14), min(p15, p0)
        r3, r7, r11, r15 = min(s3, s5), min(s7, s9), min(s11, s13), min(s15, s1)
        bright = max(center, min(r3, s7, max(min(s1, max(p0, p9)), min(s9, max(p2, p11)))))
        bright = max(bright, min(r7, s11, max(min(s5, max(p4, p13)), min(s13, max(p6, p15)))))
        bright = max(bright, min(r11, s15, max(min(s9, max(p8, p1)), min(s1, max(p10, p3)))))
        bright = max(bright, min(r15, s3, max(min(s13, max(p12, p5)), min(s5, max(p14, p7)))))
        # The least maximum, likewise.
        s1, s3, s5, s7 = max(p1, p2), max(p3, p4), max(p5, p6), max(p7, p8)
        s9, s11, s13, s15 = max(p9, p10), max(p11, p12), max(p13, p14), max(p15, p0)
        r3, r7, r11, r15 = max(s3, s5), max(s7, s9), max(s11, s13), max(s15, s1)
        dark = min(center, max(r3, s7, min(max(s1, min(p0, p9)), max(s9, min(p2, p11)))))
        dark = min(dark, max(r7, s11, min(max(s5, min(p4, p13)), max(s13, min(p6, p15)))))
        dark = min(dark, max(r11, s15, min(max(s9, min(p8, p1)), max(s1, min(p10, p3)))))
        dark = min(dark, max(r15, s3, min(max(s13, min(p12, p5)), max(s5, min(p14, p7)))))
        output[x0] = max(np.uint8(bright - center), np.uint8(center - dark))


@njit(boundscheck=False)
def detect_corners(image: U8Matrix, threshold: int, margin: int) -> I32Matrix:
    """Return rows (x, y, score), in raster order, of the local maxima of the score that exceed `threshold`.

    Those within `margin` pixels of the border are omitted.
    """
    height, width = image.shape
    margin, count, minimum = max(margin, RING_RADIUS), 0, np.uint8(threshold)
    if min(height, width) <= 2 * margin:
        return np.empty((0, 3), np.int32)
    # No two local maxima are adjacent.
    corners = np.empty((((height + 1) // 2) * ((width + 1) // 2), 3), np.int32)
    scores, flag_words = np.zeros((3, width), np.uint8), np.zeros(width // 8 + 1, np.uint64)
    flags = flag_words.view(np.uint8)
    for y in range(max(margin - 2, RING_RADIUS - 1), height - margin):
        if y + 1 < height - RING_RADIUS:
            score_row(image, y + 1, scores)
        else:
            for x in range(width):
                scores[(y + 1) % 3, x] = 0
        if y < margin:
            continue
        above, row, below = scores[(y + 2) % 3], scores[y % 3], scores[(y + 1) % 3]
        for x in range(width - 2 * margin):
            x0, x1, x2 = np.uint64(x + margin - 1), np.uint64(x + margin), np.uint64(x + margin + 1)
            neighbor = max(above[x0], above[x1], above[x2], below[x0], below[x1], below[x2])
            flags[np.uint64(x)] = row[x1] > max(neighbor, row[x0], row[x2], minimum)
        for word in range(len(flag_words)):
            if flag_words[word]:
                for x in range(8 * word, 8 * word + 8):
                    if flags[x]:
                        corners[count, 0], corners[count, 1], corners[count, 2] = x + margin, y, row[x + margin] - 1
                        count += 1
    return corners[:count]
