"""The Hough transform for lines rho = x cos(theta) + y sin(theta) (Duda and Hart 1972)."""

import math

import numpy as np
from numba import njit
from numpy.typing import ArrayLike

from ..arrays import F32Vector, F64Matrix, I32Matrix
from .images import validate_image
from .peaks import find_peaks

#: Adding this to a float32 rounds it to an integer, which is then the difference between the bits of the two.
ROUNDING_OFFSET, ROUNDING_OFFSET_BITS = 1.5 * 2**23, 0x4B400000
MAX_CELL_COUNT = 2**26


def hough_lines(
    edges: ArrayLike,
    min_votes: int,
    max_count: int = 100,
    *,
    angle_count: int = 180,
    rho_step: float = 1.0,
    min_distance: float = 10.0,
) -> F64Matrix:
    """Return rows of (rho, theta, votes) for the lines through the non-zero pixels of `edges`, strongest first.

    rho is in pixels from pixel (0, 0), and theta in radians from 0 to pi. Peaks are `min_distance` cells apart.
    """
    mask = validate_image(edges, "edges")
    if not min_votes >= 1:
        raise ValueError(f"min_votes must be at least 1; got {min_votes}")
    space = HoughSpace(mask.shape, (0, 0), angle_count, rho_step)
    votes = space.count_votes(np.argwhere(mask)[:, ::-1])
    columns, rows = space.find_lines(votes, min_votes, min_distance, max_count).T
    return np.column_stack([space.rhos[columns], space.thetas[rows], votes[rows, columns]])


class HoughSpace:
    """The cells of an accumulator for an image of `shape`: a row for each angle, and a column for each distance.

    Distances are from `origin`, an (x, y) in pixels.
    """

    def __init__(self, shape: tuple[int, ...], origin: tuple[float, float], angle_count: int, rho_step: float) -> None:
        if not isinstance(angle_count, int | np.integer) or angle_count < 1:
            raise ValueError(f"angle_count must be a positive integer; got {angle_count!r}")
        if not 0 < rho_step < math.inf:
            raise ValueError(f"rho_step must be positive and finite; got {rho_step}")
        self.shape, self.origin, self.rho_step = shape, origin, rho_step
        extents = (max(abs(start), abs(size - 1 - start)) for start, size in zip(origin, shape[::-1], strict=True))
        max_column = math.hypot(*extents) / rho_step + 1
        if not (max_column < 2**20 and 2 * max_column * angle_count <= MAX_CELL_COUNT):
            raise ValueError(f"angle_count={angle_count} and rho_step={rho_step} need too large an accumulator")
        self.center_column = int(max_column)
        self.rhos = np.arange(-self.center_column, self.center_column + 1) * float(rho_step)
        self.thetas = np.arange(angle_count) * (math.pi / angle_count)
        self._cosines = (np.cos(self.thetas) / rho_step).astype(np.float32)
        self._sines = (np.sin(self.thetas) / rho_step).astype(np.float32)

    def count_votes(self, points: np.ndarray) -> I32Matrix:
        """Return the accumulator for `points`, rows of (x, y) within the image."""
        x, y = points[:, 0], points[:, 1]
        if len(points) and not (points.min() >= 0 and x.max() <= self.shape[1] - 1 and y.max() <= self.shape[0] - 1):
            raise ValueError(f"points must lie within an image of shape {self.shape}")
        votes = np.zeros((len(self.thetas), len(self.rhos)), np.int32)
        cast_votes(*self._center_points(points), self._cosines, self._sines, votes)
        return votes

    def find_lines(self, votes: I32Matrix, min_votes: int, min_distance: float, max_count: int) -> I32Matrix:
        """Return (column, row) of the peaks that have at least `min_votes`, strongest first."""
        return find_peaks(np.asarray(votes, np.float32), math.ceil(min_votes) - 1, min_distance, max_count, wraps=True)

    def find_voters(self, points: np.ndarray, column: int, row: int) -> np.ndarray:
        """Return those of `points` that vote for one cell."""
        x, y = self._center_points(points)
        return points[np.rint(x * self._cosines[row] + y * self._sines[row]) == column - self.center_column]

    def compute_sinusoid(self, x: float, y: float, thetas: ArrayLike) -> np.ndarray:
        """Return rho of the line through (x, y) at each of `thetas`."""
        return np.asarray((x - self.origin[0]) * np.cos(thetas) + (y - self.origin[1]) * np.sin(thetas))

    def _center_points(self, points: np.ndarray) -> tuple[F32Vector, F32Vector]:
        x, y = points.T.astype(np.float32, order="C")
        return x - np.float32(self.origin[0]), y - np.float32(self.origin[1])


@njit(boundscheck=False, error_model="numpy")
def cast_votes(x: F32Vector, y: F32Vector, cosines: F32Vector, sines: F32Vector, votes: I32Matrix) -> None:
    """Add a vote for each point to each row of `votes`, whose middle column is rho = 0."""
    point_count, (row_count, column_count) = len(x), votes.shape
    offset, cells = np.float32(ROUNDING_OFFSET), votes.reshape(-1)
    rounded = np.empty(point_count, np.float32)
    bits = rounded.view(np.int32)
    quarter = point_count // 4
    first, second, third, fourth = bits, bits[quarter:], bits[2 * quarter :], bits[3 * quarter :]
    for row in range(row_count):
        cosine, sine = cosines[row], sines[row]
        for k in range(point_count):
            rounded[k] = (x[k] * cosine + y[k] * sine) + offset
        start = row * column_count + column_count // 2 - ROUNDING_OFFSET_BITS
        # Consecutive points often vote for one cell, and each increment then waits for the last.
        for k in range(quarter):
            cells[np.uintp(start + first[k])] += 1
            cells[np.uintp(start + second[k])] += 1
            cells[np.uintp(start + third[k])] += 1
            cells[np.uintp(start + fourth[k])] += 1
        for k in range(4 * quarter, point_count):
            cells[start + bits[k]] += 1
