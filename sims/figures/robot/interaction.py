"""The robot's gestures: kidnapping it, sending it to a cell, and painting its maze."""

import math
from typing import Protocol

import numpy as np

from sims.pointer import Grip, Pointer
from sims.toolkit.gestures import DragHandler, Interaction
from sims.toolkit.grid_brush import Cell, paint_line
from sims.toolkit.undo import EditTransaction, UndoStack
from sims.toolkit.viewport import Viewport

from .run import Run
from .serialization import MazeEdits
from .settings import RobotSettings
from .view import Board
from .world import COLOUR_COUNT, WALL, generate_tiles

#: In place of a tile: the stroke removes walls.
ERASE = -1
#: The minimum radius of the robot's hit area, in cells.
MIN_HIT_RADIUS = 0.7


class EditableRobot(Protocol):
    settings: RobotSettings
    edits: MazeEdits
    undo_stack: UndoStack[MazeEdits]
    run: Run
    board: Board
    steps: int

    def apply_edits(self, edits: MazeEdits) -> None: ...
    def set_run(self, run: Run) -> None: ...


class RobotInteraction(Interaction):
    """A drag may begin in either pane, and keeps using that pane's coordinates."""

    def __init__(self, robot: EditableRobot) -> None:
        self.robot = robot

    def hover(self, event: Pointer) -> Grip:
        run, pane = self.robot.run, self.robot.board.find_pane(event.x, event.y)
        if math.dist(pane.to_world(event.x, event.y), run.position[::-1]) < max(MIN_HIT_RADIUS, event.reach):
            return "hold"
        if not run.contains(_find_cell(pane, event)):
            return None
        return "click" if self.robot.settings.tool == "drive" else "stroke"

    def begin_drag(self, event: Pointer) -> DragHandler | None:
        grip, pane = self.hover(event), self.robot.board.find_pane(event.x, event.y)
        if grip == "hold":
            return KidnapDrag(self.robot, pane)
        return PaintDrag(self.robot, pane, event) if grip == "stroke" else None

    def click(self, event: Pointer) -> None:
        robot = self.robot
        if self.hover(event) == "click":
            robot.run.drive_to(_find_cell(robot.board.find_pane(event.x, event.y), event))
            robot.steps = robot.run.step

    def end_stroke(self) -> None:
        """Commit any stroke in progress, before the maze under it is replaced."""
        if isinstance(self.drag, PaintDrag):
            self.drag.transaction.commit()
            self.drag = None


class KidnapDrag(DragHandler):
    def __init__(self, robot: EditableRobot, pane: Viewport) -> None:
        self.robot, self.pane = robot, pane

    def move(self, event: Pointer) -> None:
        robot, position = self.robot, _find_cell(self.pane, event)
        if robot.run.is_floor(position) and position != robot.run.position:
            robot.edits = robot.edits._replace(start=position)
            robot.run.kidnap(position)


class PaintDrag(DragHandler):
    """Paints one kind of tile. Earlier readings do not fit the new map, so each change restarts the run."""

    grip = "stroke"
    transaction: EditTransaction[MazeEdits]

    def __init__(self, robot: EditableRobot, pane: Viewport, event: Pointer) -> None:
        self.robot, self.pane, self.initial_run = robot, pane, robot.run
        self.last_cell = _find_cell(pane, event)
        pressed_tile = int(robot.run.tiles[self.last_cell])
        if robot.settings.tool == "wall":
            self.tile = ERASE if pressed_tile == WALL else WALL
        else:
            self.tile = (pressed_tile + 1) % COLOUR_COUNT
        self.transaction = EditTransaction(
            lambda: robot.edits, robot.apply_edits, robot.undo_stack, lambda a, b: a.tiles is b.tiles
        )
        self.move(event)

    def move(self, event: Pointer) -> None:
        robot, run = self.robot, self.robot.run
        (row_count, column_count), (row, column) = run.tiles.shape, _find_cell(self.pane, event)
        cell, mask = (min(max(row, -1), row_count), min(max(column, -1), column_count)), np.zeros_like(run.tiles)
        paint_line(mask, self.last_cell, cell, 1)
        self.last_cell, mask[run.position] = cell, 0
        is_erasing = self.tile == ERASE
        mask &= (run.tiles == WALL) == is_erasing
        paint = generate_tiles("hall", row_count, column_count, robot.settings.seed) if is_erasing else self.tile
        tiles = np.where(mask, paint, run.tiles).astype(np.uint8)
        if (tiles != run.tiles).any():
            robot.apply_edits(robot.edits._replace(tiles=tiles, start=run.position))

    def commit(self, event: Pointer) -> None:
        if event.entering:
            self.transaction.rollback()
            self.cancel()

    def cancel(self) -> None:
        self.robot.set_run(self.initial_run)


def _find_cell(pane: Viewport, event: Pointer) -> Cell:
    column, row = pane.to_world(event.x, event.y)
    return round(row), round(column)
