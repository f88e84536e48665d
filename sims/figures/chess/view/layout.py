"""Arranges the board, the tree and the chart on the stage. Points are x + iy."""

from typing import NamedTuple

from sims.chess import TECHNIQUES
from sims.pointer import View

DEFAULT_VIEW = View(-1.6, 1.6, -1.0, 1.0)
#: A view that is smaller than this, relative to its coordinates, could round a square's size to 0.
MIN_RELATIVE_SIZE = 1e-4
#: The heading, minimax, and each technique.
CHART_ROW_COUNT = 2 + len(TECHNIQUES)


class Layout(NamedTuple):
    board: View
    #: The region of the tree. Its title is just above it, as the board's is.
    tree: View
    chart: View
    #: Whether the chart is too narrow for the techniques' full names.
    is_compact: bool = False

    @property
    def square_size(self) -> float:
        return self.board.width / 8

    def get_square_center(self, square: int, bottom_side: int) -> complex:
        row, column = divmod(square ^ 63 * bottom_side, 8)
        return complex(self.board.left, self.board.bottom) + self.square_size * complex(column + 0.5, row + 0.5)

    def find_square(self, x: float, y: float, bottom_side: int) -> int | None:
        if not self.board.contains(x, y):
            return None
        column, row = (
            min(7, int(offset / self.square_size)) for offset in (x - self.board.left, y - self.board.bottom)
        )
        return (8 * row + column) ^ 63 * bottom_side

    def get_row_y(self, row: float) -> float:
        return self.chart.top - (row + 0.5) * self.chart.height / CHART_ROW_COUNT

    def find_technique(self, x: float, y: float) -> str | None:
        """Return the technique whose row of the chart contains the point."""
        if not self.chart.contains(x, y):
            return None
        index = int((self.chart.top - y) / self.chart.height * CHART_ROW_COUNT) - 2
        return TECHNIQUES[index] if 0 <= index < len(TECHNIQUES) else None


def compute_layout(view: View) -> Layout:
    """Put the search beside the board or, on a tall stage, under it."""
    if not min(view.width, view.height) > MIN_RELATIVE_SIZE * max(1, *map(abs, view[:4])):
        view = DEFAULT_VIEW
    if view.width < 0.75 * view.height:
        side, width = min(0.95 * view.width, 0.39 * view.height), min(0.95 * view.width, 0.55 * view.height)
        center, top, chart_top = (
            view.left + view.width / 2,
            view.top - 0.07 * view.height,
            view.bottom + 0.21 * view.height,
        )
        left, right = center - width / 2, center + width / 2
        return Layout(
            View(center - side / 2, center + side / 2, top - side, top),
            View(left, right, chart_top, top - side - 0.07 * view.height),
            View(left, right, view.bottom + 0.01 * view.height, chart_top),
        )
    is_compact = view.width < 1.5 * view.height
    margin, top = 0.025 * view.height, view.top - (0.13 if is_compact else 0.1) * view.height
    side = min(top - view.bottom - margin, (0.46 if is_compact else 0.52) * view.width)
    width = min(view.width - side - 4 * margin, 1.1 * side)
    left = view.left + (view.width - side - width - 2 * margin) / 2
    search_left, chart_top = left + side + 2 * margin, view.bottom + margin + 0.32 * view.height
    return Layout(
        View(left, left + side, top - side, top),
        View(search_left, search_left + width, chart_top, top),
        View(search_left, search_left + width, view.bottom + margin, chart_top),
        is_compact,
    )
