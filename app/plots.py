"""Bokeh plots in livefig's style, whose data sources are a simulation's layers."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from bokeh.core.properties import value
from bokeh.core.property.vectorization import Field, Value
from bokeh.models import (
    Annotation,
    ArrowHead,
    ColorBar,
    ColumnDataSource,
    DataRange1d,
    Glyph,
    GlyphRenderer,
    Label,
    LogAxis,
    Node,
    NoOverlap,
    Range1d,
    Title,
)
from bokeh.plotting import figure
from bokeh.transform import linear_cmap

from . import plot_math, plot_tools, theme

FONT = "Inter, system-ui, sans-serif"
Span = tuple[float, float]
#: Limits of which either may be None, to fit the data at that end.
PartialSpan = tuple[float | None, float | None]
#: Marks an x range whose `range_padding` the author has not set. `finalize_plot` replaces it.
UNSPECIFIED_PADDING = 1e-9
#: {setting: the values at which something shows}
When = dict[str, list[Any]]
#: Keywords for a line with round ends and corners.
ROUND_LINE_STYLE: dict[str, Any] = {"line_cap": "round", "line_join": "round"}
#: Replacements for Bokeh's default colours and font. Its black would be invisible on a dark page.
STYLE_OVERRIDES = {"black": theme.INK, "#444444": theme.INK, "#1f77b4": theme.BLUE, "helvetica": FONT}
STYLED_PROPERTY_SUFFIXES = ("line_color", "fill_color", "text_color", "text_font")


def layer(name: str, *columns: str) -> ColumnDataSource:
    """Return a data source that follows a layer. It needs no `columns`, except one that only a legend refers to."""
    return ColumnDataSource({column: [] for column in columns}, name=name, syncable=False)


def Plot(
    *,
    x: PartialSpan | None = None,
    y: PartialSpan | None = None,
    x_label: str = "",
    y_label: str = "",
    title: str = "",
    axes: bool = True,
    equal: bool = False,
    navigable: bool = False,
    night: bool = False,
    view: str | None = None,
    when: When | None = None,
    **options: Any,
) -> figure:
    """Return a `bokeh.plotting.figure` for a stage or a chart. Other keywords go to Bokeh.

    `x` and `y` fix the ranges. A range that is left out fits the data, as does an end that is None: `y=(0, None)`.
    `equal` widens one of them so that a circle looks round, `navigable` lets the reader pan and zoom, and `view` names
    a layer whose columns `x` and `y`, two numbers each, move the ranges, and whose `x_label` and `y_label`, if any,
    retitle the axes of a stage.
    In a chart, its `y_scale`, if any, is ["linear"] or ["log"].
    `when` shows a chart only at some values of the settings. A `night` stage is dark in either theme, so that
    light can glow in it, and its palette colours are always the dark theme's.
    """
    options.setdefault("x_range", _create_range("x", x))
    options.setdefault("y_range", _create_range("y", y))
    style: dict[str, Any] = {
        "tools": "",
        "toolbar_location": None,
        "context_menu": None,
        "sizing_mode": "stretch_both",
        "background_fill_color": theme.SPACE if night else None,
        "border_fill_color": None,
        "outline_line_color": None,
        "min_border": 10 if axes else 0,
        "tags": [{"title": title, "equal": equal, "navigable": navigable, "view": view, "when": when or {}}],
    }
    plot = figure(x_axis_label=x_label or None, y_axis_label=y_label or None, **style | options)
    plot.axis.visible = plot.grid.visible = axes
    _style_axes(plot)
    return plot


def _create_range(name: str, span: PartialSpan | None) -> Range1d | DataRange1d:
    if span is not None and not (isinstance(span, Sequence | np.ndarray) and len(span) == 2):
        raise ValueError(
            f"a plot's {name} runs between two different numbers, or is None to fit the data; got {span!r}"
        )
    limits: dict[str, Any] = {
        key: end
        for key, end in zip(("start", "end"), span if span is not None else (), strict=False)
        if end is not None
    }
    if len(limits) < 2:
        padding: dict[str, Any] = {"range_padding": UNSPECIFIED_PADDING} if name == "x" else {}
        return DataRange1d(**limits, **padding, syncable=False)
    if limits["start"] == limits["end"]:
        raise ValueError(f"a plot's {name} runs between two different numbers; got {span}")
    return Range1d(**limits, syncable=False)


def _set_defaults(model: Any, **values: Any) -> None:
    """Set those of the properties that the author has not."""
    assigned = model.properties_with_values(include_defaults=False)
    model.update(**{name: item for name, item in values.items() if name not in assigned})


def _style_axes(plot: figure) -> None:
    for axis in plot.axis:
        _set_defaults(
            axis,
            axis_line_color=theme.FAINT,
            major_tick_line_color=theme.FAINT,
            major_tick_in=0,
            major_tick_out=4,
            minor_tick_line_color=None,
            major_label_text_font=FONT,
            major_label_text_font_size="11px",
            major_label_text_color=theme.MUTED,
            axis_label_text_font=FONT,
            axis_label_text_font_size="12px",
            axis_label_text_font_style="normal",
            axis_label_text_color=theme.MUTED,
        )
        if hasattr(axis.ticker, "desired_num_ticks"):
            _set_defaults(axis.ticker, desired_num_ticks=4)
        # A logarithmic axis has up to ten ticks, however few are desired.
        if isinstance(axis, LogAxis):
            axis.major_label_policy = NoOverlap(min_distance=3)
    for grid in plot.grid:
        _set_defaults(grid, grid_line_color=theme.RULE, grid_line_alpha=0.7)


def _get_options(plot: figure) -> dict[str, Any]:
    """Return the options that `Plot` records in a tag. A plain Bokeh figure has none until it is finalized."""
    tag = next(iter(plot.tags), None)
    return tag if isinstance(tag, dict) and "navigable" in tag else {}


def _adopt_plot(plot: figure, is_stage: bool) -> None:
    """Give a plain Bokeh figure the style and the options of a `Plot`."""
    title: Any = plot.title
    options = {"title": getattr(title, "text", None) or "", "equal": plot.match_aspect and is_stage}
    plot.tags = [options | {"navigable": False, "view": None, "when": {}}, *plot.tags]
    plot.update(toolbar_location=None, context_menu=None, match_aspect=plot.match_aspect and not is_stage)
    plot.update(frame_width=None, frame_height=None, sizing_mode="stretch_both")
    _set_defaults(plot, background_fill_color=None, border_fill_color=None, outline_line_color=None, min_border=10)
    _style_axes(plot)
    if not is_stage:
        plot.title = None


def create_text_style(size_px: float, colour: Any = None, **style: Any) -> dict[str, Any]:
    """Return the keywords for `plot.text` in the page's font."""
    colour_style = {} if colour is None else {"text_color": colour}
    return {"text_font": value(FONT), "text_font_size": f"{size_px}px", **colour_style, **style}


def map_label_colours(colours: Sequence[str], column: str = "label") -> Any:
    """Map the integers 0, 1, ... in `column` to `colours`."""
    return linear_cmap(column, list(colours), -0.5, len(colours) - 0.5)


def glow(plot: figure, source: ColumnDataSource, colour: Any, radius: str | float = "radius") -> None:
    """Draw a shining disc at each `x` and `y`. Its radius is in data units, but it never shrinks out of sight.

    Light adds up, so this and `dust` want a dark background.
    """
    plot.circle("x", "y", radius, source=source, fill_color=colour, line_color=None).tags = ["glow"]


def dust(plot: figure, source: ColumnDataSource, colour: Any, alpha: float = 0.8) -> None:
    """Draw a speck at each `x` and `y`. Thousands are quick, the more so if rows of one colour are together."""
    plot.circle("x", "y", 0, source=source, fill_color=colour, fill_alpha=alpha, line_color=None).tags = ["dust"]


def discs(plot: figure, source: ColumnDataSource, colour: Any, radius: str | float = "radius") -> None:
    """Draw a flat, opaque disc at each `x` and `y` of a stage, with its radius in data units. 20,000 are quick."""
    plot.circle("x", "y", radius, source=source, fill_color=colour, line_color=None).tags = ["discs"]


def field(plot: figure, source: ColumnDataSource, palette: Sequence[str], smooth: bool = True) -> None:
    """Draw each `image`, a uint8 array, between `left`, `right`, `bottom` and `top`, with its first row lowest.

    In an image of rows by columns, 0 to 255 runs through the palette. With a third axis, of up to four, each byte is
    an amount of light of the matching colour. Write colours as "#rrggbb". Unless `smooth`, cells have sharp edges.
    """
    if not all(re.fullmatch("#[0-9a-fA-F]{6}", colour) for colour in palette):
        raise ValueError('a field\'s palette is a list of colours written "#rrggbb", such as theme.HEAT')
    colours = linear_cmap("left", list(palette), 0, 1)
    quads = plot.quad("left", "right", "top", "bottom", source=source, fill_color=colours, line_color=None)
    quads.tags = ["field", "smooth" if smooth else "sharp"]


def picture(plot: figure, source: ColumnDataSource, smooth: bool = True) -> None:
    """Draw each `image`, a uint8 array, between `left`, `right`, `top` and `bottom`, with its first row at `top`.

    Its shape is (height, width) for grey, (height, width, 3) for RGB or (height, width, 4) for RGBA. Its colours are
    the same in both themes. Unless `smooth`, pixels have sharp edges.
    """
    quads = plot.quad("left", "right", "top", "bottom", source=source, fill_color=theme.MUTED, line_color=None)
    quads.tags = ["field", "smooth" if smooth else "sharp", "picture"]


def liquid(plot: figure, source: ColumnDataSource, colour: Any, edge: str | None = None, foam: Any = 0.0) -> None:
    """Draw circles at each `x` and `y`, all of one `radius`, as a liquid: those that touch run together.

    Their colours blend. With an `edge`, the surface shines in that colour, the depths darken, and `foam`, a column
    from 0 to 1, adds white bubbles.
    """
    style: dict[str, Any] = {"fill_color": colour, "fill_alpha": foam, "line_color": edge}
    plot.circle("x", "y", "radius", source=source, **style).tags = ["liquid"]


def strands(plot: figure, source: ColumnDataSource, colour: Any, width: float = 1.0, alpha: float = 0.85) -> None:
    """Draw a smooth, glossy fibre along each row of `xs` and `ys`. Widths follow the size of the plot."""
    plot.multi_line("xs", "ys", source=source, line_color=colour, line_width=width, line_alpha=alpha).tags = ["strands"]


def marble(plot: figure, source: ColumnDataSource, colour: Any, shadow: Any) -> None:
    """Draw a ball of some `radius` at each `x` and `y`, lit from the upper left. Its far side is in `shadow`."""
    plot.circle("x", "y", "radius", source=source, fill_color=colour, line_color=shadow).tags = ["marble"]


def only(when: When, *renderers: Any) -> None:
    """Show some of a stage's glyphs only at these values of the settings, among which "paused" counts."""
    for renderer in renderers:
        renderer.tags = [*renderer.tags, {"when": when}]


def axes_inside(plot: figure, x_label: str, y_label: str, colour: str = theme.MUTED) -> None:
    """Draw the axes over the picture of a plot made with `axes=False`, so that it still fills the stage."""
    for axis in plot.axis:
        axis.update(visible=True, axis_line_color=None, major_tick_in=5, major_tick_out=0)
        axis.update(major_tick_line_color=colour, major_label_text_color=colour)
    # Beside a number, a tick would pass for a minus sign.
    plot.yaxis.major_tick_in = 0
    plot.xaxis.major_label_standoff, plot.yaxis.major_label_standoff = -21, -26
    style: dict[str, Any] = {"text_font": FONT, "text_font_size": "13px", "text_font_style": "italic"}
    style |= {"text_color": colour, "text_align": "center", "text_baseline": "middle"}
    plot.add_layout(Label(x=Node.frame.right, y=Node.frame.bottom, x_offset=-14, y_offset=32, text=x_label, **style))
    plot.add_layout(Label(x=Node.frame.left, y=Node.frame.top, x_offset=40, y_offset=-14, text=y_label, **style))


def finalize_plot(plot: figure, is_stage: bool) -> None:
    """Add the empty columns that each layer's glyphs refer to, set up the tools, and apply livefig's style."""
    plot_math.convert_tex_models(plot)
    if not _get_options(plot):
        _adopt_plot(plot, is_stage)
    options = _get_options(plot)
    if getattr(plot.x_range, "range_padding", None) == UNSPECIFIED_PADDING:
        # The stage leaves out the padding where a line or an image spans the range.
        plot.x_range.update(range_padding=0.1 if is_stage else 0)
    if is_stage and options["navigable"] and DataRange1d in {type(plot.x_range), type(plot.y_range)}:
        options["resettable"] = True
    options |= plot_tools.configure_tools(plot, is_stage)
    _finalize_title(plot, is_stage)
    for renderer in plot.select({"type": GlyphRenderer}):
        source, glyph = renderer.data_source, renderer.glyph
        if source.name:
            for spec in glyph.dataspecs():
                current = glyph.lookup(spec).get_value(glyph)
                if isinstance(current, Field) and current.field not in source.data:
                    source.data[current.field] = []
    for legend in plot.legend:
        legend.update(
            background_fill_color=theme.SURFACE,
            background_fill_alpha=0.8,
            border_line_color=None,
            label_text_font=FONT,
            label_text_font_size="11px",
            label_text_color=theme.MUTED,
            padding=4,
            spacing=10 if legend.orientation == "horizontal" else 0,
            margin=4,
        )
        _set_defaults(
            legend, inactive_fill_color=theme.SURFACE, title_text_font_style="normal", title_text_font_size="11px"
        )
    for bar in plot.select({"type": ColorBar}):
        bar.update(background_fill_color=None, major_label_text_color=theme.MUTED, title_text_color=theme.MUTED)
        _set_defaults(
            bar, major_label_text_font_size="11px", title_text_font_size="12px", title_text_font_style="normal"
        )
        _set_defaults(bar, major_tick_line_color=None, padding=8 if bar in (*plot.left, *plot.right) else 0)
        if bar in plot.right and plot.min_border_right is None:
            # The plot is laid out before there are any numbers to measure.
            plot.min_border_right = 100
    for model in (*plot.select({"type": Glyph}), *plot.select({"type": Annotation}), *plot.select({"type": ArrowHead})):
        for name in (name for name in model.properties() if name.endswith(STYLED_PROPERTY_SUFFIXES)):
            if isinstance(current := _unwrap_value(getattr(model, name)), str) and current in STYLE_OVERRIDES:
                setattr(
                    model,
                    name,
                    value(STYLE_OVERRIDES[current]) if name in model.dataspecs() else STYLE_OVERRIDES[current],
                )
    if is_night_plot(plot):
        for model in plot.references() - {plot}:
            for name, current in model.properties_with_values(include_defaults=False).items():
                if name.endswith(("color", "palette")):
                    setattr(model, name, _to_dark_colours(current))


def _finalize_title(plot: figure, is_stage: bool) -> None:
    """A chart's title is HTML above it, unless it has a formula. Any other is drawn in the plot."""
    options = _get_options(plot)
    text = options["title"]
    if text and (is_stage or plot_math.has_formula(text)):
        options["title"] = ""
        if not getattr(plot.title, "text", None):
            plot.title = Title(text=text)
    if getattr(plot.title, "text", None):
        size, colour = ("13px", theme.INK) if is_stage else ("12px", theme.MUTED)
        _set_defaults(plot.title, text_font_size=size, text_color=colour, text_font_style="normal", standoff=6)


def is_night_plot(plot: figure) -> bool:
    """Whether a plot is dark in either theme."""
    return plot.background_fill_color == theme.SPACE


def _unwrap_value(current: Any) -> Any:
    return current.value if isinstance(current, Value) else current


def _to_dark_colours(current: Any) -> Any:
    current = _unwrap_value(current)
    if isinstance(current, list | tuple):
        return [*map(_to_dark_colours, current)]
    return theme.get_dark_colour(current) if isinstance(current, str) else current


def get_conditions(plot: figure) -> list[When]:
    """Return the `when` conditions of a plot and of the glyphs that were passed to `only`."""
    tags = (tag for model in (plot, *plot.renderers) for tag in model.tags)
    return [tag["when"] for tag in tags if isinstance(tag, dict) and "when" in tag]


def get_layer_names(plot: figure) -> set[str]:
    names = {source.name for source in plot.select({"type": ColumnDataSource})} | {_get_options(plot).get("view")}
    return set(filter(None, names))
