"""Draws and erases with the pointer. Events are in data units, and the tools use scaled coordinates."""

from typing import Protocol

import numpy as np

from sims.pointer import Grip, Pointer
from sims.points.cloud import MAX_COORDINATE
from sims.toolkit.axis_scaling import AxisScaling
from sims.toolkit.gestures import DragHandler, Interaction
from sims.toolkit.layers import sample_unit_circle
from sims.toolkit.undo import EditTransaction

from .drawing import Drawing
from .drawing_tools import Eraser, Pen
from .serialization import CurveData, fits_in_link
from .settings import CurveSettings
from .view import NO_POSITIONS

#: The radius of the eraser, as a multiple of the pointer's `reach`.
ERASER_RADIUS_PER_REACH = 1.4


class CurveModel(Protocol):
    """What the interaction needs of the model."""

    data: CurveData

    @property
    def settings(self) -> CurveSettings: ...
    def begin_edit(self) -> EditTransaction[CurveData]: ...
    def edit_points(self, points: Drawing, is_new_data: bool = False) -> None: ...
    def finish_edit(self) -> None: ...


def get_position(event: Pointer, scaling: AxisScaling) -> complex:
    x, y = np.clip([scaling.x.scale(event.x), scaling.y.scale(event.y)], -MAX_COORDINATE, MAX_COORDINATE)
    return complex(x, y)


def get_eraser_radii(event: Pointer, scaling: AxisScaling) -> complex:
    """Return the radii of an eraser that is circular on the screen, as x + iy."""
    radius = ERASER_RADIUS_PER_REACH * event.reach
    return radius * complex(1 / scaling.x.half_range, event.aspect / scaling.y.half_range)


class ToolDrag[Tool: (Pen, Eraser)](DragHandler):
    """Moves `tool`, and applies its result to the model so that training follows the drag."""

    grip: Grip = "stroke"
    transaction: EditTransaction[CurveData]

    def __init__(self, model: CurveModel, tool: Tool) -> None:
        self.model, self.scaling, self.transaction = model, model.data.points.scaling, model.begin_edit()
        self.tool: Tool = tool

    def move(self, event: Pointer) -> None:
        if self.tool.move_to(get_position(event, self.scaling)):
            self._apply_tool()

    def commit(self, event: Pointer) -> None:
        self.tool.move_to(get_position(event, self.scaling))
        self._apply_final_result()
        if self.transaction.has_changes:
            self.model.finish_edit()

    def _apply_tool(self) -> None:
        raise NotImplementedError

    def _apply_final_result(self) -> None:
        self._apply_tool()


class PenDrag(ToolDrag[Pen]):
    def _apply_tool(self) -> None:
        is_new_data = not len(self.tool.background) and not self.transaction.has_changes
        self.model.edit_points(self.tool.build_drawing(), is_new_data)

    def _apply_final_result(self) -> None:
        pen, data = self.tool, self.model.data
        # A finger taps the figure to enter it, which must not overwrite a line or a table.
        if not (pen.is_dot and pen.overwrites and (data.source or data.points.is_joined.any())):
            self._apply_tool()
        if not data.source and not fits_in_link(self.model.data.points):
            raise ValueError("The sheet is full. Erase something to draw more.")


class EraserDrag(ToolDrag[Eraser]):
    def _apply_tool(self) -> None:
        self.model.edit_points(self.tool.drawing)


class CurveInteraction(Interaction):
    """`pen_tip` and `eraser_outline` are the positions that show the tool. Each is empty while it is hidden."""

    def __init__(self, model: CurveModel) -> None:
        self.model = model
        self.pen_tip = self.eraser_outline = NO_POSITIONS

    def handle_event(self, event: Pointer) -> Grip:
        self.pen_tip = self.eraser_outline = NO_POSITIONS
        grip = super().handle_event(event)
        if isinstance(self.drag, PenDrag):
            self.pen_tip = np.array([get_position(event, self.drag.scaling)])
        elif self.drag:
            self._show_eraser(event)
        return grip

    def hover(self, event: Pointer) -> Grip:
        if self._is_erasing(event):
            self._show_eraser(event)
        return "stroke"

    def begin_drag(self, event: Pointer) -> DragHandler:
        data = self.model.data
        position = get_position(event, data.points.scaling)
        if self._is_erasing(event):
            return EraserDrag(self.model, Eraser(data.points, position, get_eraser_radii(event, data.points.scaling)))
        overwrites = self.model.settings.tool == "draw"
        # The first line that is drawn over a preset replaces all of it.
        background = Drawing() if overwrites and not data.is_custom else data.points
        return PenDrag(self.model, Pen(background, position, overwrites))

    def _is_erasing(self, event: Pointer) -> bool:
        return self.model.settings.tool == "erase" or event.shift

    def _show_eraser(self, event: Pointer) -> None:
        scaling, circle = self.model.data.points.scaling, sample_unit_circle(32)
        center, radii = get_position(event, scaling), get_eraser_radii(event, scaling)
        self.eraser_outline = center + radii.real * circle.real + 1j * radii.imag * circle.imag
