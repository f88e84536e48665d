"""The distributions figure's tables, in the units of the random variable."""

from sims.arrays import F32Vector, I32Vector
from sims.simulation import Frame, Layer
from sims.toolkit.export import rename_columns
from sims.toolkit.layers import zip_columns

from .sampling import Bins
from .view.stage import Stage


def build_tables(stage: Stage, means: F32Vector, frame: Frame) -> Frame:
    """Return the two curves, the two histograms and the four charts."""
    height_heading = "probability" if stage.family.is_discrete else "density"
    return {
        "law": zip_columns(("x", height_heading), stage.density_curve),
        "draws": _build_histogram_table(stage.sampler.bins, stage.sampler.counts, height_heading),
        "bell": zip_columns(("mean", "density"), stage.normal_curve),
        "means": _build_histogram_table(stage.mean_bins, stage.mean_bins.histogram(means), "density"),
        "cdf": rename_columns(frame["cdf"], y="cumulative_probability"),
        "seen_cdf": rename_columns(frame["seen_cdf"], y="cumulative_fraction"),
        "running": frame["running"],
        "margin": frame["margin"],
        "quantiles": rename_columns(frame["quantiles"], normal="normal_quantile", found="standardised_mean"),
        "errors": rename_columns(frame["errors"], spread="standard_error"),
        "spread": frame["spread"],
    }


def _build_histogram_table(bins: Bins, counts: I32Vector, height_heading: str) -> Layer:
    """`counts` starts and ends with the values outside the bins, which count towards the total."""
    heights = counts[1:-1] / (max(int(counts.sum()), 1) * bins.width)
    return {"low": bins.edges[:-1], "high": bins.edges[1:], "count": counts[1:-1], height_heading: heights}
