"""Races backtracking against GSAT and WalkSAT. In one step, the first tries a value and the others flip a variable.

All three run to completion after any change. Playing and scrubbing only select which step is shown.
"""

from typing import Any

from sims.pointer import Grip, Pointer, View
from sims.simulation import Frame, Readouts, Simulation, command
from sims.sudoku import read_puzzle
from sims.toolkit.memo import LastValueCache
from sims.toolkit.undo import UndoStack

from .export import build_tables
from .interaction import SudokuInteraction
from .layout import WIDE_SIZE, compute_layout
from .problems import PUZZLES, build_problem
from .race import Race
from .serialization import parse_edits
from .settings import SudokuSettings
from .view import RaceView, build_readouts

DEFAULT_VIEW = View(0.0, WIDE_SIZE.real, 0.0, WIDE_SIZE.imag)
#: The solvers' step counts differ by orders of magnitude, so playback accelerates exponentially, at this rate.
GROWTH_PER_S = 0.6
MIN_STEPS_PER_S, MAX_STEPS_PER_S = 10.0, 20_000.0


class Sudoku(Simulation):
    settings = SudokuSettings()

    @property
    def steps_per_second(self) -> float:  # type: ignore[override]
        return min(self.settings.pace * max(MIN_STEPS_PER_S, GROWTH_PER_S * self.steps), MAX_STEPS_PER_S)

    def setup(self) -> None:
        #: {problem key: clues}. It is replaced, never mutated.
        self.edits: dict[str, str] = {}
        self.undo_stack: UndoStack[dict[str, str]] = UndoStack()
        #: The index of the selected cell or region.
        self.cursor: int | None = None
        self.layout = compute_layout(DEFAULT_VIEW)
        self.interaction = SudokuInteraction(self)
        self._view_cache: LastValueCache[RaceView] = LastValueCache()

    def reset(self) -> None:
        problem = build_problem(self.settings)
        self.clue_text = self.edits.get(problem.key, problem.default_clues)
        self.race = Race(problem, self.clue_text, self.settings)
        self.seek(0)

    def step(self) -> None:
        if self.steps + 1 >= self.race.step_count:
            self.halted = "finished"

    def last_step(self) -> int:
        return self.race.step_count

    def seek(self, step: int) -> None:
        self.steps, self.halted = step, "finished" if step == self.race.step_count else None

    def changed(self, names: set[str]) -> None:
        if names & self.work_settings:
            self.cursor = None
        if names - {"pace"}:
            self.restart()

    def pointer(self, event: Pointer) -> Grip:
        return self.interaction.handle_event(event)

    def set_clues(self, key: str, clue_text: str, default_clues: str) -> None:
        """Replace the clues of the problem `key`, as one step of undo."""
        edits = {other: clues for other, clues in self.edits.items() if other != key}
        edits |= {key: clue_text} if clue_text != default_clues else {}
        if edits != self.edits:
            self.undo_stack.push(self.edits)
            self.edits = edits

    def rewind_race(self) -> None:
        """Stop at step 0 of a new race, so that no solver fills the cells while the reader enters clues."""
        self.restart()
        self.halted = self.halted or "ready"

    @command
    def enter_value(self, value: int = 0) -> None:
        """Make `value` the clue of the selected cell or region. 0 erases it."""
        problem, index = self.race.problem, self.cursor
        if type(value) is not int or not 0 <= value <= problem.graph.value_count:
            raise ValueError(f"the value must be from 1 to {problem.graph.value_count}, or 0 to erase; got {value!r}")
        if index is None:
            raise ValueError(f"select a {'region' if problem.is_map else 'cell'} first")
        clue_text = self.clue_text[:index] + str(value or ".") + self.clue_text[index + 1 :]
        self.set_clues(problem.key, clue_text, problem.default_clues)
        self.rewind_race()

    @command
    def move_cursor(self, dx: int = 1, dy: int = 0) -> None:
        """Select the next cell or region in a direction. Positive `dy` is down."""
        if (dx, dy) not in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            raise ValueError(f"one of dx and dy must be 1 or -1, and the other 0; got {dx!r} and {dy!r}")
        self.cursor = 0 if self.cursor is None else self.race.problem.find_next_variable(self.cursor, complex(dx, dy))

    @command
    def load_puzzle(self, text: str) -> None:
        """Paste or open a Sudoku: one line of 81 characters, a grid of nine rows, or cells from a spreadsheet."""
        self.set_clues("own", read_puzzle(text), PUZZLES["own"])
        self.settings.update(problem="own")
        self.cursor = None
        self.restart()

    @command
    def clear(self) -> None:
        """Erase every clue."""
        problem = self.race.problem
        self.set_clues(problem.key, "." * len(problem.names), problem.default_clues)
        self.rewind_race()

    @command
    def revert(self) -> None:
        """Put back the clues that this problem started with."""
        problem = self.race.problem
        self.set_clues(problem.key, problem.default_clues, problem.default_clues)
        self.restart()

    @command
    def undo(self) -> None:
        """Take back the last change to the clues."""
        self.edits = self.undo_stack.pop()
        self.rewind_race()

    def save(self) -> Any:
        return self.edits or None

    def restore(self, saved: Any) -> None:
        self.edits = parse_edits(saved)
        self.restart()

    def save_work(self) -> Any:
        return {"edits": self.edits, "undo": self.undo_stack.save()}

    def restore_work(self, work: Any) -> None:
        self.undo_stack.restore(work["undo"])
        self.edits = parse_edits(work["edits"]) if work["edits"] else {}
        self.restart()

    def look(self, view: View) -> None:
        self.layout = compute_layout(view)

    def frame(self) -> Frame:
        view = self._view_cache.get((self.race, self.layout), RaceView, self.race, self.layout)
        return view.build_frame(self.steps, self.cursor)

    def export_tables(self) -> Frame:
        return build_tables(self.race, self.steps)

    def readouts(self) -> Readouts:
        return build_readouts(self.race, self.steps, self.cursor)
