"""Dispatches pointer events to hover, click and drag handlers."""

from contextlib import nullcontext
from typing import Any

from sims.pointer import Grip, Pointer

from .undo import EditTransaction


class DragHandler:
    """One drag: any number of calls to `move`, and then either `commit` or `cancel`."""

    #: The reply to the press that began the drag.
    grip: Grip = "hold"
    #: If set, it is committed after `commit`, and rolled back before `cancel` or if `commit` raises.
    transaction: EditTransaction[Any] | None = None

    def move(self, event: Pointer) -> None:
        """Follow the pointer."""

    def commit(self, event: Pointer) -> None:
        """Finish the drag. The pointer was released at `event`."""

    def cancel(self) -> None:
        """Abandon the drag, as when a swipe turns out to scroll the page."""


class Interaction:
    """A figure's response to the pointer. Override its hooks, and call `handle_event` from `Simulation.pointer`."""

    #: The drag in progress. It is None again by the time that its `commit` or `cancel` runs.
    drag: DragHandler | None = None
    _last_drag_event: Pointer

    def hover(self, event: Pointer) -> Grip:
        """Return what a press at `event` would do, which sets the cursor."""
        return None

    def begin_drag(self, event: Pointer) -> DragHandler | None:
        """Return the handler for a press at `event`, or None to leave the drag to the camera or the page."""
        return None

    def click(self, event: Pointer) -> None:
        """Handle a press that ended where it began. Any drag has already been committed."""

    def leave(self, event: Pointer) -> None:
        """Handle the pointer leaving the stage."""

    def handle_event(self, event: Pointer) -> Grip:
        """Call the hook or the drag handler for `event`, and return the reply for `Simulation.pointer`."""
        match event.kind:
            case "hover":
                return self.hover(event)
            case "down":
                # The release of an earlier drag may have been lost.
                if self.drag:
                    self._commit_drag(self.drag, self._last_drag_event)
                self.drag, self._last_drag_event = self.begin_drag(event), event
            case "move" if self.drag:
                self._last_drag_event = event
                self.drag.move(event)
            case "up" if self.drag:
                self._commit_drag(self.drag, event)
            case "cancel":
                self.cancel_drag()
            case "click":
                self.click(event)
            case "leave":
                self.leave(event)
        return self.drag.grip if self.drag else None

    def cancel_drag(self) -> None:
        """Cancel any drag in progress, and roll back its transaction."""
        drag, self.drag = self.drag, None
        if drag:
            if drag.transaction:
                drag.transaction.rollback()
            drag.cancel()

    def _commit_drag(self, drag: DragHandler, event: Pointer) -> None:
        self.drag = None
        with drag.transaction or nullcontext():
            drag.commit(event)
