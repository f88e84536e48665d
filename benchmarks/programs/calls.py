"""Functions that do almost nothing, for the cost of a call."""
# ruff: noqa: ANN001, ANN201
# mypy: ignore-errors

import numpy as np
from numba import njit


@njit
def add_scalars(first, second):
    return first + second


@njit
def add_first_elements(first, second):
    return first[0] + second[0]


PROGRAMS = {
    "scalars": (add_scalars, lambda size: (size, 0.5), 1, 1),
    "two_arrays": (add_first_elements, lambda size: (np.ones(size), np.ones(size)), 8, 8),
}
