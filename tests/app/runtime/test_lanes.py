"""Lanes in a kernel give what NumPy gives."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sims.arrays import F32Vector, F64Vector
from sims.kernels import kernel
from sims.lanes import four, lanes, load, store, transpose


@kernel
def mix(values: F64Vector, k: int) -> None:
    k = max(k, 0)  # Numba meets `max` here before it has met any lanes.
    u, v = transpose(load(values, 0), load(values, k))
    u *= lanes(1, -2.5)
    store(values, 0, min(u, 0.5) - max(1, v) * -u)
    store(values, k, 3 / (math.sqrt(abs(v)) + 1))


@given(st.lists(st.floats(-9, 9), min_size=5, max_size=5))
def test_each_operation_acts_on_both_lanes(numbers):
    values = np.array(numbers)
    u, v = values[[0, 3]] * [1, -2.5], values[[1, 4]]
    mix(values, 3)
    assert values.tolist() == [*(np.minimum(u, 0.5) + np.maximum(1, v) * u), numbers[2], *(3 / (np.sqrt(abs(v)) + 1))]


@kernel
def mix_four(values: F32Vector, k: int) -> float:
    quad = load(values, k)
    store(values, 0, min(math.sqrt(abs(quad)), four(2)) * 0.1 - load(values, 0))
    return quad[3]


@given(st.lists(st.floats(-9, 9, width=32), min_size=6, max_size=6))
def test_float32_has_four_lanes(numbers):
    values = np.array(numbers, np.float32)
    expected = np.minimum(np.sqrt(abs(values[2:])), 2) * np.float32(0.1) - values[:4]
    assert mix_four(values, 2) == numbers[5]
    assert values.tolist() == [*expected, *numbers[4:]]


def test_last_lane_is_bounds_checked():
    with pytest.raises(IndexError):
        mix(np.zeros(5), 4)
    with pytest.raises(IndexError):
        mix_four(np.zeros(6, np.float32), 3)
