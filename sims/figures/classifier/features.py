"""Polynomial and radial features. Each is a function of x times a function of y, and the last is the constant 1."""

from typing import NamedTuple

import numpy as np

from sims.arrays import F64Matrix

#: Scaled points have about this standard deviation, and are divided by it before taking powers.
TYPICAL_STD = 0.5


def evaluate_rbf(centers: np.ndarray, width: float, values: np.ndarray) -> F64Matrix:
    """Return a row of Gaussian values for each center. The exponent is clamped to avoid subnormal numbers."""
    return np.exp(-np.minimum((values - centers[:, None]) ** 2 / (2 * width**2), 40))


class Features(NamedTuple):
    """Every monomial up to `degree`, and Gaussian radial basis functions on a square lattice of side `lattice_size`."""

    degree: int = 1
    lattice_size: int = 0

    @property
    def size(self) -> int:
        """The number of features, without the constant."""
        return self.degree * (self.degree + 3) // 2 + self.lattice_size**2

    def compute_factors(self, axis: int, values: np.ndarray) -> F64Matrix:
        """Return the part of each feature that depends on one axis, with a row for each feature."""
        exponents = [(total - j, j) for total in range(self.degree, -1, -1) for j in range(total + 1)]
        powers = np.vander(values / TYPICAL_STD, self.degree + 1, increasing=True).T[[pair[axis] for pair in exponents]]
        side = self.lattice_size
        if not side:
            return powers
        rbfs = evaluate_rbf((2 * np.arange(side) + 1) / side - 1, 1.6 / (side + 2), values)
        return np.vstack([rbfs[divmod(np.arange(side**2), side)[axis]], powers])

    def transform(self, points: F64Matrix) -> F64Matrix:
        """Return the features of `points`, with a row for each feature."""
        return self.compute_factors(0, points[:, 0]) * self.compute_factors(1, points[:, 1])
