"""The data that static/util/config.js reads: a site's strings and theme."""

import re
from functools import cache
from typing import Any

from sims import messages

from .. import theme
from .site_theme import SiteTheme
from .strings import StringTable
from .templates import STATIC_DIRECTORY

TRANSLATE_CALL_PATTERN = re.compile(r'\btranslate\(\s*"(\w+)"')
#: The directories of static/ whose strings a figure's page needs, and those that the hub and embed.js need.
PAGE_DIRECTORIES = ("page", "embed", "figure", "ui", "input", "stages", "runtime", "client", "util")
EMBED_DIRECTORIES = ("embed", "runtime")


@cache
def find_script_keys(directory: str) -> frozenset[str]:
    """Return the keys that the scripts in static/`directory` pass to `translate`."""
    sources = (path.read_text("utf-8") for path in (STATIC_DIRECTORY / directory).rglob("*.js"))
    return frozenset(key for source in sources for key in TRANSLATE_CALL_PATTERN.findall(source))


def create_page_config(
    table: StringTable, site_theme: SiteTheme, directories: tuple[str, ...] = PAGE_DIRECTORIES
) -> dict[str, Any]:
    """Return a page's configuration, with only the strings that the scripts in `directories` use."""
    keys = sorted({key for directory in directories for key in find_script_keys(directory)})
    player_keys = [key for key, text in messages.ENGLISH.items() if directories and table.strings[key] != text]
    return {
        "language": table.language,
        "strings": {key: table.strings[key] for key in keys},
        "playerStrings": {key: table.strings[key] for key in player_keys},
        "theme": site_theme.model_dump(),
        "palette": theme.COLOURS,
    }
