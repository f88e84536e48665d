"""The stage: a histogram of the draws, above a histogram of the sample means."""

import math

import numpy as np

from sims.arrays import F32Vector, I32Vector
from sims.distributions.univariate import Normal
from sims.pointer import View
from sims.simulation import Frame, Layer
from sims.toolkit.layers import freeze_frame, transpose_rows
from sims.toolkit.viewport import Viewport

from ..families import MAX_CURVE_FRACTION, Family
from ..sampling import Bins, Sampler
from . import animation
from .background import build_axis_layers, build_curve_layers, evaluate_density, format_number
from .histogram import BeadHistogram
from .sample_statistics import SampleStatistics

#: The magnified lower histogram spans this many standard errors on each side of the mean.
MAX_STANDARD_ERRORS = 4.2
#: The values of the column "tier".
TIERS = np.array([0, 1], np.uint8)
#: The tier of each group of beads: landed and falling draws, then landed and falling means.
GROUP_TIERS = TIERS.repeat(2)


def get_histogram_bounds(view: View, bottom_fraction: float, top_fraction: float) -> View:
    bottom, top = (view.bottom + fraction * view.height for fraction in (bottom_fraction, top_fraction))
    return View(view.left + 0.09, view.right - 0.09, bottom, top)


class Stage:
    """Caches the layout and the background layers, which do not change as samples arrive."""

    def __init__(self, family: Family, sampler: Sampler, view: View, magnify: bool) -> None:
        self.family, self.sampler, self.view = family, sampler, view
        distribution, bins, n = family.distribution, family.bins, sampler.sample_size
        low, high = bins.low, bins.high
        if family.is_discrete:
            outcomes = bins.edges[:-1] + 0.5
            self.density_curve = outcomes, distribution.density(outcomes)
        else:
            self.density_curve = evaluate_density(distribution, low, high)
        y_limit = max(family.min_y_limit, (self.density_curve[1].max() or 1 / bins.width) / MAX_CURVE_FRACTION)
        self.upper_viewport = Viewport(get_histogram_bounds(view, 0.55, 0.89), View(low, high, 0, y_limit))
        self.draw_histogram = BeadHistogram(self.upper_viewport, bins, n * len(sampler.means), family.is_discrete)

        mean, standard_error = distribution.mean, distribution.deviation / math.sqrt(n)
        #: The central limit theorem's distribution of the means, or None if their variance is negligible.
        self.normal_approximation = normal = Normal(mean, standard_error) if standard_error > 1e-4 else None
        if magnify and normal:
            half_range = MAX_STANDARD_ERRORS * standard_error
            low, high = max(low, mean - half_range), min(high, mean + half_range)
        self.mean_bins = Bins.from_range(low, high, 1 / n if family.is_discrete else 0)
        self.mean_range = (self.mean_bins.low, self.mean_bins.high) if magnify else (low, high)
        self.normal_curve = evaluate_density(normal, *self.mean_range) if normal else (np.zeros(0), np.zeros(0))
        self.lower_bounds = get_histogram_bounds(view, 0.065, 0.39)
        self.lower_caption_y = self.lower_bounds.top + 0.17
        self.mean_histogram: BeadHistogram | None = None
        self.background: Frame = {}
        self.statistics = SampleStatistics(sampler, normal)
        self._base_y_limit = min(self.normal_curve[1].max() if normal else math.inf, 1.5 / self.mean_bins.width) / 0.8

    def _update_mean_histogram(self, counts: I32Vector) -> BeadHistogram:
        """Set the lower histogram's counts. Its y limit grows in steps if a bar is taller than the normal curve."""
        bins, max_total, is_discrete = self.mean_bins, len(self.sampler.means), self.family.is_discrete
        base_limit, count_list = float(self._base_y_limit), counts.tolist()
        max_density = max(count_list[1:-1]) / max(sum(count_list), min(max_total, 400)) / bins.width
        y_limit = base_limit * 1.15 ** math.ceil(math.log(max(1, max_density / base_limit), 1.15))
        if self.mean_histogram is None or y_limit != self.mean_histogram.viewport.world.top:
            lower = Viewport(self.lower_bounds, View(*self.mean_range, 0, y_limit))
            self.mean_histogram = BeadHistogram(lower, bins, max_total, is_discrete)
            curves = build_curve_layers(self.family, self.draw_histogram, lower, self.density_curve, self.normal_curve)
            bars = {"bars": _build_bar_layer(self.draw_histogram, self.mean_histogram)}
            self.background = freeze_frame(curves | build_axis_layers(self.upper_viewport, lower, is_discrete) | bars)
        self.mean_histogram.set_counts(counts)
        return self.mean_histogram

    def build_layers(self, means: F32Vector, progress: float, speed: float) -> Frame:
        """Return the stage's layers, with `means` in the lower histogram."""
        sampler, mean_counts = self.sampler, self.mean_bins.histogram(means)
        self.draw_histogram.set_counts(sampler.counts)
        upper, lower = self.draw_histogram, self._update_mean_histogram(mean_counts)
        groups = [
            upper.get_bead_positions(),
            animation.get_falling_draws(sampler, upper, self.view.top, progress, speed),
            lower.get_bead_positions(),
            animation.get_falling_means(sampler, upper.viewport, lower, progress, speed),
        ]
        points, sizes = np.concatenate(groups, axis=1, dtype=np.float32), np.array([group.shape[1] for group in groups])
        radii = np.array([upper.bead_radius, 0.013 if speed < 10 else 0.008, lower.bead_radius, 0.013], np.float32)
        n, left = sampler.sample_size, upper.viewport.bounds.left
        return self.background | {
            "beads": {"x": points[0], "y": points[1], "radius": radii.repeat(sizes), "tier": GROUP_TIERS.repeat(sizes)},
            "bars": self.background["bars"] | {"top": np.concatenate([upper.bar_tops, lower.bar_tops])},
            "gathering": animation.build_averaging_layer(sampler, upper.viewport, progress, speed),
            "captions": {
                "x": [left, left],
                "y": [self.view.top - 0.04, self.lower_caption_y],
                "title": [self.family.title.replace("-", "−"), f"Means of {n} draws" if n > 1 else "Means of 1 draw"],
                "note": [format_caption(upper, sampler.counts, "draw"), format_caption(lower, mean_counts, "mean")],
            },
        }

    def build_probe_layer(self, x: float, y: float, means: F32Vector) -> Layer:
        """Return a tooltip that compares the probability of the bin at (x, y) with its observed frequency."""
        is_upper = y > self.lower_caption_y
        histogram = self.draw_histogram if is_upper else self.mean_histogram
        distribution = self.family.distribution if is_upper else self.normal_approximation
        if histogram is None or distribution is None:
            return {}
        bins, bounds = histogram.bins, histogram.viewport.bounds
        index = math.floor((histogram.viewport.to_world(x, y)[0] - bins.low) / bins.width)
        if not 0 <= index < bins.bin_count:
            return {}
        counts = self.sampler.counts if is_upper else bins.histogram(means)
        edges = bins.edges[index : index + 2]
        low, high = (format_number(round(edge, 3) + 0.0) for edge in edges)
        title = f"x = {format_number(edges.mean())}" if is_upper and self.family.is_discrete else f"{low} to {high}"
        text = f"{title}\n{'chance' if is_upper else 'if normal'} {np.diff(distribution.cdf(edges))[0]:.1%}"
        text += f"\nseen {counts[index + 1] / counts.sum():.1%}" if counts.any() else ""
        center, width = histogram.centers[index], histogram.bar_width
        side, anchor = (1, "top_left") if x < 0 else (-1, "top_right")
        row = center, width, bounds.bottom, bounds.top, center + side * (width / 2 + 0.02), text, anchor
        return transpose_rows(("x", "width", "bottom", "top", "beside", "text", "anchor"), [row])


def _build_bar_layer(*histograms: BeadHistogram) -> Layer:
    """Return the columns of the bars that do not depend on the counts."""
    bin_counts = [histogram.bins.bin_count for histogram in histograms]
    return {
        "x": np.concatenate([histogram.centers for histogram in histograms]),
        "width": np.repeat([histogram.bar_width for histogram in histograms], bin_counts),
        "bottom": np.repeat([histogram.viewport.bounds.bottom for histogram in histograms], bin_counts),
        "tier": np.repeat(TIERS, bin_counts),
    }


def format_caption(histogram: BeadHistogram, counts: I32Vector, noun: str) -> str:
    """Return the number of values in total, per bead, and outside the bins."""
    values_per_bead, outside_count = histogram.total / histogram.capacity, int(counts[0] + counts[-1])
    text = f"{histogram.total:,} {noun}{'s' * (histogram.total != 1)}"
    text += f", {values_per_bead:,.{int(values_per_bead < 10)}f} to a bead" if values_per_bead >= 1.05 else ""
    return text + (f", {outside_count:,} off the scale" if outside_count else "")
