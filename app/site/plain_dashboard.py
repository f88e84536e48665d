"""Writes a dashboard for a downloaded project whose author has not published theirs, from what the page shows."""

import math
from collections.abc import Iterator
from numbers import Real
from typing import Any

from bokeh.core.property.vectorization import Field, Value
from bokeh.models import GlyphRenderer, Range1d, Transform
from bokeh.models import glyphs as bokeh_glyphs
from bokeh.plotting import figure as BokehPlot

from ..figure import Figure

TEMPLATE = '''\
{imports}


def figure() -> Figure:
    """A generated dashboard. Add charts, readouts and text as you need them."""
    frame = {model}().frame()
{stage}
    return Figure({model}, stage, title={title!r}, undrawn=[*frame])
'''
#: For a stage that is not a single plot.
GENERIC_STAGE = """\
stage = Plot()
for name, columns in frame.items():
    if "x" in columns and "y" in columns:
        stage.scatter("x", "y", source=layer(name))"""


def generate_dashboard(figure: Figure, title: str, imports_model: bool) -> str:
    """Return the source of a module with a `figure()`. Without `imports_model`, it continues the model's module."""
    module, _, model = figure.model_spec.partition(":")
    stage_lines = [*_generate_stage(figure.stage)] if isinstance(figure.stage, BokehPlot) else []
    imports = ["from bokeh import models", "from bokeh.core.properties import field, value"] * bool(stage_lines)
    imports.append("from livefig import Figure, Plot, layer")
    if imports_model:
        name = model.partition(".")[0]
        package, _, submodule = module.partition(".")
        # A figure's own directory may have a hyphen in its name.
        imports.append(f"\nfrom {module if package.isidentifier() else f'.{submodule}'} import {name}")
    stage = "\n".join(f"    {line}" for line in stage_lines or GENERIC_STAGE.split("\n"))
    return TEMPLATE.format(imports="\n".join(imports), model=model, stage=stage, title=title)


def _generate_stage(plot: Any) -> Iterator[str]:
    """Yield nothing if no glyph follows a layer."""
    renderers = [item for item in plot.renderers if isinstance(item, GlyphRenderer) and item.data_source.name]
    renderers = [item for item in renderers if hasattr(bokeh_glyphs, type(item.glyph).__name__)]
    if not renderers:
        return
    options: dict[str, Any] = {"axes": any(axis.visible for axis in plot.axis), "equal": plot.tags[0]["equal"]}
    for name, span, axes in (("x", plot.x_range, plot.xaxis), ("y", plot.y_range, plot.yaxis)):
        if isinstance(span, Range1d) and isinstance(span.start, Real) and isinstance(span.end, Real):
            options[name] = float(span.start), float(span.end)
        options |= {f"{name}_label": axis.axis_label for axis in axes if isinstance(axis.axis_label, str)}
    yield f"stage = Plot({', '.join(f'{name}={value!r}' for name, value in options.items())})"
    for renderer in renderers:
        properties = renderer.glyph.properties_with_values(include_defaults=False)
        arguments = [f"{name}={text}" for name, value in sorted(properties.items()) if (text := _format_value(value))]
        glyph = f"models.{type(renderer.glyph).__name__}({', '.join(arguments)})"
        yield f"stage.add_glyph(layer({renderer.data_source.name!r}), {glyph})"


def _format_value(value: Any) -> str:
    """Return an expression for a column's name or a constant, or "" for anything else, such as a colour map."""
    if isinstance(getattr(value, "transform", None), Transform):
        return ""
    if isinstance(value, Field):
        return f"field({value.field!r})"
    if isinstance(value, Value):
        return (text := _format_value(value.value)) and f"value({text})"
    is_literal = type(value) in {str, int, bool, type(None)} or (type(value) is float and math.isfinite(value))
    return repr(value) if is_literal else ""
