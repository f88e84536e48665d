"""Drag the start or a point of the line fit. Click an optimizer to inspect it, or elsewhere to move the start."""

import math
from collections.abc import Callable
from functools import partial
from typing import Protocol

import numpy as np

from sims.arrays import F64Matrix
from sims.pointer import Grip, Pointer, View
from sims.toolkit.dragging import find_nearest
from sims.toolkit.gestures import DragHandler, Interaction

from .settings import MAX_START_COORDINATE, DescentSettings
from .surfaces import LINE_FIT_EXTENT
from .view.contours import get_view_size
from .view.inset import create_inset_viewport
from .view.surface_mesh import SurfaceMesh
from .view.trajectories import Trajectories

#: The hit radius of the start's ring, as a multiple of the pointer's reach.
START_REACH_FACTOR = 1.6
#: The inset also takes events this far outside it, in its own coordinates.
INSET_MARGIN = 0.03 * LINE_FIT_EXTENT


class DescentModel(Protocol):
    """What the interaction needs of the model."""

    settings: DescentSettings
    points: F64Matrix
    stage_view: View
    trajectories: Trajectories
    steps: int
    halted: str | None

    @property
    def mesh(self) -> SurfaceMesh: ...

    def restart(self) -> None: ...


class EditDrag(DragHandler):
    """Passes each move to `apply_move` and recomputes the runs. They play from step 0 once the drag ends."""

    def __init__(self, apply_move: Callable[[Pointer], None], restart: Callable[[], None]) -> None:
        self._apply_move, self._restart = apply_move, restart

    def move(self, event: Pointer) -> None:
        self._apply_move(event)
        self._restart()

    def commit(self, event: Pointer) -> None:
        self._restart()

    def cancel(self) -> None:
        self._restart()


class OptimizerPress(DragHandler):
    """Claims a press on an optimizer's marker, so that it does not pan the map."""

    grip = "click"


class DescentInteraction(Interaction):
    def __init__(self, model: DescentModel) -> None:
        self._model, self._settings = model, model.settings

    @property
    def is_editing(self) -> bool:
        return isinstance(self.drag, EditDrag)

    def hover(self, event: Pointer) -> Grip:
        drag = self._create_drag(event)
        return drag.grip if drag else None

    def begin_drag(self, event: Pointer) -> DragHandler | None:
        drag = self._create_drag(event)
        if isinstance(drag, EditDrag):
            self._model.halted = "held"
        return drag

    def click(self, event: Pointer) -> None:
        if isinstance(self._create_drag(event), EditDrag):
            return
        if optimizer := self._find_optimizer(event):
            self._settings.inspect = optimizer
        elif not self._is_in_inset(event):
            self._move_start(event)
            self._model.restart()

    def _create_drag(self, event: Pointer) -> DragHandler | None:
        model = self._model
        if self._is_in_inset(event):
            stage_points = np.array(create_inset_viewport(model.stage_view).to_stage(*model.points))
            if (index := find_nearest(stage_points, (event.x, event.y), event.reach)) is not None:
                return EditDrag(partial(self._move_point, index), model.restart)
        elif self._is_on_start(event):
            return EditDrag(self._move_start, model.restart)
        return OptimizerPress() if self._find_optimizer(event) else None

    def _is_in_inset(self, event: Pointer) -> bool:
        if self._settings.surface != "line_fit" or event.eye:
            return False
        position = create_inset_viewport(self._model.stage_view).to_world(event.x, event.y)
        return all(-INSET_MARGIN < coordinate < LINE_FIT_EXTENT + INSET_MARGIN for coordinate in position)

    def _is_on_start(self, event: Pointer) -> bool:
        if event.eye:
            return event.layer == "start_3d"
        return math.dist((event.x, event.y), self._settings.start) <= START_REACH_FACTOR * event.reach

    def _find_optimizer(self, event: Pointer) -> str | None:
        if event.eye:
            return None
        trajectories = self._model.trajectories
        index = find_nearest(trajectories.get_positions(self._model.steps), (event.x, event.y), event.reach)
        return None if index is None else list(trajectories.runs)[index]

    def _move_point(self, index: int, event: Pointer) -> None:
        position = create_inset_viewport(self._model.stage_view).to_world(event.x, event.y)
        self._model.points[:, index] = np.clip(position, 0, LINE_FIT_EXTENT).round(3)

    def _move_start(self, event: Pointer) -> None:
        if position := self._model.mesh.raycast(event) if event.eye else (event.x, event.y):
            # Digits below about 1e-4 of the view's size would only lengthen the link.
            digits = 4 - math.floor(math.log10(get_view_size(self._model.stage_view)) + 0.5)
            self._settings.start_x, self._settings.start_y = (
                round(min(max(coordinate, -MAX_START_COORDINATE), MAX_START_COORDINATE), digits)
                for coordinate in position
            )
