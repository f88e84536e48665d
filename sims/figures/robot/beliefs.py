"""The robot's belief state. Each step is filtered once; smoothing and backtracking cover only the visible window."""

from typing import NamedTuple

import numpy as np

from sims.arrays import F32Matrix, I32Vector
from sims.hmm.grid import run_inference

from .trajectory import CAPACITY, Trajectory
from .world import WANDER, World

WANDER_ACTIONS = np.full(CAPACITY, WANDER, np.int32)


class BeliefWindow(NamedTuple):
    """Consecutive steps, with one row for each."""

    cells: I32Vector
    readings: I32Vector
    filtered: F32Matrix
    smoothed: F32Matrix
    viterbi: I32Vector


class Beliefs:
    """Caches the forward passes over `trajectory`. The first `valid_count` rows are up to date."""

    def __init__(self, trajectory: Trajectory, cell_count: int) -> None:
        self.trajectory, self.first_step, self.valid_count = trajectory, 0, 0
        self.filtered = np.zeros((CAPACITY, cell_count), np.float32)
        self.scores = np.full_like(self.filtered, -np.inf)
        self.scratch = np.zeros(cell_count, np.float32), np.zeros(cell_count, np.float32)

    def invalidate_from(self, step: int) -> None:
        """Invalidate `step` and all later ones. After an eviction the oldest row stays, as it summarises the past."""
        self.valid_count = min(self.valid_count, max(step - self.first_step, int(self.first_step > 0)))

    def compute_window(self, world: World, odometry: bool, begin: int, end: int) -> BeliefWindow:
        """Return the steps from `begin` to `end`, conditioned on the readings up to `end`."""
        trajectory = self.trajectory
        if trajectory.first_step != self.first_step:
            self._evict(trajectory.first_step - self.first_step)
        begin, end = begin - self.first_step, end + 1 - self.first_step
        actions = trajectory.actions if odometry else WANDER_ACTIONS
        cells, filtered = trajectory.cells[:end], self.filtered[begin:end]
        readings = world.get_readings(cells, trajectory.sensor_noise)
        smoothed, path = np.empty_like(filtered), np.empty(end - begin, np.int32)
        run_inference(
            *world.hmm, actions, readings, self.valid_count, self.filtered, self.scores, smoothed, path, *self.scratch
        )
        self.valid_count = max(self.valid_count, end)
        return BeliefWindow(cells[begin:], readings[begin:], filtered, smoothed, path)

    def _evict(self, count: int) -> None:
        for rows in self.filtered, self.scores:
            rows[:-count] = rows[count:]
        self.first_step, self.valid_count = self.first_step + count, self.valid_count - count
