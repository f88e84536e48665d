"""Pointing at a letter, and choosing a head."""

from sims import Grip, Interaction, Pointer

from .settings import TransformerSettings
from .view import Board


class TransformerInteraction(Interaction):
    def __init__(self, settings: TransformerSettings, board: Board) -> None:
        self.settings, self.board = settings, board
        #: The index in the output of the last token that the pointer was on.
        self.token_index: int | None = None

    def hover(self, event: Pointer) -> Grip:
        if (index := self.board.find_token(event.x, event.y)) is not None:
            self.token_index = index
        return None if self.board.find_head(event.x, event.y) is None else "click"

    def click(self, event: Pointer) -> None:
        """A click on the selected head returns to the mean."""
        self.hover(event)
        if (head := self.board.find_head(event.x, event.y)) is not None:
            self.settings.head = 1 if self.settings.head == head + 2 else head + 2
