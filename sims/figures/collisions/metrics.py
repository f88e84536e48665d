"""The conserved quantities, and the distribution of speeds."""

import math
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from sims.arrays import F32Matrix, F32Vector, F64Vector
from sims.kernels import kernel

from .discs import INV_MASS, VX, VY, WALL_X, WALL_Y

BIN_COUNT = 30
#: In units of the root-mean-square speed. The last bin has no upper limit.
BIN_EDGES = np.linspace(0, 3, BIN_COUNT + 1)
BIN_WIDTH = float(BIN_EDGES[1])
#: In two dimensions, the Maxwell-Boltzmann distribution function is 1 - exp(-v²/<v²>).
EXPECTED_FRACTIONS = np.diff(np.append(1 - np.exp(-(BIN_EDGES[:-1] ** 2)), 1))


class Totals(NamedTuple):
    """Sums over the discs that are free to move."""

    energy: float
    #: Includes the momentum that has been transferred to the walls.
    momentum_x: float
    momentum_y: float
    mass: float


def compute_totals(discs: F32Matrix, count: int) -> Totals:
    sums = np.zeros(4)
    sum_totals(discs, count, sums)
    return Totals(*sums.tolist())


@kernel(reorder=True, boundscheck=False)
def sum_totals(discs: F32Matrix, count: int, sums: F64Vector) -> None:
    energy = momentum_x = momentum_y = total_mass = 0.0
    for i in range(count):
        mass = 1 / np.float64(discs[INV_MASS, i]) if discs[INV_MASS, i] else 0.0
        vx, vy = np.float64(discs[VX, i]), np.float64(discs[VY, i])
        energy += mass * (vx * vx + vy * vy) / 2
        momentum_x += mass * (vx + discs[WALL_X, i])
        momentum_y += mass * (vy + discs[WALL_Y, i])
        total_mass += mass
    sums[0], sums[1], sums[2], sums[3] = energy, momentum_x, momentum_y, total_mass


class SpeedHistogram(NamedTuple):
    rms_m_s: float
    fractions: F64Vector

    @property
    def ks_distance(self) -> float:
        """The Kolmogorov-Smirnov distance from the Maxwell-Boltzmann distribution, evaluated at the bin edges."""
        return max(map(abs, accumulate((self.fractions - EXPECTED_FRACTIONS).tolist())))


def compute_speeds(discs: F32Matrix) -> F32Vector:
    return np.sqrt(discs[VX] * discs[VX] + discs[VY] * discs[VY])


def build_speed_histogram(discs: F32Matrix) -> SpeedHistogram:
    """Return the histogram of the discs that are free to move."""
    fractions = np.zeros(BIN_COUNT)
    return SpeedHistogram(bin_speeds(compute_speeds(discs), discs[INV_MASS], fractions), fractions)


@kernel(boundscheck=False)
def bin_speeds(speeds_m_s: F32Vector, inverse_masses: F32Vector, fractions: F64Vector) -> float:
    """Add the fraction of the free discs in each bin to `fractions`, and return their root-mean-square speed."""
    count, total = 0, 0.0
    for i, speed_m_s in enumerate(speeds_m_s):
        if inverse_masses[i] > 0:
            count, total = count + 1, total + np.float64(speed_m_s * speed_m_s)
    rms_m_s = math.sqrt(total / max(count, 1))
    scale = np.float32(1 / max(rms_m_s * BIN_WIDTH, 1e-20))
    for i, speed_m_s in enumerate(speeds_m_s):
        if inverse_masses[i] > 0:
            position = speed_m_s * scale
            fractions[int(position) if position < BIN_COUNT - 1 else BIN_COUNT - 1] += 1
    for i in range(BIN_COUNT):
        fractions[i] /= max(count, 1)
    return rms_m_s
