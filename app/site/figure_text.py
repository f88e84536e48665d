"""The text under a figure: its Markdown and equations, its settings, and its model's source."""

import inspect
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from sims.defaults import Defaults
from sims.settings import describe_valid_values, format_value

from ..support import inline_modules
from ..support.strings import StringTable
from .markdown import parser, render_html
lazy from ..figure import Figure


@dataclass
class Listing:
    """One source file, highlighted."""

    name: str
    summary: str
    html: Markup


def render_prose(text: str) -> Markup:
    """Render Markdown, with equations as MathML. HTML in it stays text."""
    return render_html(parser.parse(inspect.cleandoc(text)))


def highlight_python(source: str) -> Markup:
    return Markup(highlight(source, PythonLexer(), HtmlFormatter(nowrap=True)))


def get_listing_name(module: ModuleType) -> str:
    is_package = Path(inspect.getfile(module)).stem == "__init__"
    return module.__name__.replace(".", "/") + ("/__init__.py" if is_package else ".py")


def create_listing(module: ModuleType) -> Listing:
    """Highlight a module's source."""
    path = Path(inspect.getfile(module))
    code = highlight_python(inline_modules.read_source(path, module.__name__).decode())
    return Listing(get_listing_name(module), (module.__doc__ or "").strip().partition("\n")[0], code)


def describe_settings(figure: Figure, defaults: dict[str, Any], strings: StringTable) -> list[dict[str, str]]:
    """Describe each setting: its name in a link, its valid values, its default and its help."""
    defaults = Defaults(figure.model, defaults).overrides
    return [
        {
            "name": name,
            "label": strings.translate_seed_text(name, setting.label),
            "valid_values": describe_valid_values(setting, strings.translate),
            "default": "" if (default := defaults.get(name, setting.default)) is None else format_value(default),
            "help": strings.translate_seed_text(name, inspect.cleandoc(setting.doc or "")),
        }
        for name, setting in figure.settings.items()
    ]
