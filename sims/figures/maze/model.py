"""Compares two searches on a grid that the reader paints. In one step, each expands one cell.

Both run to completion after any change. Playing and scrubbing only select how many expansions are shown.
"""

from typing import Any

from sims.pointer import Grip, Pointer, View
from sims.simulation import Frame, Readouts, Simulation, command
from sims.toolkit.undo import UndoStack

from .edits import MapEdits, find_free_cell
from .export import build_tables
from .interaction import MazeInteraction
from .map_presets import DEFAULT_ENDPOINTS, generate_ground
from .search_comparison import SearchComparison
from .serialization import decode_edits, encode_edits, parse_edits
from .settings import MazeSettings
from .view.stage import MazeView
from .view.text import build_readouts
from .view.viewports import lay_out_boards

#: The time to expand every cell, at a `pace` of 1.
FULL_SEARCH_DURATION_S = 6.0
#: Above this `size`, running both searches would lag behind a drag.
MAX_INTERACTIVE_SIZE = 160
DEFAULT_VIEW = View(-1.8, 1.8, -1.0, 1.0)


class Maze(Simulation):
    settings = MazeSettings()

    @property
    def steps_per_second(self) -> float:  # type: ignore[override]
        return max(1.0, self.settings.pace * self.settings.size**2 / FULL_SEARCH_DURATION_S)

    def setup(self) -> None:
        self.edits = MapEdits()
        self.undo_stack: UndoStack[MapEdits] = UndoStack(encode=encode_edits, decode=decode_edits)
        self.boards = lay_out_boards(DEFAULT_VIEW)
        self.interaction = MazeInteraction(self)

    def reset(self) -> None:
        settings = self.settings
        self.ground = self.edits.apply_to(generate_ground(settings.world, settings.size, settings.seed))
        positions = self.edits.endpoints or DEFAULT_ENDPOINTS[settings.world]
        self.endpoints = [find_free_cell(self.ground, position) for position in positions]
        self._comparison: SearchComparison | None = None
        self._view: MazeView | None = None

    @property
    def comparison(self) -> SearchComparison:
        """Computed lazily, so that all the pointer events of one frame cost one pair of searches."""
        if self._comparison is None:
            start, goal = self.endpoints
            is_preview = bool(self.interaction.drag) and self.settings.size > MAX_INTERACTIVE_SIZE
            self._comparison = SearchComparison(self.settings, self.ground, start, goal, is_preview)
            self.steps = self._comparison.step_count if self.halted else self.steps
        return self._comparison

    def step(self) -> None:
        if self.steps + 1 >= self.comparison.step_count:
            self.halted = "finished"

    def last_step(self) -> int:
        return self.comparison.step_count

    def seek(self, step: int) -> None:
        self.steps, self.halted = step, "finished" if step == self.comparison.step_count else None

    def changed(self, names: set[str]) -> None:
        """A new algorithm or map restarts playback. Any other change to the searches skips to their last step."""
        if "size" in names:
            self.interaction.probed_cell = None
        if names & {"seed", *self.restart_on}:
            self.restart()
        elif names - {"tool", "brush", "pace"}:
            self.apply_edits(self.edits)

    def pointer(self, event: Pointer) -> Grip:
        return self.interaction.handle_event(event)

    def apply_edits(self, edits: MapEdits) -> None:
        """Replace the edits, and skip to the last step of the new searches."""
        self.edits = edits
        self.reset()
        self.halted = "finished"

    def end_preview(self) -> None:
        """Run any search that was deferred during a drag."""
        if self._comparison and self._comparison.is_preview:
            self.apply_edits(self.edits)

    def return_to_step(self, step: int) -> None:
        """Resume from `step` after a cancelled drag."""
        self.end_preview()
        self.seek(min(step, self.comparison.step_count))

    @command
    def new_maze(self) -> None:
        """Generate another maze, without your paint. Undo brings the paint back."""
        self.clear()
        self.settings.update(world="maze", seed=(self.settings.seed + 1) % 2**31)
        self.restart()

    @command
    def clear(self) -> None:
        """Wipe off your paint, and put the start and the goal back."""
        if self.save():
            self.undo_stack.push(self.edits)
            self.apply_edits(MapEdits())

    @command
    def undo(self) -> None:
        """Take back the last stroke or drag."""
        self.apply_edits(self.undo_stack.pop())

    def save(self) -> Any:
        return encode_edits(self.edits)

    def restore(self, saved: Any) -> None:
        self.edits = parse_edits(saved)
        self.restart()

    def save_work(self) -> Any:
        return {"sketch": self.save(), "undo": self.undo_stack.save()}

    def restore_work(self, work: Any) -> None:
        self.undo_stack.restore(work["undo"])
        self.edits = decode_edits(work["sketch"])
        self.restart()

    def look(self, view: View) -> None:
        self.boards, self._view = lay_out_boards(view), None

    def frame(self) -> Frame:
        self._view = self._view or MazeView(self.comparison, self.boards)
        return self._view.build_frame(self.steps, self.interaction.probed_cell)

    def export_tables(self) -> Frame:
        return build_tables(self.comparison, self.steps)

    def readouts(self) -> Readouts:
        return build_readouts(self.comparison, self.steps)
