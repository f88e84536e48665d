"""Resamples images through an affine or projective map. A kernel's `matrix` maps output pixels to source pixels."""

import math

import numpy as np
from numba import njit
from numpy.lib.stride_tricks import as_strided
from numpy.typing import ArrayLike

from ..arrays import F32Matrix, F64Matrix, U8Cube, U8Vector
from .images import validate_image
from .sampling import clamp


def warp_image(image: ArrayLike, matrix: ArrayLike, output_shape: tuple[int, int] | None = None) -> F32Matrix:
    """Move each pixel (x, y) of `image` to `matrix @ (x, y, 1)`, with bilinear interpolation and a replicated border.

    `matrix` is 3 x 3, or 2 x 3 if it is affine. `output_shape` is (height, width), and by default that of `image`.
    """
    source, forward = validate_image(image), np.array(matrix, np.float64)
    if forward.shape == (2, 3):
        forward = np.vstack([forward, [0, 0, 1]])
    if forward.shape != (3, 3):
        raise ValueError(f"matrix must have shape (3, 3) or (2, 3); got {forward.shape}")
    if not np.isfinite(forward).all():
        raise ValueError("matrix must be finite; got NaN or infinity")
    shape = source.shape if output_shape is None else output_shape
    if np.shape(shape) != (2,) or not all(isinstance(size, int | np.integer) and size > 0 for size in shape):
        raise ValueError(f"output_shape must be a positive integer (height, width); got {output_shape}")
    forward /= np.abs(forward).max() or 1.0
    cofactors = np.cross(forward[[1, 2, 0]], forward[[2, 0, 1]])
    terms = forward[2] * cofactors[2]
    if abs(terms.sum()) <= 1e-14 * np.abs(terms).sum():
        raise ValueError("matrix is singular")
    output = np.empty(shape, np.float32)
    warp_gray(source, np.ascontiguousarray(cofactors.T / np.abs(cofactors).max()), output)
    return output


@njit(boundscheck=False, error_model="numpy")
def warp_gray(source: F32Matrix, matrix: F64Matrix, output: F32Matrix) -> None:
    """Set each pixel (x, y) of `output` to the bilinear sample of `source` at `matrix @ (x, y, 1)`."""
    (height, width), count = source.shape, output.shape[1]
    if width == 1:
        # A column has no horizontal pairs, so it is doubled.
        doubled = np.empty((height, 2), np.float32)
        for y in range(height):
            doubled[y, 0] = doubled[y, 1] = source[y, 0]
        source = doubled
    stride = source.shape[1]
    # Item k of `pairs` holds the pixels k and k + 1, so one load fetches both.
    pairs = as_strided(source.reshape(source.size)[:2].view(np.uint64), (source.size - 1,), (4,))
    row_step = np.uint32(stride if height > 1 else 0)
    upper_pairs, lower_pairs = np.empty(count, np.uint64), np.empty(count, np.uint64)
    above, below = upper_pairs.view(np.float32), lower_pairs.view(np.float32)
    zero, max_x, max_y = np.float32(0), np.float32(width - 1), np.float32(height - 1)
    last_left, last_top = np.float32(max(width - 2, 0)), np.float32(max(height - 2, 0))
    x_slope, y_slope, w_slope = np.float32(matrix[0, 0]), np.float32(matrix[1, 0]), np.float32(matrix[2, 0])
    offsets, x_weights, y_weights = np.empty(count, np.uint32), np.empty(count, np.float32), np.empty(count, np.float32)
    columns = np.empty(count, np.float32)
    for x in range(count):
        columns[x] = x
    for y in range(output.shape[0]):
        x_start, y_start = np.float32(matrix[0, 1] * y + matrix[0, 2]), np.float32(matrix[1, 1] * y + matrix[1, 2])
        w_start = np.float32(matrix[2, 1] * y + matrix[2, 2])
        # The gather cannot vectorise, so the coordinates and the blend have loops of their own.
        for x in range(count):
            scale = np.float32(1) / (w_start + w_slope * columns[x])
            source_x = clamp((x_start + x_slope * columns[x]) * scale, zero, max_x)
            source_y = clamp((y_start + y_slope * columns[x]) * scale, zero, max_y)
            left, top = np.floor(source_x), np.floor(source_y)
            left, top = last_left if last_left < left else left, last_top if last_top < top else top
            offsets[x] = np.int32(top) * stride + np.int32(left)
            x_weights[x], y_weights[x] = source_x - left, source_y - top
        for x in range(count):
            upper_pairs[x], lower_pairs[x] = pairs[offsets[x]], pairs[np.uint32(offsets[x] + row_step)]
        row = output[y]
        for x in range(count):
            upper = above[2 * x] + x_weights[x] * (above[2 * x + 1] - above[2 * x])
            lower = below[2 * x] + x_weights[x] * (below[2 * x + 1] - below[2 * x])
            row[x] = upper + y_weights[x] * (lower - upper)


@njit(boundscheck=False, error_model="numpy")
def clip_span(start: float, stop: float, slope: float, intercept: float) -> tuple[float, float]:
    """Return the part of the interval [start, stop] in which `slope * x + intercept` is positive."""
    if slope > 0:
        return clamp(-intercept / slope, start, stop), stop
    if slope < 0:
        return start, clamp(-intercept / slope, start, stop)
    return start, stop if intercept > 0 else start


@njit(boundscheck=False, error_model="numpy")
def interpolate_bytes(pixels: U8Vector, offset: int, steps: tuple[int, int], x_weight: int, y_weight: int) -> int:
    """Interpolate from `pixels[offset]` to the items `steps` after it. Weights and result have 16 bits of fraction."""
    a, b = np.int64(pixels[np.uint32(offset)]), np.int64(pixels[np.uint32(offset + steps[0])])
    c, d = np.int64(pixels[np.uint32(offset + steps[1])]), np.int64(pixels[np.uint32(offset + steps[0] + steps[1])])
    upper, lower = (a << 16) + (b - a) * x_weight, (c << 16) + (d - c) * x_weight
    return int(upper + ((lower - upper) * y_weight >> 16))


@njit(boundscheck=False, error_model="numpy")
def composite_warped(source: U8Cube, matrix: F64Matrix, output: U8Cube, opacity: float) -> None:
    """Blend `source`, sampled at `matrix @ (x, y, 1)`, over each pixel (x, y) of `output` for which that has w > 0.

    Both are RGB or RGBA. The alpha of `source` is applied, and that of `output` is unchanged.
    """
    height, width, channel_count = source.shape
    pixels, target = source.reshape(source.size), output.reshape(output.size)
    max_u, max_v, alpha_scale = width - 1.0, height - 1.0, clamp(opacity, 0.0, 1.0) / 255
    x_slope, y_slope, w_slope = matrix[0, 0], matrix[1, 0], matrix[2, 0]
    for y in range(output.shape[0]):
        x_start, y_start = matrix[0, 1] * y + matrix[0, 2], matrix[1, 1] * y + matrix[1, 2]
        w_start = matrix[2, 1] * y + matrix[2, 2]
        # Each edge of the source bounds the row on one side: -w < u < width * w, and likewise for v.
        start, stop = clip_span(0.0, float(output.shape[1]), x_slope + w_slope, x_start + w_start)
        start, stop = clip_span(start, stop, y_slope + w_slope, y_start + w_start)
        start, stop = clip_span(start, stop, width * w_slope - x_slope, width * w_start - x_start)
        start, stop = clip_span(start, stop, height * w_slope - y_slope, height * w_start - y_start)
        for x in range(max(math.ceil(start), 0), math.ceil(stop)):
            scale = 1 / (w_start + w_slope * x)
            u, v = (x_start + x_slope * x) * scale, (y_start + y_slope * x) * scale
            # Coordinates, weights and alpha are fixed-point, with 16 bits of fraction.
            fixed_u, fixed_v = int(clamp(u, 0.0, max_u) * 65536), int(clamp(v, 0.0, max_v) * 65536)
            left, top, x_weight, y_weight = fixed_u >> 16, fixed_v >> 16, fixed_u & 65535, fixed_v & 65535
            offset = (top * width + left) * channel_count
            steps = channel_count if x_weight else 0, width * channel_count if y_weight else 0
            alpha = 255 << 16
            if channel_count == 4:
                alpha = interpolate_bytes(pixels, offset + 3, steps, x_weight, y_weight)
                if alpha == 0:
                    continue
            coverage = clamp(min(u + 1, width - u), 0.0, 1.0) * clamp(min(v + 1, height - v), 0.0, 1.0)
            alpha = int(alpha * coverage * alpha_scale + 0.5)
            for channel in range(3):
                index = np.uint32((y * output.shape[1] + x) * output.shape[2] + channel)
                value = interpolate_bytes(pixels, offset + channel, steps, x_weight, y_weight)
                target[index] = (alpha * value + ((65536 - alpha) * target[index] << 16) + (1 << 31)) >> 32
