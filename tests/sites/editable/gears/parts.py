"""Functions and constants that the kernels of another module use."""

from collections import namedtuple

import numpy as np
from numba import njit, vectorize

from sims import inline

RATIO = 2.0
OFFSETS = np.array([1.0, 2.0])
Pair = namedtuple("Pair", "low high")
LIMITS = Pair(3.0, 4.0)
Span = namedtuple("Span", "start end")


@inline
def scale(x):
    return RATIO * x


@njit
def shift(x, amount=5.0):
    return x + amount


@vectorize
def square(x):
    return x * x + RATIO
