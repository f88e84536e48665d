"""Validates the arguments of the audio functions."""

from typing import Any

import numpy as np

from sims.arrays import F32Vector
from sims.kernels import kernel
from sims.validation import check_integer

#: A larger sample could overflow a float32 power spectrum.
MAX_AMPLITUDE = 1e12


def check_sample_rate(sample_rate: Any) -> int:
    """Return `sample_rate`, in hertz, as an int."""
    return check_integer("sample_rate", sample_rate, 1000, 384_000)


def check_samples(samples: Any) -> F32Vector:
    """Return mono `samples` as a contiguous, writable float32 array, or raise ValueError."""
    array = np.asarray(samples)
    if array.ndim != 1 or array.dtype.kind not in "fiu":
        raise ValueError(f"samples must be a 1-D array of real numbers; got shape {array.shape}, dtype {array.dtype}")
    if array.dtype != np.float32 or not array.flags.carray:
        with np.errstate(over="ignore"):
            array = np.array(array, np.float32)
    if _count_invalid_samples(array):
        raise ValueError(f"samples must be finite, with a magnitude of at most {MAX_AMPLITUDE:g}")
    return array


@kernel(boundscheck=False)
def _count_invalid_samples(samples: F32Vector) -> int:
    """NumPy's `min` and `max` do not vectorise in the browser."""
    count = np.int32(0)
    for i in range(len(samples)):
        count = np.int32(count + np.int32(not abs(samples[i]) <= np.float32(MAX_AMPLITUDE)))
    return int(count)
