"""Bilinear interpolation. Pixel centres are at integer (x, y), and the border is replicated outside the image."""

from numba import njit

from ..arrays import F32Matrix


@njit(boundscheck=False, error_model="numpy")
def clamp(value: float, minimum: float, maximum: float) -> float:
    """Limit `value` to a range, and map NaN to `minimum`. The result has the arguments' precision."""
    value = value if value > minimum else minimum
    return value if value < maximum else maximum


@njit(boundscheck=False, error_model="numpy")
def locate_cell(coordinate: float, size: int) -> tuple[int, int, float]:
    """Return the pixel indices on each side of `coordinate`, on an axis of `size` pixels, and the second's weight."""
    clamped = clamp(coordinate, 0.0, size - 1.0)
    index = int(clamped)
    return index, min(index + 1, size - 1), clamped - index


@njit(boundscheck=False, error_model="numpy")
def sample_bilinear(image: F32Matrix, x: float, y: float) -> float:
    """Return the value of `image` at (x, y)."""
    left, right, x_weight = locate_cell(x, image.shape[1])
    top, bottom, y_weight = locate_cell(y, image.shape[0])
    upper = image[top, left] + x_weight * (image[top, right] - image[top, left])
    lower = image[bottom, left] + x_weight * (image[bottom, right] - image[bottom, left])
    return upper + y_weight * (lower - upper)
