"""Inverse transform sampling: a uniform variate u becomes ppf(u), the x at which the CDF is u.

As in scipy.stats, ppf is the percent point function, the inverse of the CDF. Each one here overwrites `u`.
"""

import math

import numpy as np

from sims.arrays import F32Matrix, F32Vector, F64Vector, I32Vector
from sims.kernels import inline, kernel

f32, u32 = np.float32, np.uint32
#: The most outcomes that `small_discrete_ppf` supports.
MAX_SMALL_SUPPORT = 6


@inline
def hash_uint32(bits: np.uint32) -> np.uint32:
    """Wellons's integer hash, lowbias32."""
    bits = u32(u32(bits ^ bits >> u32(16)) * u32(0x7FEB352D))
    bits = u32(u32(bits ^ bits >> u32(15)) * u32(0x846CA68B))
    return u32(bits ^ bits >> u32(16))


@kernel(boundscheck=False)
def fill_uniform(key: int, first: int, stride: int, out: F32Vector) -> None:
    """Fill `out` with uniform variates on (0, 1), by hashing the indices `first`, `first + stride` and so on.

    The generator is counter-based, so any variate can be recomputed without those before it.
    """
    counter = u32(first)
    for i in range(len(out)):
        bits = hash_uint32(u32(hash_uint32(counter) + u32(key)))
        counter = u32(counter + u32(stride))
        out[i] = (f32(np.int32(bits >> u32(9))) + f32(0.5)) * f32(2.0**-23)


@inline
def fast_log(x: np.float32) -> np.float32:
    """ln x, in a form that vectorises: x = m 2^e with m near 1, and ln m = 2 artanh((m - 1) / (m + 1))."""
    bits = f32(x).view(np.int32)
    e = np.int32(np.int32(bits - 0x3F3504F3) >> 23)
    m = np.int32(bits - (e << 23)).view(np.float32)
    s = (m - f32(1)) / (m + f32(1))
    q = s * s
    return f32(e) * f32(0.69314718056) + s * (f32(2) + q * (f32(2 / 3) + q * (f32(2 / 5) + q * f32(2 / 7))))


@kernel(boundscheck=False)
def uniform_ppf(u: F32Vector, low: float, width: float) -> None:
    """Invert (x - low) / width, in place."""
    for i in range(len(u)):
        u[i] = f32(low) + f32(width) * u[i]


@kernel(boundscheck=False)
def exponential_ppf(u: F32Vector, mean: float) -> None:
    """Invert 1 - exp(-x / mean), in place."""
    for i in range(len(u)):
        u[i] = -f32(mean) * fast_log(f32(1) - u[i])


@kernel(boundscheck=False)
def normal_ppf(u: F32Vector, mu: float, sigma: float) -> None:
    """Invert the normal distribution in place, by Giles's (2011) polynomials for the inverse error function."""
    for i in range(len(u)):
        w = -fast_log(f32(4) * u[i] * (f32(1) - u[i]))
        t = w - f32(2.5)
        central = f32(-4.39150654e-6) + t * (f32(-3.5233877e-6) + t * (f32(3.43273939e-7) + t * f32(2.81022636e-8)))
        central = f32(-4.17768164e-3) + t * (f32(-1.25372503e-3) + t * (f32(2.1858087e-4) + t * central))
        central = f32(1.50140941) + t * (f32(0.246640727) + t * central)
        t = np.sqrt(abs(w)) - f32(3)
        tail = f32(-3.67342844e-3) + t * (f32(1.34934322e-3) + t * (f32(1.00950558e-4) + t * f32(-2.00214257e-4)))
        tail = f32(9.43887047e-3) + t * (f32(-7.6224613e-3) + t * (f32(5.73950773e-3) + t * tail))
        tail = f32(2.83297682) + t * (f32(1.00167406) + t * tail)
        u[i] = f32(mu) + f32(sigma * math.sqrt(2)) * (central if w < f32(5) else tail) * (f32(2) * u[i] - f32(1))


def build_guide_table(cumulative: F64Vector, size: int = 2048) -> I32Vector:
    """Return the first CDF interval for each of `size` equal subintervals of u (Chen and Asau 1974)."""
    return np.searchsorted(cumulative[1:], np.arange(size) / size, "right").astype(np.int32)


@inline
def fast_floor(x: np.float32) -> np.int32:
    """Round down a number from 0 to 65,535. Adding 2^23 leaves it in the low bits, which is quicker than converting."""
    return np.int32(f32(np.floor(x) + f32(2**23)).view(np.int32) & 0xFFFF)


@inline
def find_guide_indices(u: F32Vector, guide: I32Vector, guide_indices: I32Vector) -> None:
    """Set `guide_indices` to the entry of `guide` for each u."""
    for i in range(len(u)):
        guide_indices[i] = fast_floor(u[i] * f32(len(guide)))


@inline
def find_interval(u: np.float32, cumulative: F64Vector, k: np.uint32) -> np.uint32:
    """Search upwards from `k` until u < cumulative[k + 1]. Requires u < 1, and that `cumulative` ends at 1."""
    while cumulative[u32(k + u32(1))] <= u:
        k = u32(k + u32(1))
    return k


@kernel(boundscheck=False)
def discrete_ppf(u: F32Vector, cumulative: F64Vector, guide: I32Vector, first: int, guide_indices: I32Vector) -> None:
    """Invert a discrete CDF in place, with a guide table."""
    find_guide_indices(u, guide, guide_indices)
    for i in range(len(u)):
        u[i] = np.int32(find_interval(u[i], cumulative, u32(guide[u32(guide_indices[i])])) + first)


@kernel(boundscheck=False)
def small_discrete_ppf(u: F32Vector, thresholds: F32Vector, first: int) -> None:
    """Invert a discrete CDF in place, by counting the `thresholds` that are at most u. This vectorises."""
    for i in range(len(u)):
        outcome = f32(first)
        for k in range(MAX_SMALL_SUPPORT):
            outcome += f32(1) if thresholds[k] <= u[i] else f32(0)
        u[i] = outcome


@kernel(boundscheck=False)
def piecewise_linear_ppf(
    u: F32Vector, cumulative: F64Vector, guide: I32Vector, heights: F32Vector, spacing: float, scratch: F32Matrix
) -> None:
    """Invert the CDF of a piecewise linear density in place. Within an interval that CDF is quadratic.

    `heights` is the density times `spacing`. The table look-ups have their own loop, so that the other vectorises.
    """
    intervals, left, right = scratch[0].view(np.int32), scratch[1], scratch[2]
    find_guide_indices(u, guide, intervals)
    for i in range(len(u)):
        k = find_interval(u[i], cumulative, u32(guide[u32(intervals[i])]))
        intervals[i], left[i], right[i] = np.int32(k), heights[k], heights[u32(k + u32(1))]
        u[i] -= cumulative[k]
    for i in range(len(u)):
        density_at_x = np.sqrt(abs(left[i] * left[i] + f32(2) * (right[i] - left[i]) * u[i]))
        u[i] = f32(spacing) * (f32(intervals[i]) + f32(2) * u[i] / (left[i] + density_at_x + f32(1e-30)))
