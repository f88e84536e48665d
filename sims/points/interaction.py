"""The point editor's drags: move, paint and erase. Positions are in scaled coordinates."""

import math
from typing import Any, Protocol

import numpy as np

from sims import chance
from sims.arrays import F64Vector
from sims.pointer import Grip, Pointer, View
from sims.tables import MAX_ROWS
from sims.toolkit.dragging import find_nearest, get_swept_mask
from sims.toolkit.gestures import DragHandler, Interaction
from sims.toolkit.undo import EditTransaction

from .cloud import MAX_COORDINATE, Cloud
from .settings import PointSettings
from .view import NO_CURSOR, build_cursor_layer

#: The radius of the brush and of the eraser, as a multiple of the pointer's `reach`.
BRUSH_RADIUS_PER_REACH = 1.8
#: The number of points that the brush paints while it travels one radius.
POINTS_PER_RADIUS = 2.0


class EditorModel(Protocol):
    """What an interaction needs of a PointEditor."""

    view: View

    @property
    def settings(self) -> PointSettings: ...
    @property
    def cloud(self) -> Cloud: ...
    @property
    def brush_label(self) -> int: ...
    def begin_edit(self) -> EditTransaction[Any]: ...
    def edit_points(self, points: Cloud) -> None: ...


def get_brush_radii(event: Pointer) -> F64Vector:
    """Return the x and y radii of a brush that is circular on the screen."""
    return np.maximum(BRUSH_RADIUS_PER_REACH * event.reach * np.array([1, event.aspect]), 1e-3)


def get_position(event: Pointer) -> F64Vector:
    return np.array([event.x, event.y]).clip(-MAX_COORDINATE, MAX_COORDINATE)


class CloudDrag(DragHandler):
    """A drag that edits the cloud. `position` is the pointer's latest."""

    grip: Grip = "stroke"

    def __init__(self, model: EditorModel, event: Pointer) -> None:
        self.model, self.position, self.radii = model, get_position(event), get_brush_radii(event)
        self.transaction = model.begin_edit()

    def move(self, event: Pointer) -> None:
        view = self.model.view
        # A point outside the view could not be dragged back.
        position = np.clip([event.x, event.y], [view.left, view.bottom], [view.right, view.top])
        position = position.clip(-MAX_COORDINATE, MAX_COORDINATE)
        cloud = self._edit_cloud(self.model.cloud, position)
        self.position = position
        if len(cloud) <= MAX_ROWS:
            self.model.edit_points(cloud)

    def commit(self, event: Pointer) -> None:
        self.move(event)

    def _edit_cloud(self, cloud: Cloud, position: F64Vector) -> Cloud:
        """Return `cloud` after the pointer has moved from `self.position` to `position`."""
        raise NotImplementedError

    def _add_point(self) -> None:
        self.model.edit_points(self.model.cloud.with_points(self.position[:, None], self.model.brush_label))


class MoveDrag(CloudDrag):
    """Moves point `index`. If that is None, it adds a point and moves that."""

    def __init__(self, model: EditorModel, event: Pointer, index: int | None) -> None:
        super().__init__(model, event)
        if index is None:
            index = len(model.cloud)
            self._add_point()
        else:
            self.grip = "hold"
        self.index, self.offset = index, model.cloud.samples[index] - self.position

    def _edit_cloud(self, cloud: Cloud, position: F64Vector) -> Cloud:
        has_moved = (position != self.position).any()
        return cloud.with_moved_point(self.index, position + self.offset) if has_moved else cloud


class PaintDrag(CloudDrag):
    """Scatters points along the pointer's path, at a density that is independent of its speed."""

    def __init__(self, model: EditorModel, event: Pointer) -> None:
        super().__init__(model, event)
        self.painted_position, self.label, self.seed = self.position, model.brush_label, model.settings.seed
        self._add_point()

    def _edit_cloud(self, cloud: Cloud, position: F64Vector) -> Cloud:
        segment = position - self.painted_position
        fractional_count = POINTS_PER_RADIUS * math.hypot(*(segment / self.radii))
        count = int(fractional_count)
        if not count:
            return cloud
        path = self.painted_position + np.outer(np.arange(1, count + 1) / fractional_count, segment)
        self.painted_position = path[-1]
        jitter = chance.sample_unit_disc(self.seed + len(cloud), count)
        return cloud.with_points(path.T + self.radii[:, None] * jitter, self.label)


class EraseDrag(CloudDrag):
    """Removes every point that the brush sweeps over, including those between two events."""

    def __init__(self, model: EditorModel, event: Pointer) -> None:
        super().__init__(model, event)
        model.edit_points(self._edit_cloud(model.cloud, self.position))

    def _edit_cloud(self, cloud: Cloud, position: F64Vector) -> Cloud:
        return cloud.without_points(get_swept_mask(cloud.scaled_xy, self.position, position, self.radii))


class PointInteraction[Model: EditorModel](Interaction):
    """Begins the drag for the selected tool. `cursor` outlines the brush, or the point that would be dragged."""

    def __init__(self, model: Model) -> None:
        self.model, self.cursor = model, NO_CURSOR

    def handle_event(self, event: Pointer) -> Grip:
        self.cursor = NO_CURSOR
        grip = super().handle_event(event)
        if isinstance(drag := self.drag, CloudDrag):
            self._update_cursor(event, drag.position, drag.index if isinstance(drag, MoveDrag) else None)
        return grip

    def hover(self, event: Pointer) -> Grip:
        index = self._find_point(event)
        self._update_cursor(event, get_position(event), index)
        return "stroke" if index is None else "hold"

    def begin_drag(self, event: Pointer) -> DragHandler | None:
        tool, index = self._get_tool(event), self._find_point(event)
        if tool == "erase":
            return EraseDrag(self.model, event)
        if index is None and len(self.model.cloud) >= MAX_ROWS:
            raise ValueError(f"The sheet is full, at {MAX_ROWS:,} points. Erase some to add more.")
        return PaintDrag(self.model, event) if tool == "paint" else MoveDrag(self.model, event, index)

    def _get_tool(self, event: Pointer) -> str:
        return "erase" if event.shift else self.model.settings.tool

    def _find_point(self, event: Pointer) -> int | None:
        """Return the index of the point that a press at `event` would drag, or None."""
        if self._get_tool(event) != "move":
            return None
        scale = np.array([1, 1 / max(event.aspect, 1e-9)])
        return find_nearest(self.model.cloud.scaled_xy * scale[:, None], scale * (event.x, event.y), event.reach)

    def _update_cursor(self, event: Pointer, position: F64Vector, point_index: int | None) -> None:
        if point_index is not None:
            self.cursor = build_cursor_layer(self.model.cloud.samples[point_index], 0.4 * get_brush_radii(event))
        elif self._get_tool(event) != "move":
            self.cursor = build_cursor_layer(position, get_brush_radii(event))
