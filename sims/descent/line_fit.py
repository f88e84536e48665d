"""The mean squared error of a line through points, as a loss of its slope (x) and intercept (y)."""

from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from sims.arrays import F64Matrix, I32Matrix
from sims.chance import uniform

from .losses import Loss
from .tape import Program, Tape, compile_program


class LineFit(Loss):
    """With `standardise`, the line is fitted to `xs` scaled to a mean of 0 and a standard deviation of 1.

    Each gradient is of `batch_size` points, reshuffled every epoch, or of all points if that is 0.
    """

    def __init__(
        self, xs: ArrayLike, ys: ArrayLike, standardise: bool = False, batch_size: int = 0, seed: int = 0
    ) -> None:
        xs, ys = np.array(xs, float), np.array(ys, float)
        if xs.ndim != 1 or xs.shape != ys.shape or not xs.size or not np.isfinite([xs, ys]).all():
            raise ValueError(f"xs and ys must be finite, with one shape (n ≥ 1,); got {xs.shape} and {ys.shape}.")
        if batch_size < 0:
            raise ValueError(f"batch_size must be at least 0; got {batch_size}.")
        has_variance = xs.min() < xs.max()
        self.x_mean = float(xs.mean()) if standardise else 0.0
        self.x_scale = float(xs.std()) if standardise and has_variance else 1.0
        self.batch_size, self.seed = batch_size if batch_size < len(xs) else 0, seed
        us = (xs - self.x_mean) / self.x_scale
        self._products = np.array([us * us, us, us * ys, ys])

        mean_u, mean_y, variance = float(us.mean()), float(ys.mean()), float(us.var()) if has_variance else 0.0
        slope = float(np.mean((us - mean_u) * (ys - mean_y))) / variance if variance else 0.0
        #: The least-squares slope and intercept.
        self.minimiser = (slope, mean_y - slope * mean_u)
        min_loss = float(np.mean((slope * us + self.minimiser[1] - ys) ** 2))
        # As a sum of squares about its minimum, the loss costs the same for any number of points, and stays positive.
        x, y, *_ = Tape(2 + len(self._products)).inputs
        super().__init__(variance * (x - slope) ** 2 + (mean_u * x + y - mean_y) ** 2 + min_loss)

    def get_line(self, x: float, y: float) -> tuple[float, float]:
        """Return the slope and intercept in the data's own units."""
        return x / self.x_scale, y - x * self.x_mean / self.x_scale

    @cached_property
    def descent_program(self) -> Program:
        if not self.batch_size:
            return super().descent_program
        x, y, mean_uu, mean_u, mean_uy, mean_y = self.term.tape.inputs
        return compile_program(self.term, 2 * (mean_uu * x + mean_u * y - mean_uy), 2 * (mean_u * x + y - mean_y))

    def get_batch_inputs(self, step_count: int) -> F64Matrix:
        if not self.batch_size:
            return super().get_batch_inputs(step_count)
        return np.ascontiguousarray(self._products[:, self.get_batch_indices(step_count)].mean(axis=2).T)

    def get_batch_indices(self, step_count: int) -> I32Matrix:
        """Return the indices of the points in each step's batch."""
        point_count = self._products.shape[1]
        return _shuffle_batches(point_count, self.batch_size or point_count, step_count, self.seed)


@lru_cache(maxsize=2)
def _shuffle_batches(point_count: int, batch_size: int, step_count: int, seed: int) -> I32Matrix:
    """Split consecutive shuffled epochs into `step_count` batches."""
    order = uniform(seed, step_count * batch_size // point_count + 1, point_count).argsort(axis=1)
    return order.ravel()[: step_count * batch_size].reshape(step_count, batch_size).astype(np.int32)
