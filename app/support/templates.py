"""The Jinja environment and the stylesheets of pages."""

from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from .. import theme
from .strings import create_string_table

STATIC_DIRECTORY = Path(str(files("livefig.static")))
#: Marks the position of the poster in a figure's shell, since only the site builder knows its URLs.
POSTER_PLACEHOLDER = "<!--poster-->"

templates = Environment(
    loader=FileSystemLoader(Path(__file__).parents[1] / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.globals["POSTER"] = POSTER_PLACEHOLDER
# A site passes its own `translate`, which replaces this English one.
templates.globals["translate"] = lambda key, /, **values: create_string_table().translate(key, **values)
# Dates are the only setting type that JSON lacks.
templates.policies["json.dumps_kwargs"] = {"default": str, "separators": (",", ":")}


def read_stylesheets(*names: str) -> str:
    """Concatenate the named files of static/styles."""
    return "\n".join((STATIC_DIRECTORY / "styles" / f"{name}.css").read_text("utf-8") for name in names)


def format_palette() -> str:
    """Return the theme's colours as CSS declarations."""
    return "".join(f"--{name}:light-dark({light},{dark});" for name, (light, dark) in theme.COLOURS.items())
