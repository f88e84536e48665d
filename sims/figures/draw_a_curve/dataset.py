"""Adds noise to the points, and splits them into a training set and a validation set."""

import numpy as np

from sims.arrays import F64Vector

from .drawing import Drawing


def hash_to_uniform(drawing: Drawing, stream: int) -> F64Vector:
    """Hash each point to a number in (0, 1) with the SplitMix64 finaliser (Steele, Lea and Flood 2014).

    The number depends only on that point and `stream`, so a point keeps its noise while others are drawn or erased.
    """
    bits = np.full(len(drawing), stream, np.uint64)
    for values in (drawing.x, drawing.y):
        # Adding zero turns -0.0, which a link does not preserve, into 0.0.
        bits = (bits + (values + 0.0).view(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
            bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(factor)
    return ((bits >> np.uint64(12)) + 0.5) / 2.0**52


class Dataset:
    """`x` and `y` are scaled. Both arrays of indices are shuffled, so any prefix of one is a random sample."""

    def __init__(self, drawing: Drawing, noise_std: float, validation_fraction: float) -> None:
        count = len(drawing)
        self.drawing, self.has_noise = drawing, noise_std > 0
        self.noise = np.zeros(count)
        if noise_std:
            # The Box–Muller transform.
            u1, u2 = hash_to_uniform(drawing, 1), hash_to_uniform(drawing, 2)
            self.noise = noise_std * np.sqrt(-2 * np.log(u1)) * np.cos(2 * np.pi * u2)
        self.x, self.y = drawing.positions.real, drawing.positions.imag + self.noise
        #: The minimum and maximum of x. Empty if there are no points.
        self.x_range = np.array([self.x.min(), self.x.max()] if count else [])
        permutation = np.argsort(hash_to_uniform(drawing, 3), kind="stable")
        validation_count = min(round(validation_fraction * count), max(count - 1, 0))
        self.validation_indices, self.train_indices = np.split(permutation, [validation_count])
