"""Lays out the grid on the stage: one board for each search, or one for both if the stage is nearly square."""

from typing import NamedTuple

import numpy as np

from sims.pointer import View
from sims.toolkit.viewport import Viewport

from ..map_presets import Position

#: The coordinates of a Position, in which y increases downwards.
MAP_EXTENT = View(0.0, 1.0, 1.0, 0.0)


class Board(NamedTuple):
    viewport: Viewport
    #: How far the titles may extend beyond each side.
    title_margin: float

    @property
    def bounds(self) -> View:
        return self.viewport.bounds

    def to_position(self, stage_x: float, stage_y: float) -> Position:
        """Clamp to one board width outside the map, since a distant pointer would make a very long stroke."""
        x, y = self.viewport.to_world(stage_x, stage_y)
        return min(max(y, -1.0), 2.0), min(max(x, -1.0), 2.0)

    def to_stage_point(self, position: Position) -> tuple[float, float]:
        """Reverse `to_position`."""
        return self.viewport.to_stage(position[1], position[0])

    def cells_to_points(self, rows: np.ndarray, columns: np.ndarray, size: int) -> np.ndarray:
        """Return the stage coordinates of the cells' centers, as a row of x and a row of y."""
        cell_extent = View(-0.5, size - 0.5, size - 0.5, -0.5)
        return np.array(Viewport(self.bounds, cell_extent).to_stage(columns, rows), np.float32)


def lay_out_boards(view: View) -> list[Board]:
    """Reserve a band above the boards for their titles. It takes a larger fraction of a smaller stage."""
    width, height = view.width, view.height
    if width < 0.7 * height:
        pitch = 0.49 * height
        side = min(0.94 * width, pitch - 0.13 * width)
        return [_create_board(view.left + (width - side) / 2, view.top - n * pitch + side, side, 0) for n in (1, 2)]
    count, band = (2, 0.105) if width > 1.5 * height else (1, 0.13) if width > 1.2 * height else (1, 0.175)
    gap = 0.025 * height
    side = min((width - gap * (count + 1)) / count, height * (1 - band) - gap)
    left = view.left + (width - count * side - (count - 1) * gap) / 2
    top = view.bottom + side + (height * (1 - band) + gap - side) / 2
    title_margin = min(0.15 * side, left - view.left - gap) if count == 1 else 0
    return [_create_board(left + n * (side + gap), top, side, title_margin) for n in range(count)]


def _create_board(left: float, top: float, side: float, title_margin: float) -> Board:
    return Board(Viewport(View(left, left + side, top - side, top), MAP_EXTENT), title_margin)
