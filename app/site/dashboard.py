"""Renders a figure's Panel widgets and Bokeh plots to a document that needs no Python."""

from typing import Any

from bokeh.document import Document
from bokeh.model import Model
from bokeh.models import InlineStyleSheet

from .. import plot_math, theme
from ..figure import Figure
from ..hints import parse_hint
from ..support.page_config import find_script_keys
from ..support.panel_internals import create_detached_model
from ..support.strings import StringTable, create_string_table
from ..support.templates import read_stylesheets, templates

#: static/media/ also uses ui/dialog.js, but none of its strings.
MEDIA_STRING_KEYS = find_script_keys("media")


def describe_figure(figure: Figure, strings: StringTable | None = None) -> dict[str, Any]:
    """Return the "spec" and the "dashboard" that a page's script takes. `strings` defaults to English."""
    strings = strings or create_string_table()
    spec, dashboard = figure.to_spec(), render_document(figure)
    for control in spec["controls"]:
        control["label"] = strings.translate_seed_text(control["name"], control["label"])
    if "media" in spec:
        spec["media"]["strings"] = {key: strings.strings[key] for key in sorted(MEDIA_STRING_KEYS)}
    key_colours = [theme.to_css(item.colour) for item in (*figure.key, *figure.readouts) if item.colour]
    colour_spec = {
        "dark": theme.collect_dark_colours([spec, dashboard]),
        "monochrome": theme.is_monochrome([spec, dashboard, key_colours]),
    }
    return {"spec": spec | colour_spec, "dashboard": dashboard}


def render_shell(figure: Figure, title: str, poster: str, strings: StringTable | None = None) -> str:
    """Return the HTML around the figure's stage and controls. `poster` is shown until the stage is live."""
    strings = strings or create_string_table()
    return templates.get_template("shell.html").render(
        figure=figure,
        title=title,
        poster=poster,
        parse_hint=lambda hint: parse_hint(strings.translate_default_hint(hint)),
        translate=strings.translate,
        translate_seed_text=strings.translate_seed_text,
    )


def render_document(figure: Figure) -> dict[str, Any]:
    """Return the Bokeh "document", for each slot the id of the root that fills it, and any labels with "math"."""
    document = Document()
    widget_style = InlineStyleSheet(css=read_stylesheets("widgets"))
    slots = {}
    # Otherwise each new root makes Bokeh traverse all the earlier ones again.
    with document.models.freeze():
        for slot, component in figure.get_components().items():
            root = component if isinstance(component, Model) else _to_bokeh_widget(component, document, widget_style)
            document.add_root(root)
            slots[slot] = root.id
    rendered = document.to_json(deferred=False)
    # A plot can be in only one document, and a server renders the same figure for every reader.
    document.clear()
    # These are the definitions of every custom component in the process.
    rendered.pop("defs", None)
    math = {label: plot_math.typeset_label(label) for label in plot_math.find_math_labels(figure.plots)}
    return {"document": rendered, "slots": slots} | ({"math": math} if math else {})


def _to_bokeh_widget(component: Any, document: Document, widget_style: InlineStyleSheet) -> Model:
    """Return the Bokeh widget that a Panel one extends, so that the page needs neither Panel's script nor its CDN."""
    widget = create_detached_model(component, document)
    bokeh_class: Any = next(base for base in type(widget).__mro__ if base.__module__.startswith("bokeh."))
    values = widget.properties_with_values(include_defaults=False)
    bokeh_values = {name: values[name] for name in values.keys() & bokeh_class.properties() - {"subscribed_events"}}
    return bokeh_class(**dict(sorted(bokeh_values.items())) | {"stylesheets": [widget_style]})
