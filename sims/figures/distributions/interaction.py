"""Drags on the upper histogram, which draw a density or move a parameter's handle."""

from typing import Any, Protocol

import numpy as np

from sims.arrays import I32Vector
from sims.pointer import Grip, Pointer
from sims.toolkit.dragging import find_nearest
from sims.toolkit.gestures import DragHandler, Interaction
from sims.toolkit.undo import EditTransaction, UndoStack

from .drawn_density import Drawing, apply_stroke
from .families import MAX_CURVE_FRACTION, Handle
from .settings import CUSTOM_SHAPE, DistributionsSettings
from .view.stage import Stage

HANDLE_RADIUS = 0.03
#: A press this far below the upper histogram's axis still begins a drag.
AXIS_MARGIN = 0.12


class DistributionsModel(Protocol):
    """What the interaction needs of the model."""

    settings: DistributionsSettings
    stage: Stage
    undo_stack: UndoStack[Drawing]

    @property
    def heights(self) -> I32Vector: ...
    def get_drawing(self) -> Drawing: ...
    def set_drawing(self, drawing: Drawing) -> None: ...
    def resample(self) -> None: ...


class StrokeDrag(DragHandler):
    """Draws on the density. It keeps the viewport from the press, since each move rescales the histogram."""

    grip = "stroke"

    def __init__(self, model: DistributionsModel, event: Pointer) -> None:
        self.model, self.viewport = model, model.stage.upper_viewport
        self.last_point = self._to_drawing_point(event)
        self.transaction = EditTransaction(
            model.get_drawing, model.set_drawing, model.undo_stack, is_equal=lambda a, b: a[1] is b[1]
        )

    def move(self, event: Pointer) -> None:
        start, self.last_point = self.last_point, self._to_drawing_point(event)
        self.model.set_drawing((CUSTOM_SHAPE, apply_stroke(self.model.heights, start, self.last_point)))

    def _to_drawing_point(self, event: Pointer) -> tuple[float, float]:
        x, density = self.viewport.to_world(event.x, event.y)
        return x, density / (MAX_CURVE_FRACTION * self.viewport.world.top)


class HandleDrag(DragHandler):
    """Sets the parameters of `handle`. It keeps the viewport from the press, as `StrokeDrag` does."""

    def __init__(self, model: DistributionsModel, handle: Handle, grip: Grip) -> None:
        self.model, self.handle, self.grip, self.viewport = model, handle, grip, model.stage.upper_viewport
        names = handle.get_settings(handle.x, handle.height).keys()
        self.transaction = EditTransaction(
            lambda: {name: getattr(model.settings, name) for name in names}, self._set_parameters
        )

    def move(self, event: Pointer) -> None:
        values = self.handle.get_settings(*self.viewport.to_world(event.x, event.y))
        self._set_parameters({name: snap_to_slider(name, value) for name, value in values.items()})

    def _set_parameters(self, values: dict[str, Any]) -> None:
        self.model.settings.update(**values)
        self.model.resample()


def snap_to_slider(name: str, value: float | str) -> float | str:
    """Round a numeric `value` to the step of setting `name`, and clamp it to its bounds."""
    if isinstance(value, str):
        return value
    setting = DistributionsSettings.declarations[name]
    return float(np.clip(round(round(value / setting.step) * setting.step, 6) + 0.0, *setting.bounds))


class DistributionsInteraction(Interaction):
    def __init__(self, model: DistributionsModel) -> None:
        self.model = model
        #: The hover or click whose bin has the tooltip.
        self.probe_event: Pointer | None = None

    def hover(self, event: Pointer) -> Grip:
        self.probe_event = event
        return self._hit_test(event)[0]

    def click(self, event: Pointer) -> None:
        self.probe_event = event

    def leave(self, event: Pointer) -> None:
        self.probe_event = None

    def begin_drag(self, event: Pointer) -> DragHandler | None:
        self.probe_event = None
        grip, handle = self._hit_test(event)
        if not grip:
            return None
        return HandleDrag(self.model, handle, grip) if handle else StrokeDrag(self.model, event)

    def _hit_test(self, event: Pointer) -> tuple[Grip, Handle | None]:
        """Return the grip and handle for a press. A miss drags the nearest handle in x, or draws if there is none."""
        viewport, handles = self.model.stage.upper_viewport, self.model.stage.family.handles
        positions = np.reshape([viewport.to_stage(handle.x, handle.height) for handle in handles], (-1, 2)).T
        if (index := find_nearest(positions, (event.x, event.y), event.reach, HANDLE_RADIUS)) is not None:
            return "hold", handles[index]
        if event.y < viewport.bounds.bottom - AXIS_MARGIN:
            return None, None
        return "stroke", handles[np.abs(positions[0] - event.x).argmin()] if handles else None
