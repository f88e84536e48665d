"""Drags the handles: the matrix's columns, the vectors and the projection line. Other gestures edit the points."""

import math
from typing import Any, Protocol

import numpy as np

from sims.arrays import F64Matrix, F64Vector
from sims.linear.algebra import PrincipalAxes, determinant, eigen, rotate_90
from sims.pointer import Grip, Pointer
from sims.points.interaction import EditorModel, PointInteraction
from sims.toolkit.dragging import find_nearest
from sims.toolkit.gestures import DragHandler
from sims.toolkit.undo import EditTransaction, UndoStack

from .notation import MAX_ENTRY, format_entries
from .settings import PCA_TOPIC, UNDOABLE_SETTINGS, VECTOR_SETTINGS, LinearMapSettings
from .snapping import snap_angle_deg, snap_vector

#: The snapping distance, as a multiple of the pointer's `reach`.
SNAP_DISTANCE_PER_REACH = 0.3
#: The settings that a drag may change, but that undo does not restore.
DISPLAY_SETTINGS = ("tilt", "progress", "moves")


class LinearMapModel(EditorModel, Protocol):
    A: F64Matrix
    vectors: dict[str, F64Vector]
    pca: PrincipalAxes | None
    settings_undo_stack: UndoStack[dict[str, Any]]

    @property
    def settings(self) -> LinearMapSettings: ...
    def get_handles(self) -> dict[str, F64Vector]: ...
    def apply_settings(self, values: dict[str, Any]) -> None: ...
    def finish_animation(self) -> None: ...


class HandleDrag(DragHandler):
    """Writes the position of the handle `name`, which is displayed at `position`, to the settings."""

    def __init__(self, model: LinearMapModel, name: str, position: F64Vector, event: Pointer) -> None:
        self.model, self.name, self.offset = model, name, position - (event.x, event.y)
        settings, apply_settings = model.settings, model.apply_settings
        self.transaction = EditTransaction(
            lambda: settings.get_values(UNDOABLE_SETTINGS), apply_settings, model.settings_undo_stack
        )
        self._display_transaction = EditTransaction(lambda: settings.get_values(DISPLAY_SETTINGS), apply_settings)
        model.finish_animation()
        # A handle that is grabbed during the animation stays where it is displayed.
        if (model.get_handles()[name] != position).any():
            self._move_to(position, SNAP_DISTANCE_PER_REACH * event.reach)

    def move(self, event: Pointer) -> None:
        view = self.model.view
        position = np.clip(self.offset + np.array([event.x, event.y]), [view.left, view.bottom], [view.right, view.top])
        self._move_to(position, SNAP_DISTANCE_PER_REACH * event.reach * (0.1 if event.shift else 1))

    def cancel(self) -> None:
        self._display_transaction.rollback()

    def _move_to(self, position: F64Vector, snap_distance: float) -> None:
        self.model.apply_settings(self._compute_settings(position.clip(-MAX_ENTRY, MAX_ENTRY), snap_distance))

    def _compute_settings(self, position: F64Vector, snap_distance: float) -> dict[str, Any]:
        """Return the settings that put the handle at `position`, or at a special case within `snap_distance`."""
        name, matrix, pca = self.name, self.model.A, self.model.pca
        if name == "line":
            if not pca:
                return {}
            angle_deg = snap_angle_deg(pca.axes @ (pca.mean - position), snap_distance, np.eye(2))
            return {"tilt": math.remainder(angle_deg, 180) + 0.0}
        if name == "x":
            return {"direction": snap_angle_deg(position, snap_distance, eigen(matrix).vectors)}
        if name == "b":
            return {"b": format_entries(snap_vector(position, snap_distance, () if determinant(matrix) else matrix.T))}
        if name in VECTOR_SETTINGS:
            other = self.model.vectors["v" if name == "u" else "u"]
            return {name: format_entries(snap_vector(position, snap_distance, [other, rotate_90(other)]))}
        matrix, column = matrix.copy(), ("a1", "a2").index(name)
        matrix[:, column] = snap_vector(position, snap_distance, [matrix[:, 1 - column]])
        return {"matrix": format_entries(matrix), "progress": 1.0, "moves": 3.0}


class LinearMapInteraction(PointInteraction[LinearMapModel]):
    def hover(self, event: Pointer) -> Grip:
        if self._find_handle(event):
            return "hold"
        return super().hover(event) if self.model.settings.topic == PCA_TOPIC else None

    def begin_drag(self, event: Pointer) -> DragHandler | None:
        if handle := self._find_handle(event):
            return HandleDrag(self.model, *handle, event)
        return super().begin_drag(event) if self.model.settings.topic == PCA_TOPIC else None

    def _find_handle(self, event: Pointer) -> tuple[str, F64Vector] | None:
        """Return the name and the position of the handle at `event`, or None."""
        handles = self.model.get_handles()
        index = find_nearest(np.reshape([*handles.values()], (-1, 2)).T, (event.x, event.y), 1.3 * event.reach)
        return None if index is None else [*handles.items()][index]
