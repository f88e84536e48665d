"""Point at a page or a word to preview it, and click it or drag onto it to select it."""

from typing import Protocol

from sims.pointer import Grip, Pointer
from sims.toolkit.gestures import DragHandler, Interaction

from .view import Item


class TextSearchModel(Protocol):
    """What the interaction needs of the model."""

    def find_item(self, layer: str | None, row: int | None) -> Item: ...
    def select_item(self, item: Item) -> None: ...
    def activate_item(self, item: Item) -> None: ...


class SelectionDrag(DragHandler):
    """Selects each item that the pointer enters. The pressed one is left to `click`, which may also activate it."""

    grip = "stroke"

    def __init__(self, model: TextSearchModel, pressed_item: Item) -> None:
        self._model, self._last_item = model, pressed_item

    def move(self, event: Pointer) -> None:
        if (item := self._model.find_item(event.layer, event.row)) != self._last_item:
            self._last_item = item
            self._model.select_item(item)


class TextSearchInteraction(Interaction):
    def __init__(self, model: TextSearchModel) -> None:
        self._model = model
        self.hovered_item: Item = None

    def hover(self, event: Pointer) -> Grip:
        self.hovered_item = self._model.find_item(event.layer, event.row)
        return None if self.hovered_item is None else "click"

    def begin_drag(self, event: Pointer) -> DragHandler | None:
        item = self._model.find_item(event.layer, event.row)
        return None if item is None else SelectionDrag(self._model, item)

    def click(self, event: Pointer) -> None:
        self._model.activate_item(self._model.find_item(event.layer, event.row))

    def leave(self, event: Pointer) -> None:
        self.hovered_item = None
