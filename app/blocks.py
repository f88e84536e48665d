"""A `python livefig` code block in a post: its options, and the name of the figure that it defines."""

import ast
import hashlib
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from .support.errors import BuildError
from .support.inline_modules import InlineModule

#: Matches the info string of a figure's fence. The group is its options.
INFO_PATTERN = re.compile(r"\s*python\s+livefig(\s.*|)")
LABEL_PATTERN = re.compile(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*")
MAX_LABEL_LENGTH = 45
DEFAULT_LABEL = "figure"
OPTION_NAMES = ("source", "editable", "name", "settings")
FLAG_VALUES = {"": True, "true": True, "false": False}


class Fence(NamedTuple):
    """A block as a parser found it. Lines count from 1."""

    path: Path
    opening_line: int
    code_line: int
    code: str
    #: An option with no value maps to "".
    options: dict[str, str]

    def create_error(self, problem: str) -> BuildError:
        return BuildError.at_line(self.path, self.opening_line, problem)


@dataclass(frozen=True)
class Block:
    """A validated block."""

    #: Unique within its post.
    label: str
    #: The name of its figure's directory and of its module, unique within the site.
    name: str
    module: InlineModule
    #: The query string that the figure opens with.
    settings: str
    #: None if the block leaves this to the site.
    shows_source: bool | None
    #: Whether its figure offers "Edit and run".
    is_editable: bool = False

    @property
    def code(self) -> str:
        return self.module.source.strip("\n")


def parse_fence(path: Path, opening_line: int, info: str, code: str) -> Fence | None:
    """Return the Markdown fence that has the info string `info`, or None if that does not mark a figure."""
    if not (match := INFO_PATTERN.fullmatch(info)):
        return None
    try:
        words = shlex.split(match[1])
    except ValueError as error:
        raise BuildError.at_line(path, opening_line, f"invalid options: {str(error).lower()}.") from None
    options = {name: value for name, _, value in (word.partition("=") for word in words)}
    return Fence(path, opening_line, opening_line + 1, code, options)


def create_blocks(fences: Sequence[Fence], post_id: str) -> list[Block]:
    """Validate and name the fences of one post. `post_id` is unique within the site, such as the post's relative path.

    A name depends only on `post_id` and the label, so it survives edits to the code and to the text around it.
    """
    used_labels: set[str] = set()
    for fence in fences:
        _check_options(fence)
        if label := fence.options.get("name"):
            if label in used_labels:
                raise fence.create_error(f"another block of this post has name={label}.")
            used_labels.add(label)
    blocks = []
    for fence in fences:
        if not (label := fence.options.get("name")):
            stem = _infer_label(fence.code)
            candidates = chain([stem], (f"{stem}-{number}" for number in count(2)))
            label = next(candidate for candidate in candidates if candidate not in used_labels)
            used_labels.add(label)
        digest = hashlib.sha256(repr((post_id, label)).encode()).hexdigest()[:8]
        path = fence.path.parent.resolve() / fence.path.name
        module = InlineModule(path, "\n" * (fence.code_line - 1) + fence.code.rstrip() + "\n", fence.opening_line)
        shows_source = FLAG_VALUES[fence.options["source"].lower()] if "source" in fence.options else None
        settings = fence.options.get("settings", "").removeprefix("?")
        is_editable = FLAG_VALUES[fence.options.get("editable", "false").lower()]
        blocks.append(Block(label, f"{label}-{digest}", module, settings, shows_source, is_editable))
    return blocks


def _check_options(fence: Fence) -> None:
    for name, value in fence.options.items():
        if name not in OPTION_NAMES:
            raise fence.create_error(f"{name} is not an option of a block; the options are {', '.join(OPTION_NAMES)}.")
        if name in {"source", "editable"} and value.lower() not in FLAG_VALUES:
            raise fence.create_error(f"{name} takes true, false or no value; got {value!r}.")
        if name == "name" and not _is_valid_label(value):
            raise fence.create_error(
                f"name takes up to {MAX_LABEL_LENGTH} lower-case letters, digits and hyphens, and starts with a "
                f"letter; got {value!r}."
            )


def _is_valid_label(text: str) -> bool:
    return len(text) <= MAX_LABEL_LENGTH and bool(LABEL_PATTERN.fullmatch(text))


def _infer_label(code: str) -> str:
    """Return the lower-case name of the function or model class that `code` passes to `interact` or `Figure`."""
    try:
        tree = ast.parse(code)
    except SyntaxError:
        # The build reports this, with its line in the post.
        return DEFAULT_LABEL
    for node in ast.walk(tree):
        match node:
            case ast.FunctionDef(name=name) if "interact" in map(_get_callee_name, node.decorator_list):
                pass
            case ast.Call(args=[ast.Name(name), *_]) if _get_callee_name(node) in {"interact", "Figure"}:
                pass
            case _:
                continue
        return name.lower() if _is_valid_label(name.lower()) else DEFAULT_LABEL
    return DEFAULT_LABEL


def _get_callee_name(node: ast.expr) -> str:
    """Return "f" for each of `f`, `f(...)`, `module.f` and `module.f(...)`."""
    callee = node.func if isinstance(node, ast.Call) else node
    return getattr(callee, "id", getattr(callee, "attr", ""))
