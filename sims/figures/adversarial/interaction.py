"""Draws on the pad, and clears it."""

import math

from sims.pointer import Grip, Pointer
from sims.toolkit.gestures import DragHandler, Interaction

from .layout import WIDE
from .pad import Pad
from .serialization import PAD_SIZE, check_point_count
from .settings import AdversarialSettings

#: The minimum distance between the points of a stroke, in pad units.
MIN_SEGMENT_LENGTH = 2.5


class StrokeDrag(DragHandler):
    """Adds a stroke. The first one replaces the sample digit."""

    grip = "stroke"

    def __init__(self, interaction: PadInteraction, event: Pointer) -> None:
        self.interaction, self.pad = interaction, interaction.pad
        self.transaction = self.pad.begin_edit()
        self.earlier_strokes = self.pad.strokes
        self.stroke: tuple[int, ...] = ()
        self.move(event)

    def move(self, event: Pointer) -> None:
        point = self.interaction.get_pad_point(event)
        if not self.stroke or math.dist(point, self.stroke[-2:]) >= MIN_SEGMENT_LENGTH:
            strokes = (*(self.earlier_strokes or ()), self.stroke + point)
            check_point_count(strokes)
            self.pad.strokes, self.stroke = strokes, strokes[-1]

    def commit(self, event: Pointer) -> None:
        if event.entering:
            self.pad.strokes = self.earlier_strokes


class PadInteraction(Interaction):
    def __init__(self, pad: Pad, settings: AdversarialSettings) -> None:
        self.pad, self.settings, self.layout = pad, settings, WIDE

    def hover(self, event: Pointer) -> Grip:
        if self.settings.topic != "attack":
            return None
        if self.layout.clear_button.contains(event.x, event.y):
            return "click"
        return "stroke" if self.layout.pad.contains(event.x, event.y) else None

    def begin_drag(self, event: Pointer) -> DragHandler | None:
        return StrokeDrag(self, event) if self.hover(event) == "stroke" else None

    def click(self, event: Pointer) -> None:
        if self.hover(event) == "click":
            self.pad.replace_strokes(())

    def get_pad_point(self, event: Pointer) -> tuple[int, int]:
        x, y = self.layout.pad_viewport.to_world(event.x, event.y)
        return round(min(max(x, 0), PAD_SIZE)), round(min(max(y, 0), PAD_SIZE))
