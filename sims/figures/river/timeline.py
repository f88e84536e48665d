"""The steps of a reader's game or of a search.

In a game, a step is a crossing. A search has one step for each visit, and then one for each crossing of its solution.
"""

from typing import NamedTuple

from sims.river.puzzle import Puzzle

from .animal_positions import (
    NO_ANIMALS,
    Animals,
    crews_to_path,
    find_outnumbered_chickens,
    get_boarding_error,
    get_crossing_error,
    get_right_bank,
    path_to_crews,
)
from .search_trace import SearchSnapshot, SearchTrace
from .settings import READER

#: The fraction of a crossing that is spent boarding. Landing takes the same.
BOARDING_FRACTION = 0.2
#: Above this many visits per second, a search's crossings are not animated.
MAX_ANIMATED_SPEED = 2.5


class Crossing(NamedTuple):
    """The crossing that the scene shows. Unless it `is_under_way`, `crew` is waiting in the boat."""

    #: The animals on the right bank before the crossing.
    right_bank: Animals
    is_from_right: bool
    crew: Animals
    #: From 0 to 1.
    progress: float
    is_under_way: bool


class Timeline:
    """`game` holds the crews of the reader's crossings. It is kept, but not shown, while `solver` is a search."""

    def __init__(self, puzzle: Puzzle, solver: str, game: list[Animals]) -> None:
        self.puzzle, self.solver, self.game = puzzle, solver, game
        self.trace = None if solver == READER else SearchTrace(puzzle, solver)
        self.visit_count = self.trace.visit_count if self.trace else 0
        self.solution = path_to_crews(puzzle, self.trace.path) if self.trace else []

    @property
    def last_step(self) -> int:
        # After a search's visits, one step returns to the start state.
        return self.visit_count + len(self.trace.path) if self.trace else len(self.game)

    @property
    def is_searching(self) -> bool:
        return self.step < self.visit_count

    @property
    def is_solved(self) -> bool:
        return self.path[-1] == self.puzzle.goal

    def seek(self, step: int) -> None:
        self.step = step
        #: The reader's pending crew, the chickens that it would leave outnumbered, and why it was rejected.
        self.aboard, self.outnumbered, self.message = NO_ANIMALS, NO_ANIMALS, ""
        self.snapshot, self.crews = self._get_step_state(step)
        self.path = crews_to_path(self.puzzle, self.crews)
        self.next_crews = self._get_step_state(min(step + 1, self.last_step))[1]

    def _get_step_state(self, step: int) -> tuple[SearchSnapshot | None, list[Animals]]:
        """Return the state of any search at `step`, and the crews that lead to the puzzle state shown."""
        if not self.trace:
            return None, self.game[:step]
        snapshot = self.trace.get_snapshot(min(step, self.visit_count))
        if step > self.visit_count:
            return snapshot, self.solution[: step - self.visit_count - 1]
        return snapshot, path_to_crews(self.puzzle, snapshot.path)

    def get_crossing(self, partway: float, speed: float) -> Crossing:
        """Return the crossing at the fraction `partway` to the next step, for a search of `speed` visits per second."""
        if self.is_searching:
            is_under_way = bool(partway and self.next_crews) and speed <= MAX_ANIMATED_SPEED
        else:
            is_under_way = bool(partway) and len(self.next_crews) > len(self.crews)
        *previous_crews, crew = self.next_crews if is_under_way else [*self.crews, self.aboard]
        progress = partway if is_under_way else BOARDING_FRACTION
        return Crossing(get_right_bank(previous_crews), len(previous_crews) % 2 == 1, crew, progress, is_under_way)

    def set_aboard(self, animal: int, is_aboard: bool) -> None:
        """Add `animal` to the pending crew or remove it. If it cannot board, set `message` instead."""
        aboard = self.aboard | {animal} if is_aboard else self.aboard - {animal}
        self.message = get_boarding_error(self.puzzle, self.crews, aboard) if is_aboard else ""
        self.outnumbered = NO_ANIMALS
        if not self.message:
            self.aboard = aboard

    def append_crossing(self) -> bool:
        """Make the pending crew the game's next crossing. If that is illegal, set `message` and return False."""
        self.message = get_crossing_error(self.puzzle, self.crews, self.aboard)
        self.outnumbered = find_outnumbered_chickens(self.puzzle, get_right_bank(self.crews) ^ self.aboard)
        if not self.message:
            self.game = [*self.crews, self.aboard]
        return not self.message
