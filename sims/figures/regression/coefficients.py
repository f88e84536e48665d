"""Converts a polynomial's weights, which apply to scaled coordinates, to coefficients in data units."""

import math

import numpy as np

from sims.arrays import F64Vector
from sims.toolkit.axis_scaling import AxisScaling


def compute_coefficients(weights: F64Vector, scaling: AxisScaling, origin: float) -> F64Vector:
    """Return the coefficient of (x - origin)^k for each k from 0. One that float64 cannot represent is NaN."""
    x_axis, y_axis = scaling
    offset, term_count = x_axis.scale(origin), len(weights)
    # The Taylor coefficients at `offset`, by the binomial theorem.
    shifted = np.array(
        [
            math.fsum(math.comb(n, k) * weights[n] * offset ** (n - k) for n in range(k, term_count))
            for k in range(term_count)
        ]
    )
    with np.errstate(all="ignore"):
        coefficients = y_axis.half_range * shifted / np.float64(x_axis.half_range) ** np.arange(term_count)
    coefficients[~np.isfinite(coefficients) | (coefficients == 0)] = np.nan
    coefficients[shifted == 0] = 0
    coefficients[0] += y_axis.center
    return coefficients
