"""The reader's edits to the map: paint, and the positions of the start and the goal."""

from typing import NamedTuple

import numpy as np

from sims.arrays import U8Matrix
from sims.toolkit.grid_brush import Cell, paint_line

from .map_presets import OPEN, WALL, Position

#: The maximum side of a paint layer, in cells. A pointer is no more precise, and a drawing then fits in a link.
MAX_PAINT_RESOLUTION = 128
#: Beyond this many changes of size between strokes, the two oldest layers of paint are merged.
MAX_LAYERS = 16
#: Any other value in a paint layer is the ground type plus 1.
UNPAINTED = 0
#: The largest coordinate of a Position, which is inside the last cell.
MAX_COORDINATE = 0.9999


class MapEdits(NamedTuple):
    """Immutable, and independent of the grid's size."""

    #: Paint, oldest first. Each layer keeps the resolution that it was painted at, so resizing loses nothing.
    layers: tuple[U8Matrix, ...] = ()
    endpoints: tuple[Position, Position] | None = None

    def apply_to(self, ground: U8Matrix) -> U8Matrix:
        """Return a copy of `ground` with the paint applied."""
        if not self.layers:
            return ground.copy()
        paint = _flatten_layers(self.layers, len(ground))
        return np.where(paint == UNPAINTED, ground, paint - 1)

    def add_stroke(
        self, size: int, start: Position, end: Position, ground_type: int, radius: int, protected_cells: list[Cell]
    ) -> MapEdits:
        """Return these edits plus a stroke on a grid of side `size`. No wall is painted on `protected_cells`."""
        resolution = min(size, MAX_PAINT_RESOLUTION)
        lower_layers, previous_paint = self.layers, np.zeros((resolution, resolution), np.uint8)
        if lower_layers and lower_layers[-1].shape == previous_paint.shape:
            lower_layers, previous_paint = lower_layers[:-1], lower_layers[-1]
        paint = previous_paint.copy()
        paint_line(
            paint, position_to_cell(start, resolution), position_to_cell(end, resolution), ground_type + 1, radius
        )
        for cell in protected_cells if ground_type == WALL else ():
            paint_cell = position_to_cell(get_cell_center(cell, size), resolution)
            paint[paint_cell] = previous_paint[paint_cell]
        if np.array_equal(paint, previous_paint):
            return self
        if len(lower_layers) == MAX_LAYERS:
            lower_layers = (_flatten_layers(lower_layers[:2], max(map(len, lower_layers[:2]))), *lower_layers[2:])
        return self._replace(layers=(*lower_layers, paint))


def position_to_cell(position: Position, size: int) -> Cell:
    return int(position[0] * size // 1), int(position[1] * size // 1)


def get_cell_center(cell: Cell, size: int) -> Position:
    return round((cell[0] + 0.5) / size, 5), round((cell[1] + 0.5) / size, 5)


def find_free_cell(ground: U8Matrix, position: Position) -> Cell:
    """Return the free cell nearest to `position`. If `ground` is all walls, clear the cell at `position`."""
    row, column = position_to_cell(position, len(ground))
    radius = 0
    while radius < 2 * len(ground):
        top, left = max(0, row - radius), max(0, column - radius)
        free_cells = np.argwhere(ground[top : row + radius + 1, left : column + radius + 1] != WALL)
        free_cells += top, left
        if len(free_cells):
            row, column = free_cells[((free_cells - (row, column)) ** 2).sum(axis=1).argmin()].tolist()
            return row, column
        radius = 2 * radius + 1
    ground[row, column] = OPEN
    return row, column


def _flatten_layers(layers: tuple[U8Matrix, ...], resolution: int) -> U8Matrix:
    flattened = _resize_layer(layers[0], resolution)
    for layer in layers[1:]:
        resized = _resize_layer(layer, resolution)
        np.copyto(flattened, resized, where=resized != UNPAINTED)
    return flattened


def _resize_layer(paint: U8Matrix, resolution: int) -> U8Matrix:
    rows, columns = ((2 * np.arange(resolution) + 1) * extent // (2 * resolution) for extent in paint.shape)
    return paint.take(rows, axis=0).take(columns, axis=1)
