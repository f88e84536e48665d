"""Hovering over a mark explains it. Pressing a word, or dragging along the words, seeks the particles to it."""

from collections.abc import Callable

from sims.pointer import Grip, Pointer
from sims.toolkit.gestures import DragHandler, Interaction


class NormalizeInteraction(Interaction):
    """`find_column` returns the lattice column of a layer's row, if it has one."""

    def __init__(self, find_column: Callable[[str, int], int | None], seek_column: Callable[[int], None]) -> None:
        self.find_column, self.seek_column = find_column, seek_column
        #: The layer and row under the pointer.
        self.hovered: tuple[str, int] | None = None

    def update_hovered(self, event: Pointer) -> int | None:
        """Set `hovered` from `event`, and return its lattice column, if it has one."""
        self.hovered = None if event.layer is None or event.row is None else (event.layer, event.row)
        return self.find_column(*self.hovered) if self.hovered else None

    def hover(self, event: Pointer) -> Grip:
        return None if self.update_hovered(event) is None else "click"

    def begin_drag(self, event: Pointer) -> DragHandler | None:
        if (column := self.update_hovered(event)) is None:
            return None
        self.seek_column(column)
        return SeekDrag(self)

    def click(self, event: Pointer) -> None:
        self.update_hovered(event)

    def leave(self, event: Pointer) -> None:
        self.hovered = None


class SeekDrag(DragHandler):
    grip = "stroke"

    def __init__(self, interaction: NormalizeInteraction) -> None:
        self.interaction = interaction

    def move(self, event: Pointer) -> None:
        if (column := self.interaction.update_hovered(event)) is not None:
            self.interaction.seek_column(column)

    def commit(self, event: Pointer) -> None:
        self.interaction.update_hovered(event)

    def cancel(self) -> None:
        self.interaction.hovered = None
