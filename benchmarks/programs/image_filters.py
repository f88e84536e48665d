"""Filters of grayscale and RGB images."""
# ruff: noqa: ANN001, ANN002, ANN201
# mypy: ignore-errors

import math

import numpy as np
from numba import float32, njit, prange, vectorize


def create_image(size, *channel_shape):
    return np.random.default_rng(1).integers(0, 256, (size, size, *channel_shape), dtype=np.uint8)


@njit(parallel=True, fastmath=True)
def convolve_image(image, kernel):
    height, width, channel_count = image.shape
    radius = len(kernel) // 2
    output = np.zeros(image.shape, dtype=np.float32)
    for y in prange(height):
        for x in range(width):
            for channel in range(channel_count):
                total = 0.0
                for dy in range(-radius, radius + 1):
                    for dx in range(-radius, radius + 1):
                        row, column = min(max(y + dy, 0), height - 1), min(max(x + dx, 0), width - 1)
                        total += image[row, column, channel] * kernel[dy + radius, dx + radius]
                output[y, x, channel] = total
    return output


def create_blur_arguments(size):
    weights = np.array([1, 4, 6, 4, 1]) / 16
    return create_image(size, 3), np.outer(weights, weights)


@njit
def detect_edges(image):
    """Return the magnitude of the Sobel gradient."""
    p = image.astype(np.float64)
    gx = p[:-2, 2:] + 2 * p[1:-1, 2:] + p[2:, 2:] - p[:-2, :-2] - 2 * p[1:-1, :-2] - p[2:, :-2]
    gy = p[2:, :-2] + 2 * p[2:, 1:-1] + p[2:, 2:] - p[:-2, :-2] - 2 * p[:-2, 1:-1] - p[:-2, 2:]
    return np.minimum(np.sqrt(gx**2 + gy**2) / 4, 255).astype(np.uint8)


@njit(cache=True)
def filter_median(image, radius):
    output = image.copy()
    for y in range(radius, image.shape[0] - radius):
        for x in range(radius, image.shape[1] - radius):
            window = np.sort(image[y - radius : y + radius + 1, x - radius : x + radius + 1].flatten())
            output[y, x] = window[window.size // 2]
    return output


@njit("uint8[:, ::1](uint8[:, ::1])", nogil=True)
def dither_image(image):
    """Use Floyd-Steinberg error diffusion."""
    height, width = image.shape
    levels = image / 255.0
    output = np.zeros((height, width), np.uint8)
    for y in range(height):
        for x in range(width):
            level = 1.0 if levels[y, x] > 0.5 else 0.0
            error = levels[y, x] - level
            output[y, x] = int(255 * level)
            if x + 1 < width:
                levels[y, x + 1] += error * 7 / 16
            if y + 1 < height:
                levels[y + 1, x] += error * 5 / 16
                if x > 0:
                    levels[y + 1, x - 1] += error * 3 / 16
                if x + 1 < width:
                    levels[y + 1, x + 1] += error / 16
    return output


@vectorize([float32(float32, float32)])
def blend_soft_light(base, overlay):
    if overlay < 0.5:
        return 2 * base * overlay + base * base * (1 - 2 * overlay)
    return 2 * base * (1 - overlay) + math.sqrt(base) * (2 * overlay - 1)


def create_layers(size):
    return create_image(size, 3).astype(np.float32) / 255, np.linspace(0, 1, size, dtype=np.float32)[:, None, None]


PROGRAMS = {
    "gaussian_blur": (convolve_image, create_blur_arguments, 24, 240),
    "sobel": (detect_edges, lambda size: (create_image(size),), 100, 900),
    "median": (filter_median, lambda size: (create_image(size), 1), 18, 150),
    "dither": (dither_image, lambda size: (create_image(size),), 90, 900),
    "soft_light": (blend_soft_light, create_layers, 200, 1_400),
}
