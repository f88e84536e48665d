"""Sine, cosine and exponential as Taylor series, which vectorise where those of libm do not.

The error is within 2 ulp, for arguments up to MAX_SINCOS_ARGUMENT and MAX_EXP_ARGUMENT in magnitude.
"""

import math

import numpy as np

from sims.kernels import inline

MAX_SINCOS_ARGUMENT, MAX_EXP_ARGUMENT = 1e5, 700.0
_SIN_COEFFICIENTS = tuple((-1) ** k / math.factorial(2 * k + 1) for k in range(8, 0, -1))
_COS_COEFFICIENTS = tuple((-1) ** k / math.factorial(2 * k) for k in range(8, 0, -1))
_EXP_COEFFICIENTS = tuple(1 / math.factorial(k) for k in range(13, 1, -1))
#: π/2 and ln 2 as sums, whose leading terms are short enough that their integer multiples are exact.
_HALF_PI = (1.5707963267341256, 6.077100506303966e-11, 2.0222662487959506e-21)
_LN_2 = (0.6931471803691238, 1.9082149292705877e-10)


@inline
def sincos(angle: float) -> tuple[float, float]:
    """Reduce `angle` to r within ±π/4, sum both series at r, and select by quadrant."""
    quadrant = np.rint(angle * (2 / math.pi))
    r = angle - quadrant * _HALF_PI[0] - quadrant * _HALF_PI[1] - quadrant * _HALF_PI[2]
    r2 = r * r
    sine, cosine = (
        r + r * r2 * _evaluate_polynomial(_SIN_COEFFICIENTS, r2),
        1 + r2 * _evaluate_polynomial(_COS_COEFFICIENTS, r2),
    )
    half_turns = np.floor(quadrant / 2)
    is_odd, sign = half_turns != quadrant / 2, 1 - 4 * (half_turns / 2 - np.floor(half_turns / 2))
    return sign * (cosine if is_odd else sine), sign * (-sine if is_odd else cosine)


@inline
def exp(x: float) -> float:
    k = np.rint(x * (1 / math.log(2)))
    r = x - k * _LN_2[0] - k * _LN_2[1]
    # Adding 2^52 puts an integer in the lowest bits of a float, and the shift moves it to the exponent field.
    scale = np.int64(np.float64(k + (2.0**52 + 1023)).view(np.int64) << 52).view(np.float64)
    return (1 + (r + r * r * _evaluate_polynomial(_EXP_COEFFICIENTS, r))) * scale


@inline
def _evaluate_polynomial(coefficients: tuple[float, ...], x: float) -> float:
    """Horner's rule, two terms at a time, which halves the length of the dependency chain."""
    total, square = coefficients[0] * x + coefficients[1], x * x
    for k in range(2, len(coefficients), 2):
        total = total * square + (coefficients[k] * x + coefficients[k + 1])
    return total
