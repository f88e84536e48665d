"""The moving beads. Each is a real draw or a real mean, but at high speed only a subset is shown.

Sample j reaches the upper histogram when `progress`, which grows by `speed` each second, is j + 1.
"""

import math

import numpy as np

from sims.arrays import F64Matrix, F64Vector
from sims.kernels import inline, kernel
from sims.simulation import Layer
from sims.toolkit.layers import smoothstep
from sims.toolkit.viewport import Viewport

from ..sampling import Sampler
from .histogram import BeadHistogram

#: The durations of the three phases: the draws fall, converge on their mean, and the mean falls.
DRAW_FALL_S, AVERAGING_S, MEAN_FALL_S = 0.6, 0.45, 0.55
#: The approximate limit for each histogram.
MAX_FALLING_BEADS = 160


inline_smoothstep = inline(smoothstep)


@inline
def interpolate_fall(start_y: float, end_y: float, t: float) -> float:
    """Return the height of an accelerating bead, which reaches `end_y` when `t` is 1."""
    return start_y + (end_y - start_y) * t * (0.4 + 0.6 * t)


@kernel(boundscheck=False)
def drop_draws(
    first: int, stride: int, sample_size: int, progress: float, falling_count: float, start_y: float, points: F64Matrix
) -> None:
    """Move `points`, the landing positions of every `stride`-th draw from `first`, to where they are now."""
    for i in range(points.shape[1]):
        t = 1 - ((first + i * stride) // sample_size + 1 - progress) / falling_count
        points[1, i] = interpolate_fall(start_y, points[1, i], t)


@kernel(boundscheck=False)
def drop_means(
    first: int,
    stride: int,
    progress: float,
    speed: float,
    start_xs: F64Vector,
    start_y: float,
    funnel_end_y: float,
    points: F64Matrix,
) -> None:
    """As `drop_draws`, for means, which also move from `start_xs` to their bars within the funnel."""
    for i, start_x in enumerate(start_xs):
        t = ((progress - (first + i * stride) - 1) / speed - AVERAGING_S) / MEAN_FALL_S
        y = interpolate_fall(start_y, points[1, i], min(max(t, 0.0), 1.0))
        funnel_t = min(max((start_y - y) / (start_y - funnel_end_y), 0.0), 1.0)
        points[0, i], points[1, i] = start_x + (points[0, i] - start_x) * inline_smoothstep(funnel_t), y


def get_falling_draws(
    sampler: Sampler, histogram: BeadHistogram, start_y: float, progress: float, speed: float
) -> F64Matrix:
    """Return the positions of the draws that are falling to the upper histogram."""
    n, falling_count = sampler.sample_size, speed * DRAW_FALL_S
    stride = math.ceil(falling_count * n / MAX_FALLING_BEADS)
    first = -(-sampler.sample_count * n // stride) * stride
    count = len(range(first, n * min(int(progress + falling_count), len(sampler.means)), stride))
    values = sampler.fill_draws(first, np.empty(count, np.float32), stride)
    points = histogram.get_landing_positions(values, first // stride)
    drop_draws(first, stride, n, float(progress), falling_count, start_y, points)
    return points


def build_averaging_layer(sampler: Sampler, viewport: Viewport, progress: float, speed: float) -> Layer:
    """Return one sample's draws, as they move along the axis to their mean."""
    stride, n = math.ceil(speed * AVERAGING_S), sampler.sample_size
    index = (sampler.sample_count - 1) // stride * stride
    t = (progress - index - 1) / (speed * AVERAGING_S)
    if index < 0 or t >= 1:
        return {}
    values = sampler.fill_draws(index * n, np.empty(n, np.float32))
    return viewport.layer_to_stage({"x": values + (sampler.means[index] - values) * t**2, "y": np.zeros(n)})


def get_falling_means(
    sampler: Sampler, upper_viewport: Viewport, histogram: BeadHistogram, progress: float, speed: float
) -> F64Matrix:
    """Return the positions of the means that are falling through the funnel to the lower histogram."""
    stride = math.ceil(speed * MEAN_FALL_S / MAX_FALLING_BEADS)
    first = -(-histogram.total // stride) * stride
    end = max(first, min(sampler.sample_count, int(progress - speed * AVERAGING_S)))
    values = sampler.means[first:end:stride].copy()
    start_xs, start_y = upper_viewport.to_stage(values.astype(np.float64), 0)
    points, funnel_end_y = histogram.get_landing_positions(values, first // stride), histogram.viewport.bounds.top
    drop_means(first, stride, float(progress), float(speed), start_xs, start_y, funnel_end_y, points)
    return points
