"""The power spectra of four frames at once, one in each SIMD lane (Cooley and Tukey 1965).

Item i of a buffer is the four floats from index 4i. A real frame of N samples is transformed as N / 2 complex numbers.
"""

import numpy as np
from numpy import uint64

from sims.arrays import F32Vector, I32Vector
from sims.kernels import inline
from sims.lanes import Lanes, load, store

LANE_COUNT = 4


def build_bit_reversal(size: int) -> I32Vector:
    """Return each index below `size`, a power of two, with its bits reversed."""
    indices = np.zeros(1, np.int32)
    while len(indices) < size:
        indices = np.concatenate([2 * indices, 2 * indices + 1])
    return indices


def build_twiddles(fft_size: int) -> F32Vector:
    """Return exp(-2πik / fft_size) for k below fft_size / 2, as complex items."""
    angles_rad = -2 * np.pi * np.arange(fft_size // 2) / fft_size
    return np.repeat(np.stack([np.cos(angles_rad), np.sin(angles_rad)], axis=1).astype(np.float32), LANE_COUNT)


@inline
def _load_complex(buffer: F32Vector, index: int) -> tuple[Lanes, Lanes]:
    return load(buffer, uint64(8 * index)), load(buffer, uint64(8 * index + 4))


@inline
def _store_complex(buffer: F32Vector, index: int, z: tuple[Lanes, Lanes]) -> None:
    store(buffer, uint64(8 * index), z[0])
    store(buffer, uint64(8 * index + 4), z[1])


@inline
def _apply_butterfly(
    a: tuple[Lanes, Lanes], b: tuple[Lanes, Lanes], w: tuple[Lanes, Lanes]
) -> tuple[tuple[Lanes, Lanes], tuple[Lanes, Lanes]]:
    """Return a + wb and a - wb."""
    real, imaginary = w[0] * b[0] - w[1] * b[1], w[0] * b[1] + w[1] * b[0]
    return (a[0] + real, a[1] + imaginary), (a[0] - real, a[1] - imaginary)


@inline
def load_frame(frame: F32Vector, window: F32Vector, bit_reversal: I32Vector, lane: int, buffer: F32Vector) -> None:
    """Write the windowed `frame` to one `lane` of `buffer`: even samples as real parts, in bit-reversed order."""
    for i in range(len(bit_reversal)):
        target = 8 * bit_reversal[i] + lane
        buffer[uint64(target)] = frame[uint64(2 * i)] * window[uint64(2 * i)]
        buffer[uint64(target + 4)] = frame[uint64(2 * i + 1)] * window[uint64(2 * i + 1)]


@inline
def transform_in_place(buffer: F32Vector, twiddles: F32Vector) -> None:
    """Merge transforms of length `span` into longer ones. Each pass does two radix-2 stages, while two remain."""
    size, span = len(buffer) // 8, 1
    while 4 * span <= size:
        stride = size // (2 * span)
        for k in range(span):
            inner, outer = _load_complex(twiddles, 2 * k * stride), _load_complex(twiddles, k * stride)
            for group in range(stride // 2):
                i = k + 4 * span * group
                a, b = _apply_butterfly(_load_complex(buffer, i), _load_complex(buffer, i + span), inner)
                c, d = _apply_butterfly(_load_complex(buffer, i + 2 * span), _load_complex(buffer, i + 3 * span), inner)
                a, c = _apply_butterfly(a, c, outer)
                b, d = _apply_butterfly(b, d, (outer[1], -outer[0]))
                _store_complex(buffer, i, a)
                _store_complex(buffer, i + span, b)
                _store_complex(buffer, i + 2 * span, c)
                _store_complex(buffer, i + 3 * span, d)
        span *= 4
    for k in range(size - span):
        a, b = _load_complex(buffer, k), _load_complex(buffer, k + span)
        a, b = _apply_butterfly(a, b, _load_complex(twiddles, 2 * k))
        _store_complex(buffer, k, a)
        _store_complex(buffer, k + span, b)


@inline
def compute_power(buffer: F32Vector, twiddles: F32Vector, power: F32Vector) -> None:
    """Separate the transforms of the even and the odd samples, merge them, and write each |X|² to `power`."""
    size = len(buffer) // 8
    for k in range(size // 2 + 1):
        z, mirror = _load_complex(buffer, k), _load_complex(buffer, (size - k) & (size - 1))
        even, odd = (z[0] + mirror[0], z[1] - mirror[1]), (z[1] + mirror[1], mirror[0] - z[0])
        low, high = _apply_butterfly(even, odd, _load_complex(twiddles, k))
        store(power, uint64(4 * k), 0.25 * (low[0] * low[0] + low[1] * low[1]))
        store(power, uint64(4 * (size - k)), 0.25 * (high[0] * high[0] + high[1] * high[1]))
