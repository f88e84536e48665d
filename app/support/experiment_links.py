"""Links in a figure's text whose settings are too long to write inline."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode


def expand_experiment_links(markdown: str, experiments: Mapping[str, Mapping[str, Any]]) -> str:
    """Replace each `@NAME` that ends a link's target with the query for the settings `experiments[NAME]`."""
    for name, settings in experiments.items():
        markdown = markdown.replace(f"@{name})", f"{urlencode(settings)})")
    return markdown
