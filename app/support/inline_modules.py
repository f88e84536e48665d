"""A registry of modules whose source is part of another file, such as a code block in a Markdown post.

An inline module is a package in its file's directory, and keeps that file's name and line numbers. One file may hold
several, so a path alone does not identify a source.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from .errors import BuildError
from .overrides import get_overrides


class InlineModule(NamedTuple):
    path: Path
    #: The code, preceded by one blank line for each line of the file before it.
    source: str
    #: The line to report for an error that concerns the whole module.
    opening_line: int


_modules: dict[str, InlineModule] = {}
_selected_name: ContextVar[str] = ContextVar("selected_name", default="")


def set_modules(modules: Mapping[str, InlineModule]) -> None:
    """Replace the registry with `modules`, which are keyed by their top-level names."""
    _modules.clear()
    _modules.update(modules)


def get_module(name: str) -> InlineModule | None:
    return _modules.get(name)


def read_source(path: Path, module_name: str = "") -> bytes:
    """Return the source of the inline module `module_name`, or of the selected one, if it is in `path`.

    Otherwise return the contents of `path`, or of the project's override of `module_name`.
    """
    module = _modules.get(module_name or _selected_name.get())
    if module and module.path == path:
        return module.source.encode()
    return get_overrides().get(module_name, path).read_bytes()


@contextmanager
def select_module(name: str) -> Iterator[None]:
    """Make `name` the default of `read_source`, and report errors about its whole file at its opening line.

    This has no effect unless `name` is an inline module.
    """
    try:
        with _selected_name.set(name):
            yield
    except BuildError as error:
        if not (module := _modules.get(name)):
            raise
        # Line 1 is the validators' fallback, and is followed by a quotation of that line.
        pattern = rf"{re.escape(str(module.path))}(?:: (.*)|, line 1: (.*?)(?:\n    [^\n]*)?)"
        if not (match := re.fullmatch(pattern, str(error), re.DOTALL)):
            raise
        raise BuildError.at_line(module.path, module.opening_line, match[1] or match[2]) from None
