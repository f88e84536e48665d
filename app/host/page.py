"""The markup, styles and files with which a browser shows a figure outside a site."""

from functools import cache
from pathlib import Path
from typing import Any

from ..figure import Figure
from ..runtime import bundle_scripts, fetch_npm_package
from ..site import dashboard
from ..site.assets import FONTS
from ..site.media_scripts import bundle_media_scripts
from ..support.page_config import PAGE_DIRECTORIES, create_page_config
from ..support.site_theme import SiteTheme
from ..support.strings import create_string_table
from ..support.templates import STATIC_DIRECTORY, format_palette, read_stylesheets

#: {key in the page's description: file in static/host}
SCRIPTS = {"script": "main.js", "tables_script": "tables.js", "video_script": "video.js"}
FONT_FAMILIES = {"sans": "Inter", "serif": "Source Serif"}


@cache
def bundle_script(name: str) -> Path:
    """Bundle one of static/host's scripts, and return the path, which has a content hash."""
    return next(iter(bundle_scripts([STATIC_DIRECTORY / "host" / name], split=False).values()))


@cache
def _fetch_fonts() -> dict[str, Path]:
    return {
        family: fetch_npm_package(*FONTS[role][0]) / "files" / FONTS[role][1] for role, family in FONT_FAMILIES.items()
    }


def get_served_files(figure: Figure) -> dict[str, Path]:
    """Return the only files that a browser may request, by name. A notebook does not store them."""
    paths = (*figure.files, *map(bundle_script, SCRIPTS.values()), *_fetch_fonts().values())
    return {path.name: path for path in paths} | bundle_media_scripts(figure.to_spec())


def describe_page(figure: Figure, settings: dict[str, Any]) -> dict[str, Any]:
    """Return the figure's shell, style, dashboard and the names of its files, as JSON values."""
    style = read_stylesheets("base", "figure", "prose", "dialog", "table", "host").replace(":root", ".host")
    description = dashboard.describe_figure(figure)
    description["spec"]["settings"] = settings
    return description | {
        "shell": dashboard.render_shell(figure, figure.title, poster=""),
        "style": f".host {{ {format_palette()} }}\n{style}",
        "config": create_page_config(create_string_table(), SiteTheme(), ("host", *PAGE_DIRECTORIES)),
        **{key: bundle_script(name).name for key, name in SCRIPTS.items()},
        "fonts": {family: path.name for family, path in _fetch_fonts().items()},
        "files": sorted({path.name for path in figure.files}.union(bundle_media_scripts(description["spec"]))),
    }
