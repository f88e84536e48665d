"""The default stage for each kind of result."""

import inspect
from collections.abc import Sequence
from itertools import cycle
from typing import Any

from bokeh.models import BasicTicker, ColorBar, DataRange1d, HoverTool, LinearColorMapper
from bokeh.plotting import figure as BokehPlot

from sims.interact import Point
from sims.interact.model import FunctionModel
from sims.interact.results import DATA_LAYER, Result

from .. import theme
from ..plots import ROUND_LINE_STYLE, Plot, Span, get_layer_names, layer
from ..scene.colours import parse_palette
from .scenes import create_scene

#: In Bokeh's tooltips, a number with four significant digits.
NUMBER_FORMAT = "{%.4g}"


def create_stage(
    model: type[FunctionModel],
    result: Result,
    inputs: dict[str, Any],
    *,
    plot: Any = None,
    x_range: Span | None = None,
    y_range: Span | None = None,
    z_range: Span | None = None,
    x_label: str | None = None,
    y_label: str | None = None,
    z_label: str | None = None,
    equal: bool = False,
    palette: Sequence[str] | None = None,
) -> Any:
    """Return the stage for `result`, with a handle for each of `inputs`, which are by the names of their layers."""
    if result.kind == "custom":
        # A figure takes ownership of its plot, so a function can supply a new one.
        stage = plot() if inspect.isfunction(plot) else plot
    else:
        colours = () if palette is None else parse_palette(palette)
        if len(colours) == 1 and result.kind != "lines":
            raise ValueError(f"palette needs at least two colours to blend; got {palette!r}")
        names = [*result.names, ""]
        if result.kind == "lines":
            names = [names[0], names[1] if len(result.names) == 2 else "", ""]
        labels = [
            name if label is None else label for name, label in zip(names, (x_label, y_label, z_label), strict=False)
        ]
        if result.kind in {"line_3d", "surface"}:
            stage = create_scene(model, result, labels, (x_range, y_range, z_range), equal, colours)
        else:
            stage = Plot(x=x_range, y=y_range, x_label=labels[0], y_label=labels[1], equal=equal)
            if result.kind == "lines":
                _add_lines(stage, result.names, colours or theme.SERIES)
            else:
                _add_heat_map(stage, result.names, labels[2], z_range, colours or theme.HEAT)
    for layer_name, item in inputs.items():
        if not isinstance(stage, BokehPlot):
            raise TypeError(
                f"a {type(item).__name__} needs one 2-D plot to be on, and this figure has a {type(stage).__name__}"
            )
        if layer_name not in get_layer_names(stage):
            _add_input_handle(stage, layer_name, isinstance(item, Point))
    return stage


STAGE_OPTIONS = set(create_stage.__kwdefaults__ or ())


def _create_hover_tool(fields: dict[str, str], **options: Any) -> HoverTool:
    tooltips = [(label, field + NUMBER_FORMAT) for label, field in fields.items()]
    return HoverTool(tooltips=tooltips, formatters=dict.fromkeys(fields.values(), "printf"), **options)


def _add_lines(plot: BokehPlot, names: list[str], colours: Sequence[str]) -> None:
    (x_name, *y_names), source = names, layer(DATA_LAYER)
    dashes = (dash for dash in cycle(["solid", "dashed", "dotted"]) for _ in colours)
    renderers = []
    for name, colour, dash in zip(y_names, cycle(colours), dashes, strict=False):
        legend = {"legend_label": name} if len(y_names) > 1 else {}
        style = {"color": colour, "line_dash": dash, "line_width": 2, **ROUND_LINE_STYLE}
        renderers.append(plot.line(x_name, name, source=source, **style, **legend))
    if len(y_names) > 1:
        plot.legend.click_policy = "hide"
    plot.add_tools(_create_hover_tool({name: f"@{{{name}}}" for name in names}, renderers=renderers, mode="vline"))


def _add_heat_map(
    plot: BokehPlot, names: list[str], label: str, value_range: Span | None, colours: Sequence[str]
) -> None:
    low, high = value_range or (None, None)
    mapper = LinearColorMapper(palette=theme.ramp(*colours), low=low, high=high, nan_color="rgba(0, 0, 0, 0)")
    image = plot.image("image", "x", "y", "dw", "dh", source=layer(DATA_LAYER), color_mapper=mapper)
    # At the side, the bar and its margin would take a third of a phone's width.
    bar = ColorBar(color_mapper=mapper, title=label, width=180, height=8, location="top_right", margin=0)
    bar.update(padding=5, ticker=BasicTicker(desired_num_ticks=3))
    plot.add_layout(bar, "above")
    plot.add_tools(_create_hover_tool(dict(zip(names, ["$x", "$y", "@image"], strict=True)), renderers=[image]))
    plot.grid.visible = False
    if isinstance(plot.y_range, DataRange1d):
        plot.y_range.range_padding = 0


def _add_input_handle(plot: BokehPlot, layer_name: str, is_point: bool) -> None:
    if is_point:
        plot.scatter(
            "x", "y", source=layer(layer_name), size=14, fill_color=theme.ORANGE, line_color=theme.SURFACE, line_width=2
        )
    else:
        plot.line(
            "x",
            "y",
            source=layer(layer_name),
            color=theme.MUTED,
            alpha=0.5,
            line_width=5,
            level="underlay",
            **ROUND_LINE_STYLE,
        )
