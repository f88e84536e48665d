"""A colour picture from a file, a sample or the camera."""

from functools import cached_property
from typing import Any

import numpy as np

from sims.arrays import F32Matrix, F32Vector, U8Cube, U8Vector
from sims.kernels import kernel
from sims.toolkit.stored_work import Part


class Picture:
    """Pixels with rows from the top. `pixels` is uint8, or float from 0 to 1, and grey (2-D) or RGB (3-D).

    Copy `rgb` or `gray` before writing to it: `gray` and `to_work` are computed once.
    """

    def __init__(self, pixels: Any, is_live: bool = False) -> None:
        array = np.asarray(pixels)
        if not (array.size and (array.ndim == 2 or array.shape[2:] == (3,))):
            raise ValueError(f"pixels must have shape (height, width) or (height, width, 3); got {array.shape}")
        if array.dtype.kind == "f":
            if not np.isfinite(array).all():
                raise ValueError("pixels must be finite")
            array = (array.clip(0, 1) * 255 + 0.5).astype(np.uint8)
        elif array.dtype != np.uint8:
            raise ValueError(f"pixels must be uint8, or float from 0 to 1; got {array.dtype}")
        if array.ndim == 2:
            array = np.stack([array] * 3, axis=-1)
        #: sRGB levels, as a C-contiguous uint8 array of shape (height, width, 3).
        self.rgb: U8Cube = array if array.flags.carray else array.copy()
        #: Whether this is a frame from the camera.
        self.is_live = is_live

    @property
    def height(self) -> int:
        """The number of rows."""
        return self.rgb.shape[0]

    @property
    def width(self) -> int:
        """The number of columns."""
        return self.rgb.shape[1]

    @cached_property
    def gray(self) -> F32Matrix:
        """Luma from 0 to 1, as float32 of shape (height, width)."""
        luma = np.empty(self.height * self.width, np.float32)
        compute_luma(self.rgb.reshape(-1), luma)
        return luma.reshape(self.height, self.width)

    def to_work(self) -> Part | None:
        """Return a value for `save_work`, which is encoded only once. A camera frame, never stored, gives None."""
        return None if self.is_live else self._part

    @cached_property
    def _part(self) -> Part:
        return Part.encode({"rgb": self.rgb})

    @classmethod
    def from_work(cls, work: Part) -> Picture:
        """Return the picture that `to_work` stored, for `restore_work`."""
        picture = cls(work.decode()["rgb"])
        picture._part = work
        return picture


@kernel(boundscheck=False)
def compute_luma(rgb: U8Vector, luma: F32Vector) -> None:
    """Weight the channels as in ITU-R BT.601, section 2.5.1. The sum is in integers, so that white is exactly 1."""
    for index in range(luma.size):
        total = 299 * np.int32(rgb[3 * index]) + 587 * np.int32(rgb[3 * index + 1]) + 114 * np.int32(rgb[3 * index + 2])
        luma[index] = np.float32(np.int32(total)) / np.float32(255_000)
