"""One kernel for each way in which compiled code can depend on something outside it."""

import numpy as np
from numba import njit

from sims import kernel

from . import parts
from .parts import LIMITS, OFFSETS, Span, scale, shift, square

GAIN = 7.0


@kernel
def standalone(x: float) -> float:
    y = x + 11.0
    return y * y


@kernel
def inlining(x: float) -> float:
    return scale(x) + 1.0


@njit
def calling(x):
    return shift(x) + 13.0


@njit
def indirect(x):
    return calling(x) * 17.0


@njit
def reading(x):
    return GAIN * x + OFFSETS[1]


@njit
def qualified(x):
    return parts.RATIO - x


@njit
def limited(x):
    return LIMITS.high * x


@njit
def measuring(span):
    return span.end - 2 * span.start


@njit
def applying(function, x):
    return function(x) + 0.5


@njit(fastmath=False)
def broadcasting(x):
    return square(np.full(2, x)).sum()


@njit
def indexing(values, index):
    total = 0.0
    return total + values[index]


def create_power(exponent):
    @njit
    def power(x):
        return x**exponent

    return power


def compute_all(x, power):
    functions = standalone, inlining, calling, indirect, reading, qualified, limited, broadcasting, power
    results = {function.__name__: function(x) for function in functions}
    results |= {"measuring": measuring(Span(start=x, end=19.0)), "applying": applying(calling, x)}
    results |= {"shift": shift(x), "square": square(np.full(2, x))[0]}
    results["indexing"] = indexing(np.arange(2.0), 1)
    return {name: float(value) for name, value in results.items()}
