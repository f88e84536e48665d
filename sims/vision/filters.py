"""Separable linear filters: Gaussian blur, Sobel gradients and halving.

Borders are reflected about the outermost pixel, as in OpenCV. A kernel's output must not overlap its input. Each inner
loop runs from 0 over contiguous rows, so that it vectorises.
"""

import functools
import math

import numpy as np
from numba import njit
from numpy.typing import ArrayLike

from ..arrays import F32Matrix, F32Vector
from .images import validate_image

MAX_SIGMA = 1000.0


def gaussian_blur(image: ArrayLike, sigma: float) -> F32Matrix:
    """Convolve `image` with a Gaussian of `sigma` pixels, truncated at 3 sigma."""
    pixels = validate_image(image)
    output = np.empty_like(pixels)
    convolve_symmetric(pixels, compute_gaussian_weights(sigma), output)
    return output


def sobel_gradients(image: ArrayLike) -> tuple[F32Matrix, F32Matrix]:
    """Return the derivatives of `image` along x and y, in intensity per pixel."""
    pixels = validate_image(image)
    gradient_x, gradient_y = np.empty_like(pixels), np.empty_like(pixels)
    compute_sobel(pixels, gradient_x, gradient_y)
    return gradient_x, gradient_y


def halve_image(image: ArrayLike) -> F32Matrix:
    """Return the next level of a Gaussian pyramid, whose pixel (x, y) is centred on (2x, 2y) of `image`."""
    pixels = validate_image(image)
    output = np.empty(((pixels.shape[0] + 1) // 2, (pixels.shape[1] + 1) // 2), np.float32)
    downsample(pixels, output)
    return output


@functools.lru_cache(maxsize=16)
def compute_gaussian_weights(sigma: float) -> F32Vector:
    """Return the normalised weights at distances 0 to ceil(3 sigma). The result is cached: do not write to it."""
    if not 0 <= sigma <= MAX_SIGMA:
        raise ValueError(f"sigma must be between 0 and {MAX_SIGMA:g}; got {sigma}")
    weights = np.exp(-0.5 * (np.arange(math.ceil(3 * sigma) + 1) / max(sigma, 1e-3)) ** 2)
    return np.asarray(weights / (2 * weights.sum() - 1), np.float32)


@njit(boundscheck=False, error_model="numpy")
def reflect_index(index: int, size: int) -> int:
    """Map `index` into range(size) by reflection about the first and last items."""
    if size == 1:
        return 0
    while index < 0 or index >= size:
        index = -index if index < 0 else 2 * (size - 1) - index
    return index


@njit(boundscheck=False, error_model="numpy")
def convolve_symmetric(image: F32Matrix, weights: F32Vector, output: F32Matrix) -> None:
    """Convolve columns and then rows with the even filter whose weight at distance k is `weights[k]`."""
    height, width = image.shape
    # Each pass over a row applies three distances, so the weights are padded with zeros to a multiple of three.
    radius = max((len(weights) + 1) // 3, 1) * 3
    taps = np.zeros(radius + 1, np.float32)
    for k in range(len(weights)):
        taps[k] = weights[k]
    padded = np.empty(width + 2 * radius, np.float32)
    row = padded[radius:]
    for y in range(height):
        for k in range(1, radius, 3):
            above = reflect_index(y - k, height), reflect_index(y - k - 1, height), reflect_index(y - k - 2, height)
            below = reflect_index(y + k, height), reflect_index(y + k + 1, height), reflect_index(y + k + 2, height)
            a1, a2, a3 = image[above[0]], image[above[1]], image[above[2]]
            b1, b2, b3 = image[below[0]], image[below[1]], image[below[2]]
            w0, w1, w2, w3 = taps[0], taps[k], taps[k + 1], taps[k + 2]
            if k == 1:
                center = image[y]
                for x in range(width):
                    row[x] = w0 * center[x] + w1 * (a1[x] + b1[x]) + (w2 * (a2[x] + b2[x]) + w3 * (a3[x] + b3[x]))
            else:
                for x in range(width):
                    row[x] += w1 * (a1[x] + b1[x]) + w2 * (a2[x] + b2[x]) + w3 * (a3[x] + b3[x])
        for k in range(1, radius + 1):
            padded[radius - k] = row[reflect_index(-k, width)]
            row[width - 1 + k] = row[reflect_index(width - 1 + k, width)]
        result = output[y]
        for k in range(1, radius, 3):
            left, right = padded[radius - k - 2 :], padded[radius + k :]
            w0, w1, w2, w3 = taps[0], taps[k], taps[k + 1], taps[k + 2]
            if k == 1:
                for x in range(width):
                    outer = w2 * (left[x + 1] + left[x + 5]) + w3 * (left[x] + left[x + 6])
                    result[x] = w0 * left[x + 3] + w1 * (left[x + 2] + left[x + 4]) + outer
            else:
                for x in range(width):
                    outer = w2 * (left[x + 1] + right[x + 1]) + w3 * (left[x] + right[x + 2])
                    result[x] += w1 * (left[x + 2] + right[x]) + outer


@njit(boundscheck=False, error_model="numpy")
def compute_sobel(image: F32Matrix, gradient_x: F32Matrix, gradient_y: F32Matrix) -> None:
    """Apply the 3 x 3 operator of Sobel and Feldman (1968), divided by 8 so that a ramp gives its slope."""
    height, width = image.shape
    eighth = np.float32(0.125)
    for y in range(height):
        above, row, below = image[reflect_index(y - 1, height)], image[y], image[reflect_index(y + 1, height)]
        along_x, along_y = gradient_x[y], gradient_y[y]
        for x in range(width - 2):
            falling, rising = below[x + 2] - above[x], above[x + 2] - below[x]
            horizontal, vertical = row[x + 2] - row[x], below[x + 1] - above[x + 1]
            along_x[x + 1] = eighth * (falling + rising + (horizontal + horizontal))
            along_y[x + 1] = eighth * (falling - rising + (vertical + vertical))
        for x in (0, width - 1):
            inner = reflect_index(x - 1, width)
            along_x[x] = 0
            along_y[x] = 0.25 * ((below[x] - above[x]) + (below[inner] - above[inner]))


@njit(boundscheck=False, error_model="numpy")
def downsample(image: F32Matrix, output: F32Matrix) -> None:
    """Filter with [1, 4, 6, 4, 1] / 16 and keep the even rows and columns (Burt and Adelson 1983)."""
    height, width = image.shape
    four, six, scale = np.float32(4), np.float32(6), np.float32(1 / 256)
    padded = np.empty(width + 6, np.float32)
    row = padded[2:]
    for y in range(output.shape[0]):
        a2, a1 = image[reflect_index(2 * y - 2, height)], image[reflect_index(2 * y - 1, height)]
        b1, b2 = image[reflect_index(2 * y + 1, height)], image[reflect_index(2 * y + 2, height)]
        center, result = image[2 * y], output[y]
        for x in range(width):
            row[x] = six * center[x] + four * (a1[x] + b1[x]) + (a2[x] + b2[x])
        for k in range(1, 3):
            padded[2 - k] = row[reflect_index(-k, width)]
            row[width - 1 + k] = row[reflect_index(width - 1 + k, width)]
        for x in range(len(result)):
            outer = padded[2 * x] + padded[2 * x + 4]
            result[x] = scale * (six * padded[2 * x + 2] + four * (padded[2 * x + 1] + padded[2 * x + 3]) + outer)
