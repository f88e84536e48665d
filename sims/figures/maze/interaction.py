"""The maze's gestures: painting, dragging the start or the goal, and probing a cell."""

import math
import operator
from typing import Protocol

from sims.arrays import U8Matrix
from sims.pointer import Grip, Pointer
from sims.toolkit.gestures import DragHandler, Interaction
from sims.toolkit.grid_brush import Cell
from sims.toolkit.undo import EditTransaction, UndoStack

from .edits import MAX_COORDINATE, MapEdits, find_free_cell, get_cell_center, position_to_cell
from .map_presets import FOREST, OPEN, WALL, Position
from .settings import MazeSettings
from .view.viewports import Board

TOOL_GROUND_TYPES = {"wall": WALL, "forest": FOREST, "erase": OPEN}


class EditableMaze(Protocol):
    settings: MazeSettings
    edits: MapEdits
    undo_stack: UndoStack[MapEdits]
    ground: U8Matrix
    endpoints: list[Cell]
    boards: list[Board]
    steps: int

    def apply_edits(self, edits: MapEdits) -> None: ...
    def end_preview(self) -> None: ...
    def return_to_step(self, step: int) -> None: ...


class MazeInteraction(Interaction):
    def __init__(self, maze: EditableMaze) -> None:
        self.maze = maze
        self.probed_cell: Cell | None = None

    def hover(self, event: Pointer) -> Grip:
        board = self.find_board(event)
        self.probed_cell = self.find_cell(board.to_position(event.x, event.y))
        if self._find_endpoint(board, event) is not None:
            return "hold"
        return None if self.probed_cell is None else "stroke"

    def begin_drag(self, event: Pointer) -> DragHandler | None:
        # A stroke may begin outside the boards, although the cursor does not indicate that.
        if not self.hover(event) and self.maze.settings.tool == "probe":
            return None
        board = self.find_board(event)
        index = self._find_endpoint(board, event)
        drag = StrokeDrag(self, board, event) if index is None else EndpointDrag(self, board, event, index)
        drag.move(event)
        return drag

    def click(self, event: Pointer) -> None:
        self.hover(event)

    def leave(self, event: Pointer) -> None:
        # Lifting a finger sends "leave", which must not hide the probe's label.
        if self.maze.settings.tool != "probe":
            self.probed_cell = None

    def find_board(self, event: Pointer) -> Board:
        """Return the board nearest to `event`."""
        return min(self.maze.boards, key=lambda board: math.dist(board.to_position(event.x, event.y), (0.5, 0.5)))

    def find_cell(self, position: Position) -> Cell | None:
        return position_to_cell(position, self.maze.settings.size) if 0 <= min(position) <= max(position) < 1 else None

    def get_endpoint_positions(self) -> list[Position]:
        return [get_cell_center(cell, self.maze.settings.size) for cell in self.maze.endpoints]

    def _find_endpoint(self, board: Board, event: Pointer) -> int | None:
        position, endpoints = board.to_position(event.x, event.y), self.get_endpoint_positions()
        distance, index = min((math.dist(position, endpoint), index) for index, endpoint in enumerate(endpoints))
        reach = board.viewport.event_to_world(event).reach
        return index if distance <= max(reach, 0.6 / self.maze.settings.size) else None


class MapDrag(DragHandler):
    """An undoable drag on `board`."""

    transaction: EditTransaction[MapEdits]

    def __init__(self, interaction: MazeInteraction, board: Board, event: Pointer) -> None:
        self.interaction, self.board = interaction, board
        self.maze = maze = interaction.maze
        self.last_position, self.initial_step = board.to_position(event.x, event.y), maze.steps
        self.transaction = EditTransaction(lambda: maze.edits, maze.apply_edits, maze.undo_stack, operator.is_)

    def commit(self, event: Pointer) -> None:
        if event.entering and self.maze.settings.tool != "probe":
            self.transaction.rollback()
            self.cancel()
        else:
            self.move(event)
            self.maze.end_preview()

    def cancel(self) -> None:
        self.maze.return_to_step(self.initial_step)


class StrokeDrag(MapDrag):
    """Applies the selected tool along the pointer's path."""

    grip = "stroke"

    def move(self, event: Pointer) -> None:
        interaction, maze, settings = self.interaction, self.maze, self.maze.settings
        # A stroke that began outside the boards belongs to whichever it enters.
        if not self.transaction.has_changes and interaction.find_cell(self.last_position) is None:
            stage_point = self.board.to_stage_point(self.last_position)
            self.board = interaction.find_board(event)
            self.last_position = self.board.to_position(*stage_point)
        start, end = self.last_position, self.board.to_position(event.x, event.y)
        self.last_position = end
        if settings.tool == "probe":
            interaction.probed_cell = interaction.find_cell(end)
            return
        interaction.probed_cell = None
        ground_type = OPEN if event.shift else TOOL_GROUND_TYPES[settings.tool]
        radius = settings.brush - (ground_type != FOREST)
        edits = maze.edits.add_stroke(settings.size, start, end, ground_type, radius, maze.endpoints)
        if edits is not maze.edits:
            maze.apply_edits(edits)


class EndpointDrag(MapDrag):
    """Moves the start, whose `index` is 0, or the goal to the free cell nearest to the pointer."""

    def __init__(self, interaction: MazeInteraction, board: Board, event: Pointer, index: int) -> None:
        super().__init__(interaction, board, event)
        self.index = index

    def move(self, event: Pointer) -> None:
        self.interaction.probed_cell = None
        maze, position = self.maze, self.board.to_position(event.x, event.y)
        if position == self.last_position:
            return
        self.last_position = position
        y, x = (min(max(coordinate, 0.0), MAX_COORDINATE) for coordinate in position)
        start, goal = endpoints = self.interaction.get_endpoint_positions()
        target = get_cell_center(find_free_cell(maze.ground, (y, x)), maze.settings.size)
        if target != endpoints[self.index]:
            maze.apply_edits(maze.edits._replace(endpoints=(start, target) if self.index else (target, goal)))
