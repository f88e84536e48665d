"""The mel scale, and triangular filters that are evenly spaced on it."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sims.arrays import F64Matrix, F64Vector
from sims.validation import check_integer

from .validation import check_sample_rate

#: Slaney's scale (Auditory Toolbox, 1998) is linear up to this point, and logarithmic above it.
BREAK_HZ, BREAK_MEL = 1000.0, 15.0
LOG_STEP = math.log(6.4) / 27
MAX_FFT_SIZE, MAX_FILTER_COUNT = 16_384, 512


def hz_to_mel(frequency_hz: ArrayLike, htk: bool = False) -> Any:
    """Convert to Slaney's mel scale or, if `htk`, to that of the HTK Book (Young et al.)."""
    hz = np.asarray(frequency_hz, np.float64)
    if htk:
        return 2595 * np.log10(1 + hz / 700)
    return np.minimum(hz, BREAK_HZ) * BREAK_MEL / BREAK_HZ + np.log(np.maximum(hz, BREAK_HZ) / BREAK_HZ) / LOG_STEP


def mel_to_hz(mels: ArrayLike, htk: bool = False) -> Any:
    """Invert `hz_to_mel`."""
    mel = np.asarray(mels, np.float64)
    if htk:
        return 700 * (10 ** (mel / 2595) - 1)
    return np.minimum(mel, BREAK_MEL) * BREAK_HZ / BREAK_MEL * np.exp(LOG_STEP * np.maximum(mel - BREAK_MEL, 0))


def compute_filter_edges(sample_rate: int, filter_count: int, htk: bool = False) -> F64Vector:
    """Return frequencies in hertz from 0 to Nyquist. Filter m rises from edge m to m + 1, and falls to m + 2."""
    edge_count = check_integer("filter_count", filter_count, 1, MAX_FILTER_COUNT) + 2
    return np.asarray(mel_to_hz(np.linspace(0, hz_to_mel(check_sample_rate(sample_rate) / 2, htk), edge_count), htk))


def build_mel_filters(sample_rate: int, fft_size: int = 512, filter_count: int = 40, htk: bool = False) -> F64Matrix:
    """Return weights[filter][bin]: triangles of unit area in hertz, as in `librosa.filters.mel`."""
    edges_hz = compute_filter_edges(sample_rate, filter_count, htk)[:, None]
    bins_hz = np.arange(check_integer("fft_size", fft_size, 2, MAX_FFT_SIZE) // 2 + 1) * (sample_rate / fft_size)
    low, center, high = edges_hz[:-2], edges_hz[1:-1], edges_hz[2:]
    triangles = np.maximum(0, np.minimum((bins_hz - low) / (center - low), (high - bins_hz) / (high - center)))
    if not triangles.any(axis=1).all():
        raise ValueError(f"filter_count={filter_count} is too large for fft_size={fft_size}: a filter covers no bin")
    return np.asarray(triangles * 2 / (high - low))
