"""Hover over a word or a bar to explain it, click a word to exclude it, and drag to move the cursor."""

from typing import Protocol

from sims.pointer import Grip, Pointer
from sims.toolkit.gestures import DragHandler, Interaction

from .explanation import Explanation


class SpamModel(Protocol):
    """What the interaction needs of the model."""

    explanation: Explanation | None
    cursor: int
    halted: str | None

    def toggle_word(self, word: str) -> None: ...


class CursorDrag(DragHandler):
    """Keeps the cursor on the row under the pointer. Playback resumes from there."""

    grip = "stroke"

    def __init__(self, model: SpamModel) -> None:
        self._model = model

    def move(self, event: Pointer) -> None:
        if (row := _find_row(self._model.explanation, event)) is not None:
            self._model.cursor, self._model.halted = row, None


class SpamInteraction(Interaction):
    def __init__(self, model: SpamModel) -> None:
        self._model = model
        self.hovered_row: int | None = None

    def hover(self, event: Pointer) -> Grip:
        self.hovered_row = row = _find_row(self._model.explanation, event)
        if row is None:
            return None
        return "click" if self._get_word(event, row) else "stroke"

    def begin_drag(self, event: Pointer) -> DragHandler | None:
        self.hovered_row = None
        if _find_row(self._model.explanation, event) is None:
            return None
        drag = CursorDrag(self._model)
        drag.move(event)
        return drag

    def click(self, event: Pointer) -> None:
        self.hovered_row = None
        if (row := _find_row(self._model.explanation, event)) is not None:
            self._model.cursor, self._model.halted = row, "read"
            if word := self._get_word(event, row):
                self._model.toggle_word(word)

    def leave(self, event: Pointer) -> None:
        self.hovered_row = None

    def _get_word(self, event: Pointer, row: int) -> str | None:
        """Return the word in `row`, or None if `event` is on a bar or on the end token."""
        explanation = self._model.explanation
        if explanation and event.layer == "words" and row <= explanation.word_count:
            return explanation.words[row]
        return None


def _find_row(explanation: Explanation | None, event: Pointer) -> int | None:
    """Return the row of `explanation` under the pointer. The layer "words" has no row for the prior."""
    if not explanation or event.row is None or event.layer not in {"words", "bars"}:
        return None
    return max(0, min(event.row + (event.layer == "words"), len(explanation) - 1))
