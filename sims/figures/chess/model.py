"""A game of chess against an engine. The engine replies at once, and the steps then replay and compare its search."""

from typing import Any

from sims.chess import TECHNIQUES, Game
from sims.pointer import Grip, Pointer, View
from sims.simulation import Frame, Readouts, Simulation, command

from .analysis import TREE_STEPS, Analysis
from .export import build_tables
from .interaction import ChessInteraction
from .serialization import encode_game, parse_game
from .settings import ChessSettings
from .view.layout import DEFAULT_VIEW, compute_layout
from .view.stage import ChessView
from .view.text import build_readouts


class Chess(Simulation):
    settings = ChessSettings()

    def setup(self) -> None:
        self.layout = compute_layout(DEFAULT_VIEW)
        self.view = ChessView()
        self.start_game()

    def start_game(self) -> None:
        self.game = Game(self.settings.fen)
        #: The side at the bottom of the board.
        self.reader_side = self.game.state.position.side
        self.interaction = ChessInteraction(self)

    def reset(self) -> None:
        """Search the position before the last move if that was the engine's, and otherwise the current one."""
        game = self.game
        is_after_reply = self.settings.engine_replies and game.state.position.side == self.reader_side
        ply = len(game.moves) - bool(game.moves and (is_after_reply or game.outcome))
        self.show_analysis(Analysis(game, ply, self.settings))

    def show_analysis(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.seek(0)

    def step(self) -> None:
        self.update_progress(self.steps + 1)

    def last_step(self) -> int:
        return max(TREE_STEPS, self.analysis.furthest_step)

    def seek(self, step: int) -> None:
        self.steps = step
        self.update_progress(step)

    def update_progress(self, step: int) -> None:
        self.progress = self.analysis.compute_progress(step)
        is_finished = step >= TREE_STEPS and all(row.has_stopped for row in self.progress.values())
        self.halted = "finished" if is_finished else None

    def changed(self, names: set[str]) -> None:
        if names & self.work_settings:
            self.start_game()
        if "fen" in names and "position" not in names:
            self.settings.update(position="custom")
        if names & {*self.work_settings, *self.restart_on}:
            self.restart()

    def pointer(self, event: Pointer) -> Grip:
        return self.interaction.handle_event(event)

    def toggle_technique(self, technique: str) -> None:
        enabled = set(self.settings.techniques) ^ {technique}
        self.settings.update(techniques=[name for name in TECHNIQUES if name in enabled])
        self.restart()

    @command
    def play_move(self, move: int | str) -> None:
        """Play a move, such as "Nf3" or "g1f3", and let the engine reply."""
        side = self.game.state.position.side
        self.game.play_move(move)
        self.interaction = ChessInteraction(self)
        if self.settings.engine_replies and not self.game.outcome:
            self.play_engine_move()
        else:
            self.reader_side = side if self.settings.engine_replies else self.reader_side
            self.restart()

    def play_engine_move(self) -> None:
        analysis = Analysis(self.game, len(self.game.moves), self.settings)
        self.game.play_move(analysis.search.line[0])
        self.reader_side = self.game.state.position.side
        self.show_analysis(analysis)

    @command
    def swap_sides(self) -> None:
        """Let the engine make this move, and take the other side."""
        if outcome := self.game.outcome:
            raise ValueError(f"the game has ended by {outcome}")
        self.play_engine_move()
        self.interaction = ChessInteraction(self)
        if not self.settings.engine_replies:
            self.restart()

    @command
    def new_game(self) -> None:
        """Go back to the position in the FEN. Undo brings the game back."""
        self.start_game()
        self.restart()

    def save(self) -> Any:
        return encode_game(self.game, self.reader_side)

    def restore(self, saved: Any) -> None:
        self.game, self.reader_side = parse_game(saved, self.settings.fen)
        self.interaction = ChessInteraction(self)
        self.restart()

    def look(self, view: View) -> None:
        self.layout = compute_layout(view)

    def frame(self) -> Frame:
        board = self.view.build_board(self.layout, self.analysis, self.reader_side, self.interaction.selection)
        return board | self.view.build_search(self.layout, self.analysis, self.progress, self.steps)

    def export_tables(self) -> Frame:
        return build_tables(self.analysis, self.progress)

    def readouts(self) -> Readouts:
        return self.view.readout_cache.get(self.analysis, build_readouts, self.analysis)
