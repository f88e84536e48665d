"""Typesets the LaTeX in a plot's labels as outlines, so that a page needs no typesetting script or font."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from bokeh import models
from bokeh.core.property.vectorization import Field, Value
from bokeh.plotting import figure as BokehPlot
lazy import ziamath
lazy from latex2mathml.converter import convert

#: Bokeh's three pairs of delimiters, and single dollar signs unless they look like prices or units.
FORMULA_PATTERN = re.compile(
    r"""
      \$\$ (.+?) \$\$  |  \\\[ (.+?) \\\]  |  \\\( (.+?) \\\)
    | (?<![\w$]) \$ (?![ )\]/,]) ([^$]+?) (?<![ (\[/]) \$ (?![\d$])
    """,
    re.VERBOSE | re.DOTALL,
)
UNITS_PER_EM = 1000
#: Space on each side of a formula, in those units.
SIDE_BEARING = 40
LABEL_PROPERTIES = ("axis_label", "label", "text", "title")

#: Each line of a label is a list of plain strings and formulas.
TypesetLines = list[list[str | dict[str, Any]]]


def has_formula(text: str) -> bool:
    return bool(FORMULA_PATTERN.search(text))


def convert_tex_models(plot: BokehPlot) -> None:
    """Replace each of Bokeh's TeX objects with a delimited string, unless it has macros."""

    def convert_label(label: Any) -> Any:
        return f"$${label.text}$$" if isinstance(label, models.TeX) and not label.macros else label

    model: Any
    for model in plot.references():
        for name in LABEL_PROPERTIES:
            if isinstance(label := _get_value(model, name), models.TeX):
                setattr(model, name, convert_label(label))
        if overrides := _get_value(model, "major_label_overrides"):
            model.major_label_overrides = {tick: convert_label(label) for tick, label in overrides.items()}


def find_math_labels(plots: Iterable[BokehPlot]) -> list[str]:
    """Return the labels of `plots` that contain a formula."""
    labels = (label for plot in plots for model in plot.references() for label in _list_labels(model))
    return sorted({label for label in labels if isinstance(label, str) and has_formula(label)})


def _get_value(model: Any, name: str) -> Any:
    """Return a property's value, which for a data spec is a Value or a Field. Return None if there is none."""
    if name not in model.properties():
        return None
    return model.lookup(name).get_value(model) if name in model.dataspecs() else getattr(model, name, None)


def _list_labels(model: Any) -> Iterator[Any]:
    yield from (_get_value(model, "major_label_overrides") or {}).values()
    if isinstance(model, models.HoverTool) and isinstance(model.tooltips, list):
        yield from (label for label, _ in model.tooltips)
    if isinstance(model, models.FactorRange):
        yield from model.factors
    owner = model.glyph if isinstance(model, models.GlyphRenderer) else model
    renderer = next(iter(model.renderers), None) if isinstance(model, models.LegendItem) else model
    source = (renderer and _get_value(renderer, "data_source")) or _get_value(model, "source")
    for label in (_get_value(owner, name) for name in LABEL_PROPERTIES):
        if isinstance(label, Field):
            yield from getattr(source, "data", {}).get(label.field, ())
        else:
            yield label.value if isinstance(label, Value) else label


def typeset_label(label: str) -> TypesetLines:
    """Split `label` into lines of text and formulas. Raise ValueError if a formula is invalid."""
    lines: TypesetLines = [[]]
    position = 0
    for match in (*FORMULA_PATTERN.finditer(label), None):
        first_line, *other_lines = label[position : match.start() if match else None].split("\n")
        lines[-1].append(first_line)
        lines += [[line] for line in other_lines]
        if match:
            lines[-1].append(_typeset_formula(next(group for group in match.groups() if group)))
            position = match.end()
    return [[run for run in line if run] for line in lines]


@cache
def _typeset_formula(source: str) -> dict[str, Any]:
    """Return an SVG path and its dimensions, with the origin on the baseline."""
    if re.search(r"[\a\b\f\v]|[\t\r][a-z]|\n(u|abla|eq?)\b", source):
        raise ValueError(f'Python has read a backslash in {source!r} as an escape. Make it a raw string: r"..."')
    if (unescaped := re.sub(r"\\.", "", source)).count("{") != unescaped.count("}"):
        raise ValueError(f"the formula ${source}$ has unbalanced braces")
    uses_symbols, ziamath.config.svg2 = ziamath.config.svg2, False
    try:
        mathml = convert(source)
        formula = ziamath.Latex(source, size=UNITS_PER_EM, inline=True)
        svg = formula.svgxml()
    except Exception:
        # The errors of these libraries share no base class, and most have no message.
        raise ValueError(f"the formula ${source}$ cannot be typeset. Check its braces and subscripts") from None
    finally:
        ziamath.config.svg2 = uses_symbols
    if unknown_command := re.search(r">(\\[A-Za-z]+)<", mathml):
        raise ValueError(f"the formula ${source}$ has the unknown command {unknown_command[1]}")
    if any(element.get("stroke-width") for element in svg.iter()):
        raise ValueError(f"the formula ${source}$ has a box or a strike-through, which a label cannot draw")
    left, top, width, height = map(float, svg.attrib["viewBox"].split())
    path = "".join(_get_outline(element) for element in svg.iter())
    return {
        "source": source,
        "path": re.sub(r"-?\d+\.\d+", lambda number: str(round(float(number[0]))), path),
        "left": round(left) - SIDE_BEARING,
        "width": round(width) + 2 * SIDE_BEARING,
        "ascent": round(-top),
        "descent": round(top + height),
    }


def _get_outline(element: Any) -> str:
    if element.tag != "rect":
        return element.get("d", "")
    x, y, width, height = (float(element.get(name)) for name in ("x", "y", "width", "height"))
    return f"M{x:.0f} {y:.0f}h{width:.0f}v{height:.0f}h{-width:.0f}Z"
