"""Maps Bokeh's tools to what the page provides, and parses the fields of tooltips."""

import re
from typing import Any

from bokeh import models
from bokeh.plotting import figure as BokehPlot

from . import theme

#: The page drives these.
INSPECTION_TOOLS = (models.HoverTool, models.TapTool, models.CrosshairTool)
#: On a stage, these become `navigable`.
NAVIGATION_TOOLS = (
    models.PanTool,
    models.WheelPanTool,
    models.WheelZoomTool,
    models.BoxZoomTool,
    models.ZoomInTool,
    models.ZoomOutTool,
    models.ResetTool,
)
#: The page has its own buttons for these.
REDUNDANT_TOOLS = (models.SaveTool, models.FullscreenTool, models.HelpTool)
#: As in BokehJS: a prefix, a name that may be in braces, and an optional format.
FIELD_PATTERN = re.compile(r"(@\$|@|\$)(\w+|\{[^{}]+\})(?:\{[^{}]+\})?")
COLOUR_FIELD_PATTERN = re.compile(r"\$(?:color(?:\[.*\])?|swatch):(\w*)")
TOOLTIP_VARIABLES = (
    *("index", "indices", "segment_index", "image_index", "name", "type"),
    *("x", "y", "sx", "sy", "snap_x", "snap_y", "snap_sx", "snap_sy"),
)


def configure_tools(plot: BokehPlot, is_stage: bool) -> dict[str, Any]:
    """Remove the tools that the page replaces, and return the options of `Plot` that they amount to."""
    tools: list[Any] = list(plot.tools)
    # A chart cannot be navigated, which is an error only if the author chose the tools.
    has_default_tools = any(isinstance(tool, models.HelpTool) for tool in tools)
    navigation_tools = [
        tool for tool in tools if isinstance(tool, NAVIGATION_TOOLS) and (is_stage or has_default_tools)
    ]
    for tool in tools:
        if tool in navigation_tools or isinstance(tool, REDUNDANT_TOOLS):
            plot.remove_tools(tool)
        elif isinstance(tool, models.HoverTool):
            tool.tags = [*tool.tags, {"columns": parse_tooltip_fields(tool, "@")}]
        elif isinstance(tool, models.CrosshairTool) and tool.overlay == "auto":
            _add_crosshair_spans(tool)
    if tools:
        plot.toolbar_location = None
        plot.toolbar.update(active_drag=None, active_scroll=None, active_inspect="auto")
    if not (is_stage and navigation_tools):
        return {}
    tool_dimensions = {tool.dimensions for tool in navigation_tools if hasattr(tool, "dimensions")}
    dimensions = "x" if tool_dimensions == {"width"} else "y" if tool_dimensions == {"height"} else "xy"
    return {"navigable": True, "resettable": True, "dimensions": dimensions}


def _add_crosshair_spans(tool: Any) -> None:
    """The spans that Bokeh would create in the browser are not in the document, so they would not follow the theme."""
    style = {"line_color": theme.FAINT if tool.line_color == "black" else tool.line_color}
    style |= {"line_width": tool.line_width, "line_alpha": tool.line_alpha}
    spans = [
        models.Span(dimension=dimension, location_units="canvas", level="overlay", **style)
        for dimension in ("width", "height")
        if tool.dimensions in {dimension, "both"}
    ]
    tool.update(overlay=tuple(spans) if len(spans) == 2 else spans[0])


def parse_tooltip_fields(tool: Any, prefix: str) -> list[str]:
    """Return the names in a HoverTool's tooltips: of columns if `prefix` is "@", and of variables if it is "$"."""
    tooltips = tool.tooltips
    templates = [tooltips] if isinstance(tooltips, str) else []
    templates += [template for _, template in tooltips] if isinstance(tooltips, list) else []
    names = []
    for template in templates:
        if colour_match := COLOUR_FIELD_PATTERN.search(template):
            names += [colour_match[1]] if prefix == "@" else []
        else:
            names += [name.strip("{}").strip() for kind, name in FIELD_PATTERN.findall(template) if kind == prefix]
    return list(dict.fromkeys(names))


def get_tool_renderers(plot: BokehPlot, tool: Any) -> list[Any]:
    """Return the glyph renderers that a hover or tap tool applies to."""
    renderers: Any = plot.renderers if tool.renderers == "auto" else tool.renderers
    return [renderer for renderer in renderers if isinstance(renderer, models.GlyphRenderer)]
