"""Converts a Bokeh row, column or grid to cells that the page positions with CSS, so that a phone can stack them."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

from bokeh.models import Column, GridBox, GridPlot, Row, Spacer
from bokeh.plotting import figure as BokehPlot

Layout: TypeAlias = Row | Column | GridBox | GridPlot  # noqa: UP040 (isinstance does not take a `type` alias)
#: The width or height that Bokeh gives a plot by default. Sizes count only as proportions.
DEFAULT_SIZE = 600
#: On a phone, up to this many plots share one column. More take two.
MAX_STACKED_PLOTS = 4
#: The width over the height of a plot on a phone, in one column and in two.
NARROW_CELL_ASPECTS = {1: 1.5, 2: 1.0}


class Box(NamedTuple):
    """A rectangle, as fractions of the stage from its top left corner."""

    left: float = 0.0
    top: float = 0.0
    width: float = 1.0
    height: float = 1.0

    def to_css(self) -> str:
        """Return the value of the CSS property `inset`."""
        insets = (self.top, 1 - self.left - self.width, 1 - self.top - self.height, self.left)
        return " ".join(f"{max(0, 100 * inset):.3f}%" for inset in insets)


class Cell(NamedTuple):
    """A plot of a layout, with its rectangle on a wide stage and on a narrow one."""

    plot: BokehPlot
    box: Box
    narrow_box: Box


def arrange_cells(layout: Layout) -> list[Cell]:
    """Return a cell for each plot, in the order of the layout's children. Raise TypeError for any other component."""
    boxes = list(_assign_boxes(layout, Box()))
    if not boxes:
        raise TypeError(f"the stage's {type(layout).__name__} has no plots")
    column_count, row_count = _get_narrow_shape(len(boxes))
    width, height = 1 / column_count, 1 / row_count
    return [
        Cell(plot, box, Box(index % column_count * width, index // column_count * height, width, height))
        for index, (plot, box) in enumerate(boxes)
    ]


def compute_narrow_aspect(plot_count: int) -> float:
    """Return the width over the height that a phone's stage needs for `plot_count` plots."""
    column_count, row_count = _get_narrow_shape(plot_count)
    return round(NARROW_CELL_ASPECTS[column_count] * column_count / row_count, 3)


def _get_narrow_shape(plot_count: int) -> tuple[int, int]:
    column_count = 1 if plot_count <= MAX_STACKED_PLOTS else 2
    return column_count, math.ceil(plot_count / column_count)


class _GridItem(NamedTuple):
    child: Any
    row: int
    column: int
    row_span: int = 1
    column_span: int = 1


def _list_items(layout: Layout) -> list[_GridItem]:
    children: Any = layout.children
    if isinstance(layout, Row):
        return [_GridItem(child, 0, index) for index, child in enumerate(children)]
    if isinstance(layout, Column):
        return [_GridItem(child, index, 0) for index, child in enumerate(children)]
    return [_GridItem(*item) for item in children]


def _measure_tracks(layout: Layout, dimension: str) -> list[float]:
    """Return the size of each column, if `dimension` is "width", or of each row. An empty one has the default size."""
    sizes: dict[int, float] = {}
    for item in _list_items(layout):
        start, span = (item.column, item.column_span) if dimension == "width" else (item.row, item.row_span)
        child = item.child
        size = sum(_measure_tracks(child, dimension)) if isinstance(child, Layout) else getattr(child, dimension, None)
        for index in range(start, start + span):
            sizes[index] = max(sizes.get(index, 0), (size or DEFAULT_SIZE) / span)
    return [sizes.get(index, DEFAULT_SIZE) for index in range(max(sizes, default=-1) + 1)]


def _assign_boxes(component: Any, box: Box) -> Iterator[tuple[BokehPlot, Box]]:
    if isinstance(component, BokehPlot):
        yield component, box
    elif isinstance(component, Layout):
        widths, heights = _measure_tracks(component, "width"), _measure_tracks(component, "height")
        for child, row, column, row_span, column_span in _list_items(component):
            x_scale, y_scale = box.width / sum(widths), box.height / sum(heights)
            child_box = Box(
                box.left + x_scale * sum(widths[:column]),
                box.top + y_scale * sum(heights[:row]),
                x_scale * sum(widths[column : column + column_span]),
                y_scale * sum(heights[row : row + row_span]),
            )
            yield from _assign_boxes(child, child_box)
    elif not isinstance(component, Spacer):
        raise TypeError(describe_unsupported_component(component))


def describe_unsupported_component(component: Any) -> str:
    """Return why `component` cannot be on a stage, and what to use."""
    name, module = type(component).__name__, type(component).__module__
    if name == "Tabs":
        remedy = "Use Stages, which shows one stage for each option of a Selector setting"
    elif name in {"Div", "Paragraph", "PreText", "Markdown", "HTML", "Str"}:
        remedy = "Put text in the Figure's `text` or `hint`, or in a Readout"
    elif ".widgets" in module:
        remedy = "Declare a setting, as in `gain = param.Number(1, bounds=(0, 2))`, and the page makes its control"
    elif module.startswith("panel"):
        remedy = "Pass the Plot itself, or arrange several with row, column or gridplot from bokeh.layouts"
    else:
        remedy = "Use a Plot, a Scene, a Prose, or a row, column or gridplot of Plots"
    library = {"bokeh": "Bokeh's ", "panel": "Panel's "}.get(module.partition(".")[0], "a ")
    return f"{library}{name} cannot be on the stage. {remedy}"
