"""Mel-frequency cepstral coefficients (Davis and Mermelstein 1980), with the conventions of librosa."""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy import float32, uint64
from numpy.typing import ArrayLike

from sims.arrays import F32Matrix, F32Vector, I32Matrix, I32Vector
from sims.kernels import inline, kernel
from sims.lanes import four, load, store
from sims.validation import check_integer

from .fft import LANE_COUNT, build_bit_reversal, build_twiddles, compute_power, load_frame, transform_in_place
from .mel import MAX_FFT_SIZE, build_mel_filters, compute_filter_edges
from .validation import check_samples

#: The lower bound on a filter's energy, which keeps its logarithm finite.
MIN_ENERGY = 1e-10
#: Converts the natural logarithm of a power to decibels.
LOG_TO_DB = 10 / math.log(10)


class Analysis(NamedTuple):
    """The result of each stage, with a row for each frame."""

    #: |X|² in each bin, from 0 Hz to Nyquist. It has no rows unless it was requested.
    power: F32Matrix
    mel_db: F32Matrix
    mfcc: F32Matrix


class MelAnalyser:
    """The tables for one set of parameters. A filter is raised to at most `range_db` below its frame's largest."""

    def __init__(
        self,
        sample_rate: int,
        fft_size: int = 512,
        filter_count: int = 40,
        coefficient_count: int = 13,
        htk: bool = False,
        range_db: float = math.inf,
    ) -> None:
        if check_integer("fft_size", fft_size, 4, MAX_FFT_SIZE).bit_count() != 1:
            raise ValueError(f"fft_size must be a power of two; got {fft_size}")
        if not range_db > 0:
            raise ValueError(f"range_db must be positive; got {range_db!r}")
        self.fft_size, self.range_db = int(fft_size), float(range_db)
        self.filters = build_mel_filters(sample_rate, fft_size, filter_count, htk).astype(np.float32)
        self.edges_hz = compute_filter_edges(sample_rate, filter_count, htk)
        #: The periodic Hann window.
        self.window = (np.sin(np.pi * np.arange(fft_size) / fft_size) ** 2).astype(np.float32)
        orders = np.arange(check_integer("coefficient_count", coefficient_count, 1, filter_count))[:, None]
        cosines = np.cos(np.pi * orders * (np.arange(filter_count) + 0.5) / filter_count)
        #: The orthonormal DCT-II, by coefficient and filter. `mfcc @ dct` is the smoothed `mel_db`.
        self.dct = (cosines * np.sqrt(np.where(orders, 2, 1) / filter_count)).astype(np.float32)
        first_bins, bin_counts = (self.filters > 0).argmax(axis=1), (self.filters > 0).sum(axis=1)
        self._bin_ranges = np.stack([first_bins, first_bins + bin_counts], axis=1).astype(np.int32)
        self._bit_reversal, self._twiddles = build_bit_reversal(fft_size // 2), build_twiddles(fft_size)

    def analyse_samples(self, samples: ArrayLike, hop_length: int, keep_power: bool = True) -> Analysis:
        """Analyse each whole frame of `samples`. Frame i starts at sample i × `hop_length`, with no padding."""
        signal, hop_length = check_samples(samples), check_integer("hop_length", hop_length, 1, 2**31 - 1)
        if len(signal) < self.fft_size:
            raise ValueError(f"samples must have at least fft_size={self.fft_size} values; got {len(signal)}")
        frame_count, (filter_count, bin_count) = 1 + (len(signal) - self.fft_size) // hop_length, self.filters.shape
        analysis = Analysis(
            np.empty((frame_count if keep_power else 0, bin_count), np.float32),
            np.empty((frame_count, filter_count), np.float32),
            np.empty((frame_count, len(self.dct)), np.float32),
        )
        tables = self.window, self._bit_reversal, self._twiddles, self.filters, self._bin_ranges, self.dct
        scratch = np.zeros(LANE_COUNT * (self.fft_size + bin_count + filter_count), np.float32)
        _analyse_frames(signal, hop_length, *tables, self.range_db, scratch, *analysis)
        return analysis


_get_analyser = lru_cache(maxsize=4, typed=True)(MelAnalyser)


def compute_mfcc(samples: ArrayLike, sample_rate: int, hop_length: int = 160, **options: Any) -> F32Matrix:
    """Return mfcc[frame][coefficient]. The `options` are those of `MelAnalyser`."""
    return _get_analyser(sample_rate, **options).analyse_samples(samples, hop_length, keep_power=False).mfcc


@kernel(boundscheck=False)
def _analyse_frames(
    samples: F32Vector,
    hop_length: int,
    window: F32Vector,
    bit_reversal: I32Vector,
    twiddles: F32Vector,
    filters: F32Matrix,
    bin_ranges: I32Matrix,
    dct: F32Matrix,
    range_db: float,
    scratch: F32Vector,
    power: F32Matrix,
    mel_db: F32Matrix,
    mfcc: F32Matrix,
) -> None:
    """Fill `power`, `mel_db` and `mfcc`, four frames at a time."""
    spectrum_start, levels_start = 4 * len(window), len(scratch) - 4 * len(filters)
    buffer, spectrum, levels = scratch[:spectrum_start], scratch[spectrum_start:levels_start], scratch[levels_start:]
    for first in range(0, len(mfcc), LANE_COUNT):
        lane_count = min(LANE_COUNT, len(mfcc) - first)
        for lane in range(lane_count):
            load_frame(samples[(first + lane) * hop_length :], window, bit_reversal, lane, buffer)
        transform_in_place(buffer, twiddles)
        compute_power(buffer, twiddles, spectrum)
        _apply_filters(spectrum, filters, bin_ranges, range_db, levels)
        for i in range(len(levels)):
            levels[i] = float32(LOG_TO_DB) * np.log(levels[i])
        _apply_dct(levels, dct, mfcc[first : first + lane_count])
        _copy_lanes(levels, mel_db[first : first + lane_count])
        _copy_lanes(spectrum, power[first : first + lane_count])


@inline
def _apply_filters(
    spectrum: F32Vector, filters: F32Matrix, bin_ranges: I32Matrix, range_db: float, energies: F32Vector
) -> None:
    """Sum the power under each filter, and raise it to at most `range_db` below the largest sum."""
    largest = four(0.0)
    for m in range(len(filters)):
        energy = four(0.0)
        for k in range(bin_ranges[m, 0], bin_ranges[m, 1]):
            energy += filters[m, uint64(k)] * load(spectrum, uint64(4 * k))
        store(energies, uint64(4 * m), energy)
        largest = max(largest, energy)
    minimum = max(largest * 10.0 ** (-range_db / 10), four(MIN_ENERGY))
    for m in range(len(filters)):
        store(energies, uint64(4 * m), max(load(energies, uint64(4 * m)), minimum))


@inline
def _apply_dct(levels: F32Vector, dct: F32Matrix, rows: F32Matrix) -> None:
    """Write the cosine transform of each lane of `levels` to one of `rows`."""
    for order in range(len(dct)):
        total = four(0.0)
        for m in range(dct.shape[1]):
            total += dct[order, m] * load(levels, uint64(4 * m))
        for lane in range(len(rows)):
            rows[lane, order] = total[lane]


@inline
def _copy_lanes(items: F32Vector, rows: F32Matrix) -> None:
    for lane in range(len(rows)):
        for i in range(rows.shape[1]):
            rows[lane, i] = items[uint64(4 * i + lane)]
