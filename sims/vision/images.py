"""Validation of the images that the public functions take."""

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import F32Matrix


def validate_image(image: ArrayLike, name: str = "image", min_size: int = 1) -> F32Matrix:
    """Return `image` as contiguous float32 with the same values, or raise a ValueError that names it as `name`."""
    array = np.asarray(image)
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{name} must hold real numbers; got dtype {array.dtype}")
    if array.ndim != 2:
        raise ValueError(f"{name} must be a 2-D array of grey levels; got shape {array.shape}")
    if min(array.shape) < min_size:
        raise ValueError(f"{name} must be at least {min_size} x {min_size} pixels; got shape {array.shape}")
    with np.errstate(over="ignore"):
        pixels = np.require(array, np.float32, ["C", "W", "E"])
    if not np.isfinite(pixels).all():
        raise ValueError(f"{name} must be finite in float32; got NaN or infinity")
    return pixels
