"""Checks that the figure's marks can draw the columns that a model returns."""

from collections.abc import Iterator

from bokeh.core.property.vectorization import Field
from bokeh.models import GlyphRenderer

from ..figure import Figure
from ..runtime.model_bundle import ColumnInfo
from ..scene import Mark
from ..scene.colours import describe_unknown_colour, is_colour_name

#: {column: the property of a mark that it feeds}. A `field`'s picture feeds "levels".
ColumnUses = dict[str, str]


def find_column_uses(figure: Figure) -> Iterator[tuple[str, ColumnUses]]:
    """Yield a layer for each mark, with the columns of it that the mark reads."""
    for renderer in (renderer for plot in figure.plots for renderer in plot.select({"type": GlyphRenderer})):
        source, glyph = renderer.data_source, renderer.glyph
        specs = {spec: glyph.lookup(spec).get_value(glyph) for spec in glyph.dataspecs()}
        uses = {value.field: spec for spec, value in specs.items() if isinstance(value, Field)}
        levels = {"image": "levels"} if "field" in renderer.tags else {}
        yield source.name, dict.fromkeys(source.data, "") | uses | levels
    # A mark that shows only at other settings may have its columns only then.
    for mark in (mark for scene in figure.scenes for mark in scene.marks if isinstance(mark, Mark) and not mark.when):
        conditional_column = mark.colour_map.column if mark.colour_map and mark.colour_map.when else None
        references = [
            value
            for value in mark.get_bindings()
            if isinstance(value, str) and value[:1] != "#" and value != conditional_column
        ]
        if mark.colour in references and is_colour_name(mark.colour):
            references.remove(mark.colour)
        for layer in sorted(mark.get_layer_names()):
            split_references = (name.rpartition(".") for name in references)
            yield layer, {column: "x" for prefix, _, column in split_references if (prefix or mark.layer) == layer}


def suggest_remedy(figure: Figure, column: str) -> str:
    """Return what to do about a `column` that a mark reads and its layer lacks."""
    if any(isinstance(mark, Mark) and mark.colour == column for scene in figure.scenes for mark in scene.marks):
        return f"Also, {describe_unknown_colour(column)}"
    return "Draw one of those, or return it from frame()."


def describe_layer_error(layer: str, columns: dict[str, ColumnInfo], uses: ColumnUses) -> str | None:
    """Return why a mark cannot draw `columns`, or None if it can."""
    for name, column in columns.items():
        if error := _describe_column_error(name, column, uses.get(name)):
            return f'column "{name}" of the layer "{layer}" {error}'
    if len({columns[name].row_count for name in uses}) > 1:
        lengths = ", ".join(f"{name} has {column.row_count}" for name, column in columns.items() if name in uses)
        return f'the columns of the layer "{layer}" differ in length: {lengths}. Give each a value for every row.'
    return None


def _describe_column_error(name: str, column: ColumnInfo, use: str | None) -> str | None:
    if column.row_count is None:
        if column.element_type in {"range", "set", "deque", "generator", "map", "zip", "dict_keys", "dict_values"}:
            return f"is a {column.element_type}. Make it a list or an array: list({name})."
        return f"is a single value. Put it in a list: [{name}]."
    if not column.row_count:
        return None
    if column.element_type.startswith("complex"):
        return f"is complex. Return {name}.real, {name}.imag or abs({name})."
    if use in {"image", "levels"} and (not column.is_sequence or column.element_ndim < 2):
        return f"must be a list of 2-D arrays, one for each picture: [{name}]."
    if use == "levels" and column.element_type != "uint8":
        remedy = f"For values from 0 to 1: (255 * {name}).astype(np.uint8)."
        return f"holds {column.element_type}, but a field takes bytes. {remedy}"
    # A tuple may be one of Bokeh's nested categories.
    if use in {"x", "y"} and column.element_ndim and column.element_type != "tuple":
        return f"has more than one dimension, but the mark takes one value for each row. Flatten it: np.ravel({name})."
    if use in {"xs", "ys"} and not column.element_ndim:
        return f"is flat, but the mark takes a whole line for each row. For one line: [{name}]."
    return None
