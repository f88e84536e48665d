"""Finds the position of a code block in its file. Docutils has only approximate lines for nested content."""

import json
import re
from pathlib import Path

from ..blocks import Fence, parse_fence

#: Matches the line that opens a Markdown fence, in any container. The group is its info string.
OPENING_PATTERN = re.compile(r"[^`~]*(?:`{3,}|~{3,})(.*)")
#: Matches a line of a notebook file that holds one line of a cell. The group is its JSON string.
CELL_LINE_PATTERN = re.compile(r'\s*("(?:[^"\\]|\\.)*"),?\s*')


def find_code_line(path: Path, code: str, approximate_line: int) -> int | None:
    """Return the first line of the occurrence of `code` in `path` that is nearest to `approximate_line`."""
    matches = _find_occurrences(_read_lines(path), code)
    return min(matches, key=lambda line: abs(line - approximate_line), default=None)


def find_fence(path: Path, code: str, approximate_line: int) -> Fence | None:
    """Return the Markdown fence around `code` that opens nearest to `approximate_line`, if it marks a figure."""
    lines = _read_lines(path)
    infos = {
        line - 1: match[1]
        for line in _find_occurrences(lines, code)
        if line > 1 and (match := OPENING_PATTERN.fullmatch(lines[line - 2]))
    }
    if not infos:
        return None
    opening_line = min(infos, key=lambda line: abs(line - approximate_line))
    return parse_fence(path, opening_line, infos[opening_line], code)


def _read_lines(path: Path) -> list[str]:
    lines = path.read_text("utf-8-sig", errors="replace").split("\n")
    if path.suffix != ".ipynb":
        return lines
    return [json.loads(match[1]).rstrip("\n") if (match := CELL_LINE_PATTERN.fullmatch(line)) else "" for line in lines]


def _find_occurrences(lines: list[str], code: str) -> list[int]:
    """Return the line at which each occurrence of `code` starts. Whitespace and containers' prefixes are ignored."""
    expected = ["".join(line.split()) for line in code.rstrip().split("\n")]
    actual = ["".join(line.split()) for line in lines]
    return [
        start + 1
        for start in range(len(actual) - len(expected) + 1)
        if all(actual[start + index].endswith(line) for index, line in enumerate(expected))
    ]
