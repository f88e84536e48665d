"""A robot that localises itself in a maze. One step is one move and one sensor reading."""

from typing import Any

from sims import Frame, Grip, Pointer, Readouts, Simulation, View, command
from sims.arrays import U8Matrix
from sims.toolkit.grid_brush import Cell
from sims.toolkit.undo import UndoStack

from .export import build_tables
from .interaction import KidnapDrag, RobotInteraction
from .run import Run
from .serialization import MazeEdits, decode_work, encode_state, encode_work, parse_state
from .settings import MAZE_SHAPES, RobotSettings
from .view import Board, build_readouts
from .world import DOWN, LEFT, RIGHT, UP, generate_tiles


class Robot(Simulation):
    settings = RobotSettings()

    @property
    def steps_per_second(self) -> float:  # type: ignore[override]
        return 0 if self.run.is_idle or self.interaction.drag else self.settings.speed

    @property
    def tiles(self) -> U8Matrix:
        return self.run.tiles

    def setup(self) -> None:
        self.edits = MazeEdits(None, None, {})
        self.undo_stack: UndoStack[MazeEdits] = UndoStack(encode=encode_work, decode=decode_work)
        self.view: View | None = None
        self.interaction = RobotInteraction(self)

    def reset(self) -> None:
        settings, tiles = self.settings, self.edits.tiles
        self.edits = self.edits._replace(maze_settings={"plan": settings.plan, "size": settings.size})
        if tiles is None:
            tiles = generate_tiles(settings.plan, *MAZE_SHAPES[settings.size], settings.seed)
        self.set_run(Run(settings, tiles, self.edits.start))

    def set_run(self, run: Run) -> None:
        self.run, self.board, self.steps = run, Board(run.world, self.view), run.step

    def step(self) -> None:
        self.run.advance(isinstance(self.interaction.drag, KidnapDrag))

    def last_step(self) -> int:
        return self.run.furthest_step

    def seek(self, step: int) -> None:
        self.steps = max(step, self.run.trajectory.first_step)
        self.run.seek(self.steps)

    def changed(self, names: set[str]) -> None:
        if names & {"plan", "size"}:
            self._replace_maze(None, None)
        elif "seed" in names:
            self.restart()
        else:
            self.run.apply_settings(names)

    def pointer(self, event: Pointer) -> Grip:
        return self.interaction.handle_event(event)

    @command
    def left(self) -> None:
        """Drive one cell to the left."""
        self._drive(LEFT)

    @command
    def up(self) -> None:
        """Drive one cell up."""
        self._drive(UP)

    @command
    def down(self) -> None:
        """Drive one cell down."""
        self._drive(DOWN)

    @command
    def right(self) -> None:
        """Drive one cell to the right."""
        self._drive(RIGHT)

    def _drive(self, action: int) -> None:
        self.run.drive(action)
        self.steps = self.run.step

    @command
    def new_maze(self) -> None:
        """Generate another maze, from the next seed."""
        self.settings.seed = (self.settings.seed + 1) % 2**31
        self._replace_maze(None, None)

    @command
    def undo(self) -> None:
        """Take back the last stroke, or bring back a painted maze that was replaced."""
        self.interaction.end_stroke()
        self.apply_edits(self.undo_stack.pop())

    def apply_edits(self, edits: MazeEdits) -> None:
        """Restart in the maze that `edits` describes."""
        self.edits = edits
        self.settings.update(**edits.maze_settings)
        self.restart()

    def _replace_maze(self, tiles: U8Matrix | None, start: Cell | None) -> None:
        self.interaction.end_stroke()
        if self.edits.tiles is not None:
            self.undo_stack.push(self.edits)
        self.edits = self.edits._replace(tiles=tiles, start=start)
        self.restart()

    def save(self) -> Any:
        return encode_state(self.edits)

    def restore(self, saved: Any) -> None:
        self._replace_maze(*parse_state(saved))

    def save_work(self) -> Any:
        return {"maze": encode_work(self.edits), "undo": self.undo_stack.save()}

    def restore_work(self, work: Any) -> None:
        self.undo_stack.restore(work["undo"])
        self.apply_edits(decode_work(work["maze"]))

    def look(self, view: View) -> None:
        self.view, self.board = view, Board(self.run.world, view)

    def frame(self) -> Frame:
        return self.board.build_frame(self.run)

    def export_tables(self) -> Frame:
        return build_tables(self.run)

    def readouts(self) -> Readouts:
        return build_readouts(self.run)
