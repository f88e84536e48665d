"""Takes samples of n draws, counts the draws into bins, and keeps the mean of each sample."""

import math
from typing import NamedTuple

import numpy as np

from sims import chance
from sims.arrays import F32Vector, F64Vector, I32Vector
from sims.distributions.inverse_transform import fast_floor, fill_uniform
from sims.distributions.univariate import Distribution
from sims.kernels import kernel

#: The approximate number of draws in a batch, which fits in the CPU cache.
BATCH_SIZE = 20_000
TARGET_BIN_COUNT = 50


@kernel(boundscheck=False)
def accumulate_histogram(
    values: F32Vector, low: float, width: float, bin_indices: I32Vector, counts: I32Vector
) -> None:
    """Add `values` to `counts`, whose ends are the underflow and the overflow. `bin_indices` is scratch."""
    last, scale, start = np.float32(len(counts) - 1), np.float32(1 / width), np.float32(low - width)
    for i in range(len(values)):
        bin_index = (values[i] - start) * scale
        bin_index = bin_index if bin_index > np.float32(0) else np.float32(0)
        bin_indices[i] = fast_floor(bin_index if bin_index < last else last)
    for bin_index in bin_indices[: len(values)]:
        counts[np.uint32(bin_index)] += 1


@kernel(reorder=True, boundscheck=False)
def compute_means(values: F32Vector, sample_size: int, means: F32Vector) -> None:
    """Set `means` to the mean of each consecutive `sample_size` values."""
    for j in range(len(means)):
        sample, total = values[j * sample_size : (j + 1) * sample_size], np.float32(0)
        for i in range(len(sample)):
            total += sample[i]
        means[j] = total / np.float64(sample_size)


class Bins(NamedTuple):
    """Adjacent intervals of equal width."""

    low: float
    width: float
    bin_count: int

    @classmethod
    def from_range(cls, low: float, high: float, lattice_step: float = 0.0) -> Bins:
        """Cover `low` to `high`. Each bin has equally many multiples of any `lattice_step`, to avoid aliasing."""
        if not lattice_step:
            return cls(low, (high - low) / TARGET_BIN_COUNT, TARGET_BIN_COUNT)
        first, last = math.floor(low / lattice_step + 0.501), math.ceil(high / lattice_step - 0.501)
        steps_per_bin = max(1, round((last - first) / (1.4 * TARGET_BIN_COUNT)))
        return cls(
            (first - 0.5) * lattice_step, steps_per_bin * lattice_step, max(0, last - first) // steps_per_bin + 1
        )

    @property
    def high(self) -> float:
        return self.low + self.bin_count * self.width

    @property
    def edges(self) -> F64Vector:
        return self.low + self.width * np.arange(self.bin_count + 1.0)

    def histogram(self, values: F32Vector) -> I32Vector:
        """Return the underflow, the count in each bin, and the overflow."""
        counts = np.zeros(self.bin_count + 2, np.int32)
        accumulate_histogram(values, self.low, self.width, np.empty(len(values), np.int32), counts)
        return counts


def derive_key(seed: int) -> int:
    """Return the generator's key for `seed`."""
    return int(chance.uniform(seed, 1, 1)[0, 0] * 2**32)


class Sampler:
    """Takes up to `max_samples` samples. For any distribution, one `key` gives draws at the same quantiles."""

    def __init__(self, distribution: Distribution, bins: Bins, sample_size: int, max_samples: int, key: int) -> None:
        self.distribution, self.bins, self.sample_size, self.key = distribution, bins, sample_size, key
        #: Samples are generated a batch ahead, and are binned only when `counts` is read.
        self.binned_count = self.sample_count = self.generated_count = 0
        self._counts = np.zeros(bins.bin_count + 2, np.int32)
        self.means = np.zeros(max_samples, np.float32)
        self.batch = np.empty(max(1, BATCH_SIZE // sample_size) * sample_size, np.float32)
        self.bin_indices = np.empty(len(self.batch), np.int32)

    def fill_draws(self, first: int, out: F32Vector, stride: int = 1) -> F32Vector:
        """Fill `out` with the draws at indices `first`, `first + stride` and so on."""
        fill_uniform(self.key, first, stride, out)
        self.distribution.invert(out)
        return out

    def sample_until(self, total: int) -> None:
        """Take samples until there are `total`, or `max_samples`."""
        self.sample_count = max(self.sample_count, min(total, len(self.means)))
        while self.generated_count < self.sample_count:
            self._bin_until(self.generated_count)
            self._generate_batch()

    @property
    def counts(self) -> I32Vector:
        """The histogram of the draws so far, with the underflow and the overflow at its ends."""
        self._bin_until(self.sample_count)
        return self._counts

    def _bin_until(self, total: int) -> None:
        if draw_count := (total - self.binned_count) * self.sample_size:
            first = self.binned_count * self.sample_size % len(self.batch)
            accumulate_histogram(
                self.batch[first : first + draw_count], self.bins.low, self.bins.width, self.bin_indices, self._counts
            )
            self.binned_count = total

    def _generate_batch(self) -> None:
        means = self.means[self.generated_count : self.generated_count + len(self.batch) // self.sample_size]
        compute_means(
            self.fill_draws(self.generated_count * self.sample_size, self.batch[: len(means) * self.sample_size]),
            self.sample_size,
            means,
        )
        self.generated_count += len(means)
