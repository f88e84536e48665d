"""Moves a piece by a drag or by two clicks, chooses a promotion, and switches techniques."""

from typing import Protocol

from sims.chess import Game
from sims.chess.moves import split_move
from sims.pointer import Grip, Pointer
from sims.toolkit.gestures import DragHandler, Interaction

from .view.board import Selection, get_promotion_squares
from .view.layout import Layout


class ChessModel(Protocol):
    game: Game
    layout: Layout
    reader_side: int

    def play_move(self, move: int) -> None: ...
    def toggle_technique(self, technique: str) -> None: ...


class ChessInteraction(Interaction):
    """The model replaces it after each move, which ends any selection or drag."""

    def __init__(self, model: ChessModel) -> None:
        self.model = model
        self.selection = Selection()

    @property
    def legal_moves(self) -> list[int]:
        game = self.model.game
        return [] if game.outcome else game.state.legal_moves

    def find_square(self, event: Pointer) -> int | None:
        return self.model.layout.find_square(event.x, event.y, self.model.reader_side)

    def find_moves(self, target: int | None) -> list[int]:
        """Return the moves of the selected piece to `target`. There are four if they are promotions."""
        return [move for move in self.legal_moves if split_move(move)[:2] == (self.selection.origin, target)]

    def is_movable(self, square: int | None) -> bool:
        """A piece with no legal move can be picked up too, and then shows no targets."""
        return bool(self.legal_moves and square is not None and self.model.game.state.position.own >> square & 1)

    def hover(self, event: Pointer) -> Grip:
        square = self.find_square(event)
        if self.selection.promotion_target is not None:
            return "click" if square in get_promotion_squares(self.selection.promotion_target) else None
        if self.is_movable(square):
            return "hold"
        return "click" if self.find_moves(square) or self.model.layout.find_technique(event.x, event.y) else None

    def begin_drag(self, event: Pointer) -> DragHandler | None:
        square = self.find_square(event)
        return PieceDrag(self, square) if self.selection.promotion_target is None and self.is_movable(square) else None

    def click(self, event: Pointer) -> None:
        square, target = self.find_square(event), self.selection.promotion_target
        if target is not None and square in (choices := get_promotion_squares(target)):
            self.model.play_move(next(move for move in self.find_moves(target) if move >> 12 == choices[square]))
        elif technique := self.model.layout.find_technique(event.x, event.y):
            self.model.toggle_technique(technique)
        elif target is not None or not self.is_movable(square):
            self.move_selection(square)

    def move_selection(self, target: int | None) -> None:
        """Move the selected piece to `target`, or ask for the promotion. An illegal move clears the selection."""
        moves = self.find_moves(target)
        if len(moves) == 1:
            self.model.play_move(moves[0])
        else:
            self.selection = Selection(self.selection.origin, target) if moves else Selection()


class PieceDrag(DragHandler):
    def __init__(self, interaction: ChessInteraction, origin: int | None) -> None:
        self.interaction, self.origin = interaction, origin
        self.was_selected = interaction.selection.origin == origin
        interaction.selection = Selection(origin)

    def move(self, event: Pointer) -> None:
        self.interaction.selection = Selection(self.origin, drag_point=complex(event.x, event.y))

    def commit(self, event: Pointer) -> None:
        """A release on the piece's own square selects or deselects it. After an illegal drop it shows its targets."""
        target = self.interaction.find_square(event)
        if target == self.origin:
            self.interaction.selection = Selection(None if self.was_selected else target)
        elif self.interaction.find_moves(target):
            self.interaction.move_selection(target)
        else:
            self.interaction.selection = Selection(self.origin)

    def cancel(self) -> None:
        self.interaction.selection = Selection()
