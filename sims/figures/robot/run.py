"""One run of the robot in one maze: its trajectory, roaming or driven, and its beliefs around the current step."""

import numpy as np

from sims.arrays import U8Matrix
from sims.toolkit.grid_brush import Cell

from .beliefs import Beliefs, BeliefWindow
from .settings import RobotSettings
from .trajectory import Trajectory
from .world import DOWN, LEFT, RIGHT, UP, WAIT, WALL, World

#: How many past steps are smoothed, charted and scored.
HISTORY_STEPS = 60


class Run:
    """A roaming robot is simulated `hindsight` steps beyond `step`, so that smoothing has later readings."""

    def __init__(self, settings: RobotSettings, tiles: U8Matrix, start: Cell | None) -> None:
        self.settings, self.tiles = settings, tiles
        self.world = World(tiles, settings.error, settings.slip, settings.kidnap)
        start_cell = self.world.to_cell(*start) if start and self.is_floor(start) else None
        self.trajectory = Trajectory(self.world, settings.seed, start_cell)
        self.beliefs = Beliefs(self.trajectory, len(self.world.tiles))
        #: The cell that the reader has sent the robot to.
        self.goal: int | None = None
        self.furthest_step = 0
        self.seek(0)

    @property
    def position(self) -> Cell:
        return self.world.to_row_column(self.trajectory.get_cell(self.step))

    @property
    def is_idle(self) -> bool:
        """Whether a driven robot is waiting for the reader's next move."""
        return self.settings.driver == "drive" and self.goal is None and self.step >= self.trajectory.last_step

    def contains(self, position: Cell) -> bool:
        return all(0 <= index < size for index, size in zip(position, self.tiles.shape, strict=True))

    def is_floor(self, position: Cell) -> bool:
        return self.contains(position) and self.tiles[position] != WALL

    def seek(self, step: int) -> None:
        """Extend the trajectory as far as `hindsight` requires, and compute the beliefs around `step`."""
        trajectory, hindsight, odometry = self.trajectory, self.settings.hindsight, self.settings.odometry
        if self.settings.driver == "roam":
            while trajectory.last_step < step + hindsight:
                trajectory.append_random_move(self.world, odometry)
        begin, end = max(trajectory.first_step, step - HISTORY_STEPS), min(trajectory.last_step, step + hindsight)
        self.window: BeliefWindow = self.beliefs.compute_window(self.world, odometry, begin, end)
        self.step, self.furthest_step = step, max(self.furthest_step, step)
        #: The row of `window` that holds `step`.
        self.current_row = step - begin
        if trajectory.get_cell(step) == self.goal:
            self.goal = None

    def advance(self, is_dragged: bool) -> None:
        """Take one step. A robot that `is_dragged` does not roam."""
        if is_dragged or (self.settings.driver == "drive" and self.step == self.trajectory.last_step):
            self._truncate()
            self.trajectory.append_action(self.world, self._choose_action())
        self.seek(self.step + 1)

    def apply_settings(self, names: set[str]) -> None:
        """Invalidate whatever depends on the settings in `names`."""
        settings = self.settings
        if names & {"error", "slip", "kidnap", "odometry"}:
            self.world = World(self.tiles, settings.error, settings.slip, settings.kidnap)
            self.beliefs.invalidate_from(0)
        if names & {"driver", "slip", "kidnap", "odometry"}:
            self.trajectory.last_step, self.goal = self.furthest_step, None
            self.beliefs.invalidate_from(self.furthest_step + 1)
        self.seek(self.step)

    def drive(self, action: int, goal: int | None = None) -> None:
        """Switch to driving, and take one step with `action`. Later steps continue towards `goal`."""
        self.settings.driver, self.goal = "drive", goal
        self._truncate()
        self.trajectory.append_action(self.world, action)
        self.seek(self.step + 1)

    def drive_to(self, position: Cell) -> None:
        """Start along a shortest path to `position` or, if it is unreachable, try one move in its direction."""
        goal = self.world.to_cell(*position)
        dy, dx = np.subtract(position, self.position)
        if action := self.world.get_action_towards(self.trajectory.get_cell(self.step), goal):
            self.drive(action, goal)
        elif dy or dx:
            self.drive((RIGHT if dx > 0 else LEFT) if abs(dx) > abs(dy) else (UP if dy > 0 else DOWN))

    def kidnap(self, position: Cell) -> None:
        """Make the current step end at `position`."""
        self.goal = None
        self._truncate()
        self.trajectory.relocate(self.world.to_cell(*position))
        self.seek(self.step)

    def _truncate(self) -> None:
        """Discard the steps after the current one."""
        self.trajectory.last_step = self.furthest_step = self.step
        self.beliefs.invalidate_from(self.step)

    def _choose_action(self) -> int:
        cell = self.trajectory.get_cell(self.step)
        action = WAIT if self.goal is None else self.world.get_action_towards(cell, self.goal)
        if action == WAIT:
            self.goal = None
        return action
