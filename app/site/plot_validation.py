"""Finds the parts of an author's Bokeh plots that cannot work in a static page."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

from bokeh import models
from bokeh.plotting import figure as BokehPlot

from .. import plot_math, plot_tools
from ..figure import Figure

PYTHON_CALLBACK_METHODS = ("on_change", "on_event", "on_click")
JAVASCRIPT_CALLBACK_METHODS = ("js_on_change", "js_on_event", "js_on_click", "js_link")
INPUT_REMEDY = "Declare a setting on the model for a control, or handle clicks and drags in its `pointer(self, event)`"
DATA_REMEDY = "Ship the data with the model, in its DATA_FILES, and return it from frame()"
#: The keywords and methods that create a model without naming its class.
CLASS_ALIASES = {
    "ImageURL": ("image_url",),
    "TileRenderer": ("add_tile",),
    "TeXGlyph": ("tex",),
    "MathMLGlyph": ("mathml",),
}


class Problem(NamedTuple):
    """`keywords` are names or parts of strings in the author's source that locate it, the most specific first."""

    message: str
    keywords: tuple[str, ...]


def find_problems(figure: Figure) -> Iterator[Problem]:
    """Yield each feature of the figure's plots and layouts that the page cannot provide."""
    roots = [*(stage for stage in figure.stages.values() if isinstance(stage, models.LayoutDOM)), *figure.charts]
    for model in sorted({model for root in roots for model in root.references()}, key=lambda model: model.id):
        yield from _find_model_problems(model)
    for plot in figure.plots:
        yield from _find_tool_problems(plot)
    for label in plot_math.find_math_labels(figure.plots):
        try:
            plot_math.typeset_label(label)
        except ValueError as error:
            yield Problem(str(error), (label, label.strip("$")))


def find_tooltip_problems(figure: Figure, layer_columns: Mapping[str, Collection[str]]) -> Iterator[Problem]:
    """Yield each tooltip that no glyph has the columns for. A layer that is absent or empty may have any column."""
    hover_tools = [(plot, tool) for plot in figure.plots for tool in plot.tools if isinstance(tool, models.HoverTool)]
    for plot, tool in hover_tools:
        required = plot_tools.parse_tooltip_fields(tool, "@")
        sources = [renderer.data_source for renderer in plot_tools.get_tool_renderers(plot, tool)]
        columns = {source: layer_columns.get(source.name) if source.name else source.data for source in sources}
        if not columns or not all(columns.values()):
            continue
        missing = {source: [name for name in required if name not in (columns[source] or ())] for source in sources}
        source = min(sources, key=lambda source: len(missing[source]))
        for name in missing[source][:1]:
            owner = f'the layer "{source.name}"' if source.name else "its glyph's data"
            message = f'a tooltip shows the column "{name}", but {owner} has only {", ".join(columns[source] or ())}. '
            yield Problem(message + "Show one of those, or return it from frame()", (f"@{name}", f"@{{{name}}}", name))


def _find_model_problems(model: Any) -> Iterator[Problem]:
    name = type(model).__name__
    keywords = (name, *CLASS_ALIASES.get(name, ()))
    if model.subscribed_events or any(model._callbacks.values()):
        message = f"a Python callback on a {name} cannot run, since the page has no Bokeh server. {INPUT_REMEDY}"
        yield Problem(message, PYTHON_CALLBACK_METHODS)
    if name.startswith("CustomJS"):
        message = f"{name} needs eval, which a strict Content-Security-Policy forbids. "
        remedy = (
            INPUT_REMEDY if name == "CustomJS" else "Compute the values or labels in frame(), or use a built-in one"
        )
        yield Problem(message + remedy, (*JAVASCRIPT_CALLBACK_METHODS, name) if name == "CustomJS" else keywords)
    if isinstance(model, models.WebDataSource):
        yield Problem(f"{name} fetches from a server, and a figure loads only its own site. {DATA_REMEDY}", keywords)
    if isinstance(model, models.TileRenderer | models.ImageURL):
        message = f"{name} fetches images by URL, and a figure loads only its own site. "
        yield Problem(message + "Return the image as an array from frame(), and draw it with image_rgba", keywords)
    if isinstance(model, models.MathText | models.MathTextGlyph):
        message = f'{name} needs MathJax, which the page does not load. Write the label as a string, r"$$\\alpha$$", '
        yield Problem(message + "with no macros, in an axis label, a title, a legend or a Label", keywords)
    if isinstance(model, BokehPlot):
        components = [*model.elements, *model.above, *model.below, *model.left, *model.right, *model.center]
        for component in (item for item in components if not isinstance(item, models.Renderer)):
            kind = type(component).__name__
            yield Problem(f"a {kind} cannot be inside a plot. {INPUT_REMEDY}", (kind,))


def _find_tool_problems(plot: BokehPlot) -> Iterator[Problem]:
    for tool in plot.tools:
        name = type(tool).__name__
        # As in tools="lasso_select".
        keywords = (name, re.sub(r"(?<!^)(?=[A-Z])", "_", name.removesuffix("Tool")).lower(), "add_tools")
        if isinstance(tool, plot_tools.NAVIGATION_TOOLS):
            message = f"a chart cannot be panned or zoomed, so it cannot have a {name}. "
            yield Problem(message + "Remove it, or put the plot on the stage: row(stage, plot)", keywords)
        elif not isinstance(tool, plot_tools.INSPECTION_TOOLS):
            message = (
                f"{name} cannot work, since the model would never receive its result. A plot can have hover, tap, "
            )
            yield Problem(message + f"crosshair, pan, zoom and reset tools. {INPUT_REMEDY}", keywords)
        elif isinstance(tool, models.TapTool) and tool.gesture != "tap":
            yield Problem(
                "a TapTool responds only to a single tap. Use `event.clicks` in the model's `pointer`", keywords
            )
        elif isinstance(tool, models.HoverTool):
            for variable in set(plot_tools.parse_tooltip_fields(tool, "$")) - {*plot_tools.TOOLTIP_VARIABLES}:
                valid_names = ", ".join(f"${valid_name}" for valid_name in plot_tools.TOOLTIP_VARIABLES)
                message = (
                    f"a tooltip has no variable ${variable}; they are {valid_names}. A column is written @{variable}"
                )
                yield Problem(message, (f"${variable}",))
