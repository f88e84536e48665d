"""Divides the stage into the map and the strip that shows a training pair. Units are CSS pixels, y downwards."""

from typing import NamedTuple

from .labels import Box

MARGIN_PX, MIN_CELL_WIDTH_PX, CELL_HEIGHT_PX = 12, 92, 38
#: The height of the strip's caption and sentence.
HEADER_HEIGHT_PX = 60
MIN_SIZE_PX, MAX_SIZE_PX = 260, 8000


class Layout(NamedTuple):
    width: float = 760
    height: float = 560
    #: One cell for the context word, and one for each negative.
    cell_count: int = 6

    @property
    def column_count(self) -> int:
        return int(min(max(self.cell_count, 4), (self.width - 2 * MARGIN_PX) // MIN_CELL_WIDTH_PX))

    @property
    def strip_top(self) -> float:
        row_count = -(-self.cell_count // self.column_count)
        return max(self.height - HEADER_HEIGHT_PX - row_count * CELL_HEIGHT_PX - 4, 0.4 * self.height)

    @property
    def map_box(self) -> Box:
        return Box(6, 8, self.width - 6, self.strip_top - 6)


def create_layout(width_px: float, height_px: float, cell_count: int) -> Layout:
    width, height = (min(max(size, MIN_SIZE_PX), MAX_SIZE_PX) for size in (width_px, height_px))
    return Layout(width, height, cell_count)
