"""Seeded random arrays. `np.random` would add 0.7 MB to a figure's download."""

import random
from functools import lru_cache

import numpy as np

from .arrays import F64Matrix


def uniform(seed: int, rows: int, columns: int) -> F64Matrix:
    """Draw numbers between 0 and 1. Asking for more rows leaves the earlier ones as they were."""
    bits = np.frombuffer(random.Random(seed).randbytes(4 * rows * columns), "<u4")
    return (bits.reshape(rows, columns) + 0.5) / 2**32


@lru_cache(maxsize=2)
def normal(seed: int, rows: int, columns: int) -> F64Matrix:
    """Draw from the standard normal distribution, by the Box–Muller transform."""
    draws = uniform(seed, rows, 2 * columns)
    return np.sqrt(-2 * np.log(draws[:, :columns])) * np.cos(2 * np.pi * draws[:, columns:])


def sample_unit_disc(seed: int, count: int) -> F64Matrix:
    """Scatter points evenly over the unit disc, as a row of x and a row of y."""
    radius_squared, angle_turns = uniform(seed, count, 2).T
    return np.sqrt(radius_squared) * np.array([np.cos(2 * np.pi * angle_turns), np.sin(2 * np.pi * angle_turns)])


@lru_cache(maxsize=8)
def sample_indices(seed: int, count: int, max_count: int) -> np.ndarray:
    """Choose up to `max_count` of `count` rows, in order. Adding a row changes the choice by one row at most."""
    return (
        np.arange(count)
        if count <= max_count
        else np.sort(np.argpartition(uniform(seed, count, 1)[:, 0], max_count)[:max_count])
    )
