"""Hovering over a cell explains it. Pressing a word, or dragging along the words, seeks to its column."""

from typing import Protocol

from sims.pointer import Grip, Pointer
from sims.toolkit.gestures import DragHandler, Interaction

from .view.trellis import Cell


class TaggerModel(Protocol):
    """What the interaction needs of the model."""

    def find_cell(self, event: Pointer) -> Cell | None: ...

    def jump_to_step(self, step: int) -> None: ...


class TaggerInteraction(Interaction):
    def __init__(self, model: TaggerModel) -> None:
        self._model = model
        self.hovered_cell: Cell | None = None

    def hover(self, event: Pointer) -> Grip:
        self.hovered_cell = self._model.find_cell(event)
        return "click" if self.hovered_cell else None

    def begin_drag(self, event: Pointer) -> DragHandler | None:
        return SeekDrag(self) if self.seek_column(event) else None

    def click(self, event: Pointer) -> None:
        self.hover(event)

    def leave(self, event: Pointer) -> None:
        self.hovered_cell = None

    def seek_column(self, event: Pointer) -> bool:
        """Seek to the step that fills the column under `event`, and return whether there is one."""
        self.hovered_cell = cell = self._model.find_cell(event)
        if cell:
            self._model.jump_to_step(cell.column)
        return cell is not None


class SeekDrag(DragHandler):
    grip = "stroke"

    def __init__(self, interaction: TaggerInteraction) -> None:
        self._interaction = interaction

    def move(self, event: Pointer) -> None:
        self._interaction.seek_column(event)

    def cancel(self) -> None:
        self._interaction.hovered_cell = None
