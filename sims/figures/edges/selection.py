"""The pixel and the accumulator cell that the figure explains."""

from typing import NamedTuple

import numpy as np

from .detection import Lines

TOUR_LINE_COUNT, STEPS_PER_LINE = 5, 120
LAST_STEP = TOUR_LINE_COUNT * STEPS_PER_LINE


class Selection(NamedTuple):
    #: (x, y) in the picture.
    pixel: tuple[int, int] | None = None
    #: (column, row) in the accumulator.
    cell: tuple[int, int] | None = None

    def is_in_range(self, lines: Lines) -> bool:
        """Return whether both are in range. The picture may have changed size since they were chosen."""
        pairs = (self.pixel, lines.space.shape), (self.cell, lines.votes.shape)
        return all(index is None or (index[0] < shape[1] and index[1] < shape[0]) for index, shape in pairs)


def find_sorted_voters(lines: Lines, cell: tuple[int, int]) -> np.ndarray:
    """Return the pixels that voted for `cell`, in order along its line."""
    voters, theta = lines.space.find_voters(lines.points, *cell), lines.space.thetas[cell[1]]
    return voters[np.argsort(voters[:, 0] * np.sin(theta) - voters[:, 1] * np.cos(theta))]


def plan_tour(lines: Lines) -> list[tuple[tuple[int, int], np.ndarray]]:
    """Return the cell and the voters of each of the strongest lines."""
    cells = [(column, row) for column, row in lines.peaks[:TOUR_LINE_COUNT].tolist()]
    return [(cell, find_sorted_voters(lines, cell)) for cell in cells]


def select_on_tour(tour: list[tuple[tuple[int, int], np.ndarray]], step: int) -> Selection:
    """Return the selection at `step` of a walk along each line of `tour` in turn."""
    index, remainder = divmod(min(step, LAST_STEP - 1) * len(tour), LAST_STEP)
    cell, voters = tour[index]
    x, y = voters[remainder * len(voters) // LAST_STEP].tolist()
    return Selection((x, y), cell)
