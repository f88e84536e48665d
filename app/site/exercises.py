"""Locates each exercise in its listed file, and describes it for the page and the editor."""

import ast
import difflib
import inspect
import re
import textwrap
from importlib.util import decode_source
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

from sims.settings import format_value

from ..exercise import Exercise
from ..support import inline_modules
from .figure_text import get_listing_name, highlight_python, render_prose
lazy from ..figure import Figure


class Solution(NamedTuple):
    """Replaces `old`, which is whole lines and occurs once in the listed file `path`, with `new`."""

    path: str
    old: str
    new: str
    #: The target's first line, as the editor counts it.
    line: int


def locate_solution(figure: Figure, exercise: Exercise) -> Solution:
    """Raise ValueError unless the exercise's target occurs once, and the file compiles with its solution."""
    module = exercise.module or figure.source[0]
    path = get_listing_name(module)
    source = decode_source(inline_modules.read_source(Path(inspect.getfile(module)), module.__name__))
    if inline_modules.get_module(module.__name__):
        source = source.lstrip("\n")
    match = _find_target(source, _split_lines(exercise.target), path)
    start = source.rfind("\n", 0, match.start()) + 1
    end = len(source) if (newline := source.find("\n", match.end())) < 0 else newline
    indent = source[start:end].removesuffix(source[start:end].lstrip())
    replacement = textwrap.indent("\n".join(_split_lines(exercise.solution)), indent).removeprefix(indent)
    new_tail = replacement + source[match.end() : end]
    solved_source = source[: match.start()] + new_tail + source[end:]
    if solved_source == source:
        raise ValueError("its solution is the same as its target")
    try:
        compile(solved_source, path, "exec", dont_inherit=True)
    except SyntaxError as error:
        raise ValueError(f"its solution makes line {error.lineno} of {path} invalid: {error.msg}") from None
    line = source.count("\n", 0, start) + 1
    # A file that has its own dashboard quotes the target, so the editor may need earlier lines to identify it.
    while source.count(source[start:end]) > 1 and start:
        start = source.rfind("\n", 0, start - 1) + 1
    return Solution(path, source[start:end], source[start : match.start()] + new_tail, line)


def _split_lines(code: str) -> list[str]:
    return textwrap.dedent(code).strip().split("\n")


def _find_target(source: str, target_lines: list[str], path: str) -> re.Match[str]:
    """Match at any indentation, and ignore the arguments of `Exercise` itself."""
    calls = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
    declarations = [node for node in calls if ast.unparse(node.func).rpartition(".")[2] == "Exercise"]
    ignored_lines = {line for node in declarations for line in range(node.lineno, (node.end_lineno or 0) + 1)}
    pattern = r"[ \t]*\n[ \t]*".join(re.escape(line.strip()) for line in target_lines)
    matches = [
        match for match in re.finditer(pattern, source) if source.count("\n", 0, match.start()) + 1 not in ignored_lines
    ]
    if len(matches) != 1:
        raise ValueError(f"its target, {target_lines[0]!r}, must occur once in {path}; it occurs {len(matches)} times")
    return matches[0]


def describe_exercise(figure: Figure, exercise: Exercise) -> dict[str, Any]:
    """Return the values that templates/exercises.html needs."""
    path, old, new, line = locate_solution(figure, exercise)
    return {
        "title": exercise.title,
        "prompt": render_prose(exercise.prompt),
        "path": path,
        "line": line,
        "query": urlencode({name: format_value(value) for name, value in exercise.settings.items()}),
        "replacements": [{"path": path, "old": old, "new": new}],
        "diff": _build_diff(old, new),
    }


def _build_diff(old: str, new: str) -> list[tuple[str, str]]:
    """Return each line's element ("del", "ins" or "span") and its highlighted HTML."""
    old_lines, new_lines = (text.split("\n") for text in (old, new))
    rows: list[tuple[str, str]] = []
    for operation, i, i_end, j, j_end in difflib.SequenceMatcher(None, old_lines, new_lines).get_opcodes():
        rows += [("span" if operation == "equal" else "del", line) for line in old_lines[i:i_end]]
        rows += [("ins", line) for line in new_lines[j:j_end] if operation != "equal"]
    lines = textwrap.dedent("\n".join(line for _, line in rows)).split("\n")
    return [(tag, highlight_python(line).rstrip("\n")) for (tag, _), line in zip(rows, lines, strict=True)]
