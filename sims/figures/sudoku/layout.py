"""Positions the boards and the keypad on the stage. Points are x + iy."""

from typing import Any, NamedTuple

from sims.pointer import View

WIDE_SIZE, NARROW_SIZE = complex(15.8, 10.5), complex(9.5, 18.5)
DEFAULT_WIDTH_PX = 760


class Board(NamedTuple):
    top_left: complex
    #: The side of a Sudoku cell, in stage units.
    scale: float

    def to_stage(self, points: Any) -> Any:
        return self.top_left + self.scale * points.conjugate()

    def from_stage(self, point: complex) -> complex:
        return (point - self.top_left).conjugate() / self.scale


class Layout(NamedTuple):
    #: One for each solver.
    boards: tuple[Board, ...]
    #: The centres of the keys for the values 1 to 9, and then of the key that erases.
    key_centers: tuple[complex, ...]
    key_size: complex
    pixels_per_unit: float
    is_narrow: bool


def compute_layout(view: View) -> Layout:
    """Centre the wide or the narrow arrangement in `view`."""
    size = NARROW_SIZE if view.width < 0.9 * view.height else WIDE_SIZE
    scale = min(view.width / size.real, view.height / size.imag)
    center = complex(view.left + view.right, view.bottom + view.top) / 2
    stage = Board(center - scale * size.conjugate() / 2, scale)
    if size == WIDE_SIZE:
        boards = [(1.6 + 1.2j, 1.0), (11.4 + 1.2j, 0.43), (11.4 + 6.33j, 0.43)]
        keys, key_size = [0.8 + (1.61 + 0.909 * index) * 1j for index in range(10)], 0.82 + 0.82j
    else:
        boards = [(0.25 + 2.05j, 1.0), (0.25 + 14.0j, 0.48), (4.93 + 14.0j, 0.48)]
        keys, key_size = [0.66 + 0.909 * index + 11.9j for index in range(10)], 0.82 + 1.15j
    return Layout(
        tuple(Board(stage.to_stage(top_left), scale * board_scale) for top_left, board_scale in boards),
        tuple(map(stage.to_stage, keys)),
        scale * key_size,
        (getattr(view, "width_px", 0) or DEFAULT_WIDTH_PX) / view.width,
        size == NARROW_SIZE,
    )


def get_keys(layout: Layout, value_count: int) -> dict[int, complex]:
    """Return the centre of each value's key. The value 0 erases."""
    return dict(zip([*range(1, value_count + 1), 0], layout.key_centers, strict=False))
