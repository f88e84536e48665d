"""The river crossing, played by the reader or by a search."""

from typing import Any

from sims import Frame, Grip, Pointer, Readouts, Simulation, View, command
from sims.river.puzzle import Puzzle

from .animal_positions import Animals
from .export import build_tables
from .interaction import RiverInteraction
from .serialization import encode_game, parse_game
from .settings import PUZZLE_SETTINGS, READER, RiverSettings
from .timeline import BOARDING_FRACTION, Crossing, Timeline
from .view.scene import Scene
from .view.stage import build_frame
from .view.state_graph import StateGraph
from .view.text import build_readouts

CROSSINGS_PER_S = 0.6


class River(Simulation):
    settings = RiverSettings()
    glides = True

    @property
    def steps_per_second(self) -> float:  # type: ignore[override]
        if not self.timeline.is_searching:
            return CROSSINGS_PER_S
        # The first visit is to the start, so it has no crossing to animate.
        return self.settings.speed if self.steps else max(self.settings.speed, 5.0)

    @property
    def crossing(self) -> Crossing:
        return self.timeline.get_crossing(self.partway, self.settings.speed)

    def setup(self) -> None:
        self.view = View(-8, 8, 0, 10)
        self.interaction = RiverInteraction(self)
        self._create_puzzle()
        self.timeline = Timeline(self.puzzle, READER, [])

    def _create_puzzle(self) -> None:
        self.puzzle = Puzzle(self.settings.chickens, self.settings.foxes, self.settings.boat)
        self.look(self.view)

    def reset(self) -> None:
        self._create_timeline([] if self.settings.solver == READER else self.timeline.game)

    def _create_timeline(self, game: list[Animals]) -> None:
        """Go to the start of the selected search, or to the end of `game` if the reader is the solver."""
        self.interaction.cancel_drag()
        self.timeline = Timeline(self.puzzle, self.settings.solver, game)
        self.steps, self.partway, self.finishing = 0 if self.timeline.trace else len(game), 0.0, False
        self.seek(self.steps)

    def changed(self, names: set[str]) -> None:
        if names & PUZZLE_SETTINGS:
            self._create_puzzle()
            self._create_timeline([])
        elif "solver" in names:
            self._create_timeline(self.timeline.game)

    def last_step(self) -> int:
        return self.timeline.last_step

    def step(self) -> None:
        self.seek(self.steps + 1)

    def seek(self, step: int) -> None:
        timeline = self.timeline
        timeline.seek(step)
        self.halted = None
        if step >= timeline.last_step:
            self.halted = "solved" if timeline.is_solved else "no solution" if timeline.trace else "your move"

    def pointer(self, event: Pointer) -> Grip:
        return self.interaction.handle_event(event)

    def switch_to_game(self) -> None:
        """Let the reader play on from the current state, or from the nearer end of a crossing that is under way."""
        timeline = self.timeline
        if not timeline.trace and self.steps == len(timeline.game):
            return
        game = timeline.crews
        if self.crossing.is_under_way:
            game = timeline.next_crews if self.finishing or self.partway > 0.5 else timeline.next_crews[:-1]
        self.settings.solver = READER
        self._create_timeline(game)

    @command
    def cross(self) -> None:
        """Row whoever is aboard to the other bank."""
        self.switch_to_game()
        if self.timeline.append_crossing():
            self.seek(self.steps)
            self.partway, self.finishing = BOARDING_FRACTION, True

    def save(self) -> Any:
        return encode_game(self.timeline.game)

    def restore(self, saved: Any) -> None:
        self._create_timeline(parse_game(self.puzzle, saved))

    def look(self, view: View) -> None:
        self.view, self.scene, self.state_graph = view, Scene(self.puzzle, view), StateGraph(self.puzzle, view)

    def frame(self) -> Frame:
        return build_frame(self.timeline, self.crossing, self.scene, self.state_graph, self.interaction.dragged_animal)

    def export_tables(self) -> Frame:
        return build_tables(self.timeline)

    def readouts(self) -> Readouts:
        return build_readouts(self.timeline, self.crossing, self.state_graph)
