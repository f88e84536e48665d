"""Points at pixels and votes, draws on the picture, and chooses a thumbnail."""

import math
from collections.abc import Callable

import numpy as np

from sims.pointer import Grip, Pointer
from sims.toolkit.gestures import DragHandler, Interaction

from .canvas import Canvas
from .detection import Lines
from .layout import WIDE, fit_accumulator, fit_image
from .selection import Selection
from .settings import VIEWS

#: The minimum distance between the points of a pen's stroke.
MIN_SEGMENT_PX = 4


class StrokeDrag(DragHandler):
    grip = "stroke"

    def __init__(self, interaction: EdgesInteraction, event: Pointer) -> None:
        self.interaction, self.canvas = interaction, interaction.canvas
        self.transaction = self.canvas.begin_edit()
        self.earlier_strokes, self.points = self.canvas.strokes, [interaction.get_pixel(event)]
        self.canvas.set_strokes((*self.earlier_strokes, tuple(self.points)))

    def move(self, event: Pointer) -> None:
        pixel = self.interaction.get_pixel(event)
        self.interaction.hovered = Selection(pixel)
        if self.canvas.settings.tool == "ruler":
            self.points[1:] = [pixel]
        elif math.dist(pixel, self.points[-1]) >= MIN_SEGMENT_PX:
            self.points.append(pixel)
        self.canvas.set_strokes((*self.earlier_strokes, tuple(self.points)))

    def commit(self, event: Pointer) -> None:
        if event.entering:
            self.canvas.set_strokes(self.earlier_strokes)


class SelectionDrag(DragHandler):
    """Selects what is under the pointer. The selection stays after the release, since a finger cannot hover."""

    def __init__(self, interaction: EdgesInteraction, event: Pointer) -> None:
        self.interaction, self.grip = interaction, "stroke"
        self.move(event)

    def move(self, event: Pointer) -> None:
        if selection := self.interaction.find_selection(event):
            self.interaction.pinned, self.interaction.hovered = selection, None


class EdgesInteraction(Interaction):
    def __init__(self, canvas: Canvas, get_lines: Callable[[], Lines]) -> None:
        self.canvas, self.get_lines, self.layout = canvas, get_lines, WIDE
        self.hovered: Selection | None = None
        self.pinned: Selection | None = None
        #: (height, width) of the picture at the last hit test. `get_lines` would repeat the detection at each move.
        self.shape: tuple[int, ...] = (1, 1)

    def hover(self, event: Pointer) -> Grip:
        self.hovered = self.find_selection(event)
        return "stroke" if self.hovered else "click" if self._find_view(event) else None

    def leave(self, event: Pointer) -> None:
        self.hovered = None

    def begin_drag(self, event: Pointer) -> DragHandler | None:
        if not (selection := self.find_selection(event)):
            return None
        is_drawing = selection.pixel and self.canvas.settings.tool != "point"
        return StrokeDrag(self, event) if is_drawing else SelectionDrag(self, event)

    def click(self, event: Pointer) -> None:
        if view := self._find_view(event):
            self.canvas.settings.view = view

    def get_pixel(self, event: Pointer) -> tuple[int, int]:
        """Return the pixel nearest to `event`."""
        x, y = fit_image(self.layout.picture, *self.shape).to_world(event.x, event.y)
        return round(min(max(x, 0), self.shape[1] - 1)), round(min(max(y, 0), self.shape[0] - 1))

    def find_selection(self, event: Pointer) -> Selection | None:
        """Return the pixel or cell under `event`. A peak is a single cell, so it is selected from nearby too."""
        lines = self.get_lines()
        self.shape = lines.space.shape
        if fit_image(self.layout.picture, *self.shape).bounds.contains(event.x, event.y):
            return Selection(self.get_pixel(event))
        if not self.layout.accumulator.contains(event.x, event.y):
            return None
        viewport = fit_accumulator(self.layout.accumulator, *lines.votes.shape)
        x, y = viewport.to_stage(lines.peaks[:, 1], lines.peaks[:, 0])
        distances = np.hypot(x - event.x, y - event.y)
        if len(distances) and distances.min() <= event.reach / 2 and not event.shift:
            column, row = lines.peaks[distances.argmin()].tolist()
        else:
            row, column = np.clip(np.rint(viewport.to_world(event.x, event.y)), 0, np.subtract(lines.votes.shape, 1))
        return Selection(cell=(int(column), int(row)))

    def _find_view(self, event: Pointer) -> str | None:
        pairs = zip(VIEWS.values(), self.layout.thumbnails, strict=True)
        return next((view for view, box in pairs if box.contains(event.x, event.y)), None)
