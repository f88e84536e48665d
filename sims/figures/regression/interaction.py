"""Routes pointer events to the point editor or to the weight plane, in which dragging the fit sets the strength."""

from typing import Protocol

import numpy as np

from sims.pointer import Grip, Pointer
from sims.points.interaction import EditorModel, PointInteraction
from sims.toolkit.gestures import DragHandler, Interaction
from sims.toolkit.undo import EditTransaction
from sims.toolkit.viewport import Viewport

from .parameter_sweep import MAX_STRENGTH, MIN_STRENGTH, ParameterSweep
from .settings import RegressionSettings
from .weight_space import WeightPlane

#: The strengths that a drag can select: 100 per decade.
DRAG_STRENGTHS = np.geomspace(MIN_STRENGTH, MAX_STRENGTH, 701)


class RegressionModel(EditorModel, Protocol):
    plane: WeightPlane | None
    parameter_sweep: ParameterSweep | None

    @property
    def settings(self) -> RegressionSettings: ...
    def get_viewports(self) -> tuple[Viewport | None, Viewport | None]: ...
    def set_hyperparameter(self, value: float) -> None: ...
    def refit(self) -> None: ...
    def advance_sweep(self) -> None: ...


def get_path_inputs(model: RegressionModel) -> tuple[WeightPlane, ParameterSweep] | None:
    """Return the weight plane and the sweep, or None unless they give a complete regularisation path."""
    plane, sweep = model.plane, model.parameter_sweep
    return (plane, sweep) if plane and sweep and sweep.is_finished and model.settings.penalty != "none" else None


class StrengthDrag(DragHandler):
    """Selects the strength whose fit is nearest to the pointer. `viewport` stays fixed while the plane changes."""

    def __init__(self, model: RegressionModel, viewport: Viewport) -> None:
        self.model, self.viewport, settings = model, viewport, model.settings
        self.transaction = EditTransaction(lambda: settings.strength, lambda value: settings.update(strength=value))

    def move(self, event: Pointer) -> None:
        if inputs := get_path_inputs(self.model):
            plane, sweep = inputs
            path = np.interp(DRAG_STRENGTHS, sweep.param_values, sweep.get_path(plane.powers))
            position = complex(*self.viewport.to_world(event.x, event.y))
            self.model.set_hyperparameter(DRAG_STRENGTHS[np.abs(path - position).argmin()])

    def commit(self, event: Pointer) -> None:
        self.model.refit()

    def cancel(self) -> None:
        self.model.refit()


class WeightPlaneInteraction(Interaction):
    """Its events are in stage coordinates."""

    drag: StrengthDrag | None

    def __init__(self, model: RegressionModel) -> None:
        self.model = model

    def hover(self, event: Pointer) -> Grip:
        return "hold" if self._hit_test(event) else None

    def begin_drag(self, event: Pointer) -> StrengthDrag | None:
        viewport = self._hit_test(event)
        return StrengthDrag(self.model, viewport) if viewport else None

    def _hit_test(self, event: Pointer) -> Viewport | None:
        """Return the plane's viewport if `event` is on the marker of the fit and that can be dragged."""
        viewport, inputs = self.model.get_viewports()[1], get_path_inputs(self.model)
        if not (viewport and inputs):
            return None
        event = viewport.event_to_world(event)
        return viewport if abs(complex(event.x, event.y) - inputs[0].solution) <= 1.5 * event.reach else None


class RegressionInteraction(PointInteraction[RegressionModel]):
    """A drag stays with the viewport in which it began."""

    def __init__(self, model: RegressionModel) -> None:
        super().__init__(model)
        self.weight_plane = WeightPlaneInteraction(model)

    def handle_event(self, event: Pointer) -> Grip:
        viewport = self.model.get_viewports()[0]
        if viewport and not self.weight_plane.drag and (self.drag or viewport.bounds.contains(event.x, event.y)):
            grip = super().handle_event(viewport.event_to_world(event))
            self.model.advance_sweep()
            return grip
        super().handle_event(Pointer("leave"))
        return self.weight_plane.handle_event(event)
