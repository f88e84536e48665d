"""The curve of a uniform hanging chain: y = a cosh(x / a)."""

import math

import numpy as np
from numpy.typing import ArrayLike

from sims.arrays import F64Matrix


def catenary(start_m: ArrayLike, end_m: ArrayLike, length_m: float, links: int) -> F64Matrix | None:
    """Return the `links` + 1 equally spaced points of a chain between two pins, or None if it is taut or vertical."""
    dx_m, dy_m = np.subtract(end_m, start_m)
    if abs(dx_m) < 1e-3 or length_m <= math.hypot(dx_m, dy_m) * (1 + 1e-6):
        return None
    # With z = span / 2a, the length determines sinh(z) / z. That is monotonic, so bisection finds z.
    ratio, low, high = math.sqrt(length_m**2 - dy_m**2) / abs(dx_m), 0.0, 30.0
    for _ in range(50):
        z = (low + high) / 2
        low, high = (z, high) if math.sinh(z) / z < ratio else (low, z)
    a_m, start_u = abs(dx_m) / (2 * z), math.atanh(dy_m / length_m) - z
    # The length from the lowest point is a sinh(x / a).
    u = np.arcsinh(math.sinh(start_u) + np.linspace(0, length_m, links + 1) / a_m)
    curve = np.array([np.sign(dx_m) * (u - start_u), np.cosh(u) - math.cosh(start_u)])
    return np.reshape(start_m, (2, 1)) + a_m * curve
