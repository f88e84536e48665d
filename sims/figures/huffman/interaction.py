"""Hovering highlights a codeword. Pressing a character or a bit, or dragging along them, seeks the decoder to it."""

from collections.abc import Callable

from sims.pointer import Grip, Pointer
from sims.toolkit.gestures import DragHandler, Interaction

from .view.stage import StageView, Target


class HuffmanInteraction(Interaction):
    """`seek_bit` takes the number of bits that are to have been decoded."""

    def __init__(self, view: StageView | None, seek_bit: Callable[[int], None]) -> None:
        self.view, self.seek_bit = view, seek_bit
        self.hovered_node: int | None = None

    def update_hovered_node(self, event: Pointer) -> Target:
        target = Target()
        if self.view and event.layer is not None and event.row is not None:
            target = self.view.find_target(event.layer, event.row)
        self.hovered_node = target.node
        return target

    def seek_to_pointer(self, event: Pointer) -> bool:
        """Seek to the character or bit at `event`, and return whether there is one."""
        if (bit_count := self.update_hovered_node(event).bit_count) is not None:
            self.seek_bit(bit_count)
        return bit_count is not None

    def hover(self, event: Pointer) -> Grip:
        return None if self.update_hovered_node(event).bit_count is None else "click"

    def begin_drag(self, event: Pointer) -> DragHandler | None:
        return SeekDrag(self, event) if self.seek_to_pointer(event) else None

    def click(self, event: Pointer) -> None:
        self.update_hovered_node(event)

    def leave(self, event: Pointer) -> None:
        self.hovered_node = None


class SeekDrag(DragHandler):
    grip = "stroke"

    def __init__(self, interaction: HuffmanInteraction, event: Pointer) -> None:
        self.interaction, self.item = interaction, (event.layer, event.row)

    def move(self, event: Pointer) -> None:
        # A seek can change the page, and so put another character in the same row.
        if (event.layer, event.row) != self.item:
            self.item = event.layer, event.row
            self.interaction.seek_to_pointer(event)

    def cancel(self) -> None:
        self.interaction.hovered_node = None
