"""Point at a word to see its neighbours, and click it, or drag to it, to select it."""

import math
from typing import Protocol

from sims.pointer import Grip, Pointer
from sims.toolkit.gestures import DragHandler, Interaction


class EmbeddingsModel(Protocol):
    """What the interaction needs of the model."""

    hovered_word: str | None

    def find_word(self, x: float, y: float, reach: float) -> str | None: ...

    def select_word(self, word: str) -> None: ...


class WordDrag(DragHandler):
    """Follows the nearest word, and selects it on release. A finger cannot hover, but it can do this."""

    grip = "stroke"

    def __init__(self, model: EmbeddingsModel) -> None:
        self._model = model
        self._word: str | None = None

    def move(self, event: Pointer) -> None:
        self._word = self._model.hovered_word = self._model.find_word(event.x, event.y, math.inf)

    def commit(self, event: Pointer) -> None:
        if self._word:
            self._model.select_word(self._word)

    def cancel(self) -> None:
        self._model.hovered_word = None


class EmbeddingsInteraction(Interaction):
    def __init__(self, model: EmbeddingsModel) -> None:
        self._model = model

    def hover(self, event: Pointer) -> Grip:
        self._model.hovered_word = self._model.find_word(event.x, event.y, event.reach)
        return "click" if self._model.hovered_word else "stroke"

    def begin_drag(self, event: Pointer) -> DragHandler | None:
        return WordDrag(self._model)

    def click(self, event: Pointer) -> None:
        self._model.select_word(self._model.find_word(event.x, event.y, event.reach) or "")

    def leave(self, event: Pointer) -> None:
        self._model.hovered_word = None
