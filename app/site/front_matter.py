"""Reads the YAML or TOML front matter with which static site generators begin a Markdown file."""

import re
import tomllib
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from ..support.errors import BuildError

FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(.*?)^(?:\1|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)


def split_front_matter(text: str, path: Path) -> tuple[dict[str, Any], str]:
    """Return the fields, and `text` with blank lines in their place so that line numbers stay the same."""
    if not (match := FRONT_MATTER.match(text)):
        return {}, text
    try:
        # The base loader keeps every scalar as text, so a title of 1.10 is not read as 1.1.
        fields = tomllib.loads(match[2]) if match[1] == "+++" else YAML(typ="base").load(match[2]) or {}
    except (YAMLError, tomllib.TOMLDecodeError) as error:
        line = mark.line + 2 if (mark := getattr(error, "problem_mark", None)) else getattr(error, "lineno", 0) + 1
        raise BuildError(f"{path}:{line}: invalid front matter: {getattr(error, 'problem', error)}") from None
    if not isinstance(fields, dict):
        raise BuildError(f"{path}:2: front matter must be keys and values, as in 'title: My article'")
    return fields, "\n" * match[0].count("\n") + text[match.end() :]
