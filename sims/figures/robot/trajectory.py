"""The true state at each step. Inference uses only the actions and the readings."""

import numpy as np

from sims.chance import uniform

from .world import WAIT, World

#: The maximum number of stored steps, and how many of the oldest are evicted when it is reached.
CAPACITY, EVICTION_COUNT = 1300, 150
#: For this many steps, a roaming robot avoids a cell that it has visited.
RECENCY_WINDOW_STEPS = 80
#: The indices of a step's random values.
KIDNAP, PLACEMENT, SENSOR, SLIP, CHOICE = range(5)


class Trajectory:
    """Row n of each array holds step `first_step + n`, up to `last_step`."""

    def __init__(self, world: World, seed: int, start_cell: int | None) -> None:
        self.seed, self.first_step, self.last_step = seed, 0, -1
        self.cells, self.actions = np.zeros(CAPACITY, np.int32), np.zeros(CAPACITY, np.int32)
        self.sensor_noise, self.kidnapped = np.zeros(CAPACITY), np.zeros(CAPACITY, bool)
        self._append(
            world.sample_floor_cell(self._get_random_values()[PLACEMENT]) if start_cell is None else start_cell,
            WAIT,
            False,
        )

    def get_cell(self, step: int) -> int:
        return int(self.cells[step - self.first_step])

    def append_action(self, world: World, action: int) -> None:
        """Append a step that executes `action`. The robot stays if a wall blocks it or its wheels slip."""
        cell = self.get_cell(self.last_step)
        does_move = world.is_legal[action, cell] and self._get_random_values()[SLIP] >= world.slip
        self._append(cell + world.offsets[action] * bool(does_move), action, False)

    def append_random_move(self, world: World, avoid_recent: bool) -> None:
        """Append a random legal move, or a kidnapping. With `avoid_recent`, choose a least recently visited cell."""
        random_values, cell = self._get_random_values(), self.get_cell(self.last_step)
        recent_cells = (
            self.cells[: self.last_step + 1 - self.first_step][-RECENCY_WINDOW_STEPS:].tolist() if avoid_recent else []
        )
        last_visits = {recent_cell: visit_time for visit_time, recent_cell in enumerate(recent_cells)}
        visit_times = {move: last_visits.get(cell + world.offsets[move], -1) for move in world.get_legal_moves(cell)}
        choices = [move for move, visit_time in visit_times.items() if visit_time == min(visit_times.values())] or [
            WAIT
        ]
        action = choices[int(random_values[CHOICE] * len(choices))]
        if random_values[KIDNAP] < world.kidnap:
            self._append(world.sample_floor_cell(random_values[PLACEMENT]), action, True)
        else:
            self.append_action(world, action)

    def relocate(self, cell: int) -> None:
        """Make the last step end in `cell`, as a kidnapping."""
        row = self.last_step - self.first_step
        self.cells[row], self.kidnapped[row] = cell, row > 0

    def _get_random_values(self) -> list[float]:
        """Return the next step's random values, which depend only on the seed and the step number."""
        return uniform((self.seed << 32) + self.last_step + 1, 1, 5)[0].tolist()

    def _append(self, cell: int, action: int, kidnapped: bool) -> None:
        if self.last_step + 1 - self.first_step == CAPACITY:
            for column in self.cells, self.actions, self.sensor_noise, self.kidnapped:
                column[:-EVICTION_COUNT] = column[EVICTION_COUNT:]
            self.first_step += EVICTION_COUNT
        row, sensor_noise = self.last_step + 1 - self.first_step, self._get_random_values()[SENSOR]
        self.cells[row], self.actions[row], self.sensor_noise[row], self.kidnapped[row] = (
            cell,
            action,
            sensor_noise,
            kidnapped,
        )
        self.last_step += 1
