"""The charts and readouts that compare the sample statistics with their theoretical values."""

import math
from functools import cached_property

import numpy as np

from sims.arrays import F32Vector, F64Vector, I32Vector
from sims.distributions.univariate import Categorical, Normal
from sims.kernels import kernel
from sims.simulation import Frame, Layer, Readouts
from sims.toolkit.layers import freeze_frame

from ..sampling import Sampler

STANDARD_NORMAL = Normal(0, 1)
Z_SCORES = np.linspace(-3, 3, 41)
PROBABILITIES = STANDARD_NORMAL.cdf(Z_SCORES)
TAIL_PROBABILITIES = np.minimum(PROBABILITIES, 1 - PROBABILITIES)
RUNNING_MEAN_EXPONENTS = np.linspace(0, 1, 120)
SAMPLE_SIZES = np.geomspace(1, 100, 40)


class SampleStatistics:
    """Builds the charts of one sampler. `normal` is the central limit theorem's distribution of its means."""

    def __init__(self, sampler: Sampler, normal: Normal | None) -> None:
        self.sampler, self.normal = sampler, normal
        self.is_categorical = isinstance(sampler.distribution, Categorical)
        self.ecdf_x = sampler.bins.edges[:-1] + 0.5 if self.is_categorical else sampler.bins.edges
        #: The sample counts at which the running mean is plotted.
        self.plotted_counts = np.rint(len(sampler.means) ** RUNNING_MEAN_EXPONENTS).astype(np.int32)
        self._sorted_means = np.zeros(0, np.float32)

    @cached_property
    def theory_layers(self) -> Frame:
        """The CDF, a band of two standard errors about the true mean, and the standard error of each sample size."""
        distribution, x = self.sampler.distribution, self.sampler.bins.edges
        cdf = {"x": x, "y": distribution.cdf(x)}
        if self.is_categorical:
            cdf = {"x": np.concatenate([x[:1], np.repeat(self.ecdf_x, 2), x[-1:]]), "y": np.repeat(cdf["y"], 2)}
        draws = self.plotted_counts * float(self.sampler.sample_size)
        margin = 2 * distribution.deviation / np.sqrt(draws)
        layers: Frame = {
            "cdf": cdf,
            "margin": {"draws": draws, "low": distribution.mean - margin, "high": distribution.mean + margin},
            "errors": {"n": SAMPLE_SIZES, "spread": distribution.deviation / np.sqrt(SAMPLE_SIZES)},
        }
        return freeze_frame(layers)

    def build_layers(self, means: F32Vector) -> Frame:
        """Return every chart's layers, where `means` are those that have reached the lower histogram."""
        spread: Layer = {}
        if len(means) > 1:
            spread = {"n": [self.sampler.sample_size], "spread": [describe_means(means)["error_found"]]}
        return self.theory_layers | {
            "seen_cdf": self._build_ecdf_layer(),
            "running": self._build_running_mean_layer(),
            "spread": spread,
            "quantiles": self._build_quantile_layer(means),
        }

    def _build_ecdf_layer(self) -> Layer:
        """Return the empirical CDF of the draws so far."""
        sampler = self.sampler
        ecdf = sampler.counts[:-1].cumsum() / max(1, sampler.sample_count * sampler.sample_size)
        point_count = len(self.ecdf_x) if sampler.sample_count else 0
        return {"x": self.ecdf_x[:point_count], "y": ecdf[self.is_categorical :][:point_count]}

    def _build_running_mean_layer(self) -> Layer:
        sampler, size = self.sampler, len(self.plotted_counts) + 1
        draws, means = np.empty(size), np.empty(size)
        count = trace_running_mean(
            sampler.means[: sampler.sample_count], self.plotted_counts, sampler.sample_size, draws, means
        )
        return {"draws": draws[:count], "mean": means[:count]}

    def _build_quantile_layer(self, means: F32Vector) -> Layer:
        """Return a normal Q-Q plot of the standardised means."""
        if self.normal is None:
            return {}
        is_resolved, sorted_means = TAIL_PROBABILITIES * len(means) >= 1, self._sort_means(means)
        quantiles = sorted_means.take((PROBABILITIES[is_resolved] * len(means)).astype(np.int32))
        return {"normal": Z_SCORES[is_resolved], "found": (quantiles - self.normal.mean) / self.normal.deviation}

    def _sort_means(self, means: F32Vector) -> F32Vector:
        """Return `means`, which are a prefix of the sampler's, in ascending order."""
        previous = self._sorted_means if len(self._sorted_means) <= len(means) else means[:0]
        if len(previous) < len(means) or previous is not self._sorted_means:
            self._sorted_means = np.concatenate([previous, means[len(previous) :]])
            # The stable sort is Timsort, which takes linear time for the part that is already sorted.
            self._sorted_means.sort(kind="stable")
        return self._sorted_means


@kernel(boundscheck=False)
def trace_running_mean(
    sample_means: F32Vector, plotted_counts: I32Vector, sample_size: int, draws: F64Vector, means: F64Vector
) -> int:
    """Write the mean of the first samples, at each of `plotted_counts` and at the end. Return the number of points."""
    total, summed_count, point_count = 0.0, 0, 0
    while summed_count < len(sample_means):
        end = len(sample_means)
        if point_count < len(plotted_counts):
            end = min(end, plotted_counts[point_count])
        for i in range(summed_count, end):
            total += sample_means[i]
        draws[point_count], means[point_count] = end * sample_size, total / end
        summed_count, point_count = end, point_count + 1
    return point_count


@kernel(reorder=True, boundscheck=False)
def compute_central_moments(values: F32Vector, moments: F64Vector) -> None:
    """Set `moments` to the mean, and the second and third moments about it."""
    total = squares = cubes = 0.0
    for i in range(len(values)):
        total += np.float64(values[i])
    mean = total / len(values)
    for i in range(len(values)):
        residual = np.float64(values[i]) - mean
        squares += residual * residual
        cubes += residual * residual * residual
    moments[0], moments[1], moments[2] = mean, squares / len(values), cubes / len(values)


def describe_means(means: F32Vector) -> Readouts:
    """Return the observed mean, standard deviation and skewness."""
    if len(means) < 2:
        return dict.fromkeys(("mean_found", "error_found", "skewness_found"), "–")
    moments = np.empty(3)
    compute_central_moments(means, moments)
    mean, variance, third_moment = moments.tolist()
    return {
        "mean_found": mean,
        "error_found": math.sqrt(variance * len(means) / (len(means) - 1)),
        "skewness_found": third_moment / variance**1.5 if variance else "–",
    }


def compute_moments(sampler: Sampler, means: F32Vector) -> Readouts:
    """Return the distribution's moments, and the observed and theoretical moments of the means."""
    distribution, root_n = sampler.distribution, math.sqrt(sampler.sample_size)
    skewness = round(distribution.skewness / root_n, 9) if distribution.deviation else "–"
    return describe_means(means) | {
        "mean": distribution.mean,
        "deviation": distribution.deviation,
        "error": distribution.deviation / root_n,
        "skewness": skewness,
    }
