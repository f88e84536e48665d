"""A drag draws the box to follow. A click moves the box, or picks a colour."""

from typing import Protocol

from sims import DragHandler, Grip, Interaction, Pointer

from .run import MIN_BOX_SIZE
from .settings import TrackingSettings
from .view import Stage

#: The size of the box that a click places, in pixels as x + iy.
CLICK_BOX_SIZE = 72 + 72j


class SelectableModel(Protocol):
    settings: TrackingSettings
    stage: Stage

    def select_target(self, center: complex, size: complex) -> None: ...


class BoxDrag(DragHandler):
    grip: Grip = "stroke"

    def __init__(self, model: SelectableModel, event: Pointer) -> None:
        self.model = model
        self.start = self.end = model.stage.to_pixel(event)

    def move(self, event: Pointer) -> None:
        self.end = self.model.stage.to_pixel(event)

    def commit(self, event: Pointer) -> None:
        self.move(event)
        diagonal = self.end - self.start
        if abs(diagonal) >= MIN_BOX_SIZE:
            self.model.select_target(self.start + diagonal / 2, complex(abs(diagonal.real), abs(diagonal.imag)))


class TrackingInteraction(Interaction):
    def __init__(self, model: SelectableModel) -> None:
        self.model = model

    def hover(self, event: Pointer) -> Grip:
        if not self.model.stage.viewport.bounds.contains(event.x, event.y):
            return None
        return "stroke" if self.model.settings.tool == "box" else "click"

    def begin_drag(self, event: Pointer) -> DragHandler | None:
        return BoxDrag(self.model, event) if self.hover(event) == "stroke" else None

    def click(self, event: Pointer) -> None:
        grip = self.hover(event)
        if grip == "click" or (grip and not event.entering):
            self.model.select_target(self.model.stage.to_pixel(event), CLICK_BOX_SIZE)
