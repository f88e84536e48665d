"""Routes pointer events to the point editor through the pane that they are in."""

from typing import Protocol

import numpy as np

from sims.pointer import Grip, Pointer
from sims.points.interaction import EditorModel, PointInteraction

from .settings import ClassifierSettings
from .view.viewports import Pane


class ClassifierModel(EditorModel, Protocol):
    @property
    def settings(self) -> ClassifierSettings: ...
    @property
    def panes(self) -> list[Pane]: ...


class ClassifierInteraction(PointInteraction[ClassifierModel]):
    """A drag stays with the pane in which it began."""

    def __init__(self, model: ClassifierModel) -> None:
        super().__init__(model)
        self._pane_index = 0
        #: The pointer's position in scaled coordinates, while it is over a pane. Each model shows its prediction there.
        self.query: tuple[float, float] | None = None

    def get_active_pane(self, panes: list[Pane]) -> Pane:
        return panes[min(self._pane_index, len(panes) - 1)]

    def handle_event(self, event: Pointer) -> Grip:
        if self.model.settings.view_as == "3d":
            return None
        panes = self.model.panes
        if not self.drag:
            centers = (pane.viewport.to_stage(0, 0) for pane in panes)
            self._pane_index = int(np.argmin([np.hypot(event.x - x, event.y - y) for x, y in centers]))
        viewport = self.get_active_pane(panes).viewport
        self.model.view, event = viewport.world, viewport.event_to_world(event)
        self.query = (event.x, event.y) if viewport.world.contains(event.x, event.y) else None
        return super().handle_event(event if self.query or self.drag else Pointer("leave"))

    def leave(self, event: Pointer) -> None:
        self.query = None

    def cancel_drag(self) -> None:
        super().cancel_drag()
        self.query = None
