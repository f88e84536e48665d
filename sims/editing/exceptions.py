"""Describes an exception in terms of the files and lines that the reader sees in the editor."""

import ast
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import PurePosixPath
from types import TracebackType
from typing import Any, NamedTuple

from .fingerprint import list_significant_nodes
from .model_source import DRAWING_PACKAGES, HostNameError
from .notices import Notice, create_notice
from .source_files import SourceFile, SourceFiles

MAX_FRAME_COUNT = 20
MAX_MESSAGE_CHARACTERS = 2000
#: How compiled code names the line of an error. See `sims.jit.checks.Location`.
KERNEL_LOCATION = re.compile(r"([^\s(][^(\n]*), line (\d+), in (\w+)")
#: How `check_settings` and `param` name a setting.
SETTING_NAME = re.compile(r"(?:^|')\w+\.(\w+)\b")


class Position(NamedTuple):
    """A range of `file`. Lines are those of its code objects, and columns count characters from 1."""

    file: SourceFile
    line: int
    column: int | None = None
    end_line: int | None = None
    end_column: int | None = None
    function: str = ""

    @classmethod
    def from_offsets(cls, file: SourceFile, line: int, end_line: int | None, *offsets: int | None) -> Position:
        """`offsets` are the start and the end, in bytes of UTF-8 from 0, as code objects and syntax trees count."""
        column, end_column = (
            None if offset is None else len(file.get_line(number or line).encode()[:offset].decode(errors="ignore")) + 1
            for number, offset in zip((line, end_line), offsets, strict=True)
        )
        return cls(file, line, column, end_line, end_column)

    def to_fields(self) -> dict[str, Any]:
        path, line = self.file.locate_line(self.line)
        end_line = self.end_line and self.file.locate_line(self.end_line)[1]
        return {"file": path, "line": line, "column": self.column, "end_line": end_line, "end_column": self.end_column}

    def to_frame(self) -> dict[str, Any]:
        path, line = self.file.locate_line(self.line)
        return {"file": path, "line": line, "function": self.function, "text": self.file.get_line(self.line).strip()}


class MissingModelError(AttributeError):
    """The model's module no longer defines `name`."""


def describe_exception(error: BaseException, files: SourceFiles) -> dict[str, Any]:
    """Return the "error", as a traceback of the frames in listed files, and the "exception", as fields."""
    by_filename = {file.filename: file for file in files.list_current_files()}
    positions = [*_find_frames(error.__traceback__, by_filename)][-MAX_FRAME_COUNT:]
    message = _format_message(error)
    if isinstance(error, SyntaxError) and (file := by_filename.get(error.filename or "")):
        message = error.msg
        end = (error.end_lineno, error.end_offset) if (error.end_offset or 0) > 0 else (None, None)
        positions.append(Position(file, error.lineno or 1, error.offset or None, *end))
    elif isinstance(error, HostNameError) and (file := by_filename.get(error.filename)):
        node = error.node
        positions.append(
            Position.from_offsets(file, node.lineno, node.end_lineno, node.col_offset, node.end_col_offset)
        )
    elif match := KERNEL_LOCATION.search("\n".join([*map(str, getattr(error, "__notes__", ())), message])):
        if position := _find_kernel_line(match, files):
            positions.append(position)
            message = message.replace(f" ({match[0]})", "")
    elif not positions:
        positions += islice(_find_declarations(message, files), 1)
    type_name = "NameError" if isinstance(error, HostNameError) else type(error).__name__
    type_name = "AttributeError" if isinstance(error, MissingModelError) else type_name
    frames = [position.to_frame() for position in positions]
    location = positions[-1].to_fields() if positions else dict.fromkeys(Position._fields[:-1])
    exception = {"type": type_name, "message": message, **location, "frames": frames, "notice": _find_advice(error)}
    return {"error": "".join(map(_format_frame, frames)) + f"{type_name}: {message}\n", "exception": exception}


def _format_message(error: BaseException) -> str:
    try:
        return str(error)[:MAX_MESSAGE_CHARACTERS]
    except Exception:
        return "<str() of the exception failed>"


def _format_frame(frame: dict[str, Any]) -> str:
    function = f", in {frame['function']}" if frame["function"] else ""
    return f'File "{frame["file"]}", line {frame["line"]}{function}\n    {frame["text"]}\n'


def _find_frames(entry: TracebackType | None, by_filename: dict[str, SourceFile]) -> Iterator[Position]:
    while entry:
        code = entry.tb_frame.f_code
        if file := by_filename.get(code.co_filename):
            line, end_line, start, end = next(islice(code.co_positions(), entry.tb_lasti // 2, None))
            position = Position.from_offsets(file, line or code.co_firstlineno, end_line, start, end)
            yield position._replace(function=code.co_name)
        entry = entry.tb_next


def _find_kernel_line(match: re.Match[str], files: SourceFiles) -> Position | None:
    """Compiled code quotes the original's line. Its function has the same syntax tree now, but may have moved."""
    host_path, line, name = PurePosixPath(match[1]), int(match[2]), match[3]
    for module_name, original in files.originals.items():
        # The module of a code block has another name than its post.
        if host_path.suffix == ".py" and host_path.stem != PurePosixPath(original.filename).stem.rstrip("_"):
            continue
        file = files.edited.get(module_name, original)
        old_nodes = [node for key, node in original.definitions.items() if key[0] == name]
        new_nodes = [node for key, node in file.definitions.items() if key[0] == name]
        for old, new in ((old, new) for old in old_nodes for new in new_nodes):
            old_parts, new_parts = list_significant_nodes(old), list_significant_nodes(new)
            if [*map(ast.dump, old_parts)] != [*map(ast.dump, new_parts)]:
                continue
            for old_part, new_part in zip(old_parts, new_parts, strict=True):
                for old_node, new_node in zip(ast.walk(old_part), ast.walk(new_part), strict=True):
                    if getattr(old_node, "lineno", None) == line:
                        return Position(file, vars(new_node)["lineno"], function=name)
    return None


def _find_declarations(message: str, files: SourceFiles) -> Iterator[Position]:
    """Yield the lines that assign the member that `message` names as "Model.member", those of edited files first."""
    if match := SETTING_NAME.search(message):
        declaration = re.compile(rf"\s+{match[1]}\s*[:=]")
        for file in (*files.edited.values(), *files.list_current_files()):
            yield from (Position(file, line) for line, text in enumerate(file.lines, 1) if declaration.match(text))


def _find_advice(error: BaseException) -> Notice | None:
    if isinstance(error, MissingModelError):
        return create_notice("edit_missing_model", name=error.name or "")
    if isinstance(error, ModuleNotFoundError) and error.name:
        is_drawing = error.name.partition(".")[0] in DRAWING_PACKAGES
        return create_notice("edit_drawing_module" if is_drawing else "edit_missing_module", name=error.name)
    return None
