"""The parts of a dashboard that go with the point editor, `sims.points`."""

from collections.abc import Sequence
from typing import Any

from bokeh.core.properties import field
from bokeh.plotting import figure as BokehPlot

from sims.points import CUSTOM, PointEditor
from sims.points.cloud import CLASSES
from sims.points.view import MIN_HALF_EXTENT

from . import plots, theme
from .controls import Button, Download, Upload
from .figure import Readout
from .plots import Plot, When, create_text_style, layer, map_label_colours

COLOURS = (theme.BLUE, theme.ORANGE, theme.GREEN, theme.PURPLE)
#: The legend: each class's colour, name and number of points.
CLASS_KEY = [Readout(f"class_{label}", name, colour=COLOURS[label]) for label, name in enumerate(CLASSES)]
#: The tools with which a swipe draws instead of scrolling the page.
WHEN_PAINTING: When = {"tool": ["paint", "erase"]}
MORE_CONTROLS = [Download("download", "Download the points", file="points.csv")]
HELP = """
*Move* drags a point, or adds one where there is none, and *Paint* sprays them. With a keyboard, Shift erases and
Ctrl+Z undoes. Your browser keeps all the points, and a link up to about 1,200. *Download the points* saves a file
that *Your data* opens again.

*Your data* takes a CSV file, an Excel workbook or pasted cells, of up to 100,000 rows. You can also drop a file on
the picture. A line then says how it was read, and opens a preview in which you can change the columns and the rows left
out. The file never leaves your browser, and is not in the link unless you ask for that.
"""


def create_stage(equal: bool = True, **options: Any) -> BokehPlot:
    """Return a stage in scaled coordinates. With `equal`, both axes have the same scale on the screen."""
    return Plot(
        x=(-MIN_HALF_EXTENT, MIN_HALF_EXTENT),
        y=(-MIN_HALF_EXTENT, MIN_HALF_EXTENT),
        axes=False,
        equal=equal,
        view="view",
        **options,
    )


def draw_editor(plot: BokehPlot, colours: Sequence[str] = COLOURS, text_colour: str = theme.MUTED) -> None:
    """Draw the points, the axes in data units, the cursor and the notes."""
    text_style = create_text_style(11, text_colour)
    plot.text("x", "y", source=layer("ticks"), anchor=field("anchor"), x_offset="dx", y_offset="dy", **text_style)
    box_style: dict[str, Any] = {"padding": 4, "background_fill_color": theme.SURFACE, "border_radius": 4}
    placement: dict[str, Any] = {"anchor": field("anchor"), "text_align": "right", "x_offset": -6, "y_offset": "dy"}
    plot.text("x", "y", source=layer("notes"), **placement, **box_style, **text_style)
    plots.discs(plot, layer("points"), map_label_colours(colours))
    plot.line("x", "y", source=layer("cursor"), color=theme.INK, alpha=0.7, line_width=1.5)


def build_controls(is_labelled: bool = False) -> list[str | Button]:
    """Return the editor's controls. The column menus are visible only while there is a table."""
    return [
        *("preset", "x_column", "y_column"),
        *(("label_column", "tool", "brush") if is_labelled else ("tool",)),
        Button("undo", key="ctrl+z"),
        Button("clear", key="delete backspace"),
        Upload("load", "Your data"),
    ]


def build_conditions(model: type[PointEditor]) -> dict[str, When]:
    """Return the conditions under which the controls of generated points, and of custom points, are visible."""
    when_generated: When = {"preset": [name for name in model.param["preset"].objects if name != CUSTOM]}
    return {"count": when_generated, "noise": when_generated, "share_file": {"preset": [CUSTOM]}}
