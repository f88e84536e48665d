"""The files that a figure's page lists, and the import hook that loads their edited text."""

import ast
import functools
import linecache
from collections.abc import Collection, Iterator
from types import CodeType, ModuleType
from typing import Any

from .model_source import IMPORTS, extract_model_text, get_first_line, list_interact_keywords
from .modules import ReplacementImporter, is_replaceable, unload_modules

Definition = ast.FunctionDef | ast.AsyncFunctionDef


class SourceFile:
    """One version of a listed file. `entry` comes from `livefig.site.editing_kit.describe_editable_files`."""

    def __init__(self, entry: dict[str, Any], source: str | None = None) -> None:
        self.entry = entry
        #: Its name in the page.
        self.path: str = entry["path"]
        self.module_name: str = entry["module"]
        #: The `co_filename` of its code.
        self.filename: str = entry["filename"]
        #: The number of lines before a code block in its post. Code objects count them, and the editor does not.
        self.line_offset: int = entry["line_offset"]
        text = (entry["source"] if source is None else source).removeprefix("\ufeff")
        self.text: str = "\n" * self.line_offset + text.replace("\r\n", "\n").replace("\r", "\n")
        self.lines = self.text.split("\n")

    @functools.cached_property
    def tree(self) -> ast.Module:
        return ast.parse(self.text, self.filename)

    @functools.cached_property
    def model_text(self) -> str:
        """The part of `text` that runs in the browser."""
        model_name = self.entry["model_name"]
        return extract_model_text(self.text, model_name, self.filename) if model_name else self.text

    @functools.cached_property
    def definitions(self) -> dict[tuple[str, int], Definition]:
        """Every `def`, by its name and the first line of its code object."""
        return {(node.name, get_first_line(node)): node for node in _find_definitions(self.tree)}

    def get_line(self, line: int) -> str:
        return self.lines[line - 1] if 0 < line <= len(self.lines) else ""

    def locate_line(self, line: int) -> tuple[str, int]:
        """Convert the `line` of a code object to a path and a line in the editor."""
        return self.path, max(1, line - self.line_offset)

    def list_dashboard_nodes(self, option_names: Collection[str]) -> list[ast.stmt | ast.keyword]:
        """Return the statements that `model_text` omits, and the keywords of `interact` in `option_names`."""
        model_starts = {(node.lineno, type(node)) for node in ast.parse(self.model_text).body}
        statements = [node for node in self.tree.body if not isinstance(node, IMPORTS)]
        omitted = [node for node in statements if (node.lineno, type(node)) not in model_starts]
        return [*omitted, *(node for node in list_interact_keywords(self.tree) if node.arg in option_names)]


def _find_definitions(node: ast.AST) -> Iterator[Definition]:
    """Expressions are not visited."""
    for block in ("body", "handlers", "cases", "orelse", "finalbody"):
        for child in getattr(node, block, ()):
            if isinstance(child, Definition):
                yield child
            yield from _find_definitions(child)


class SourceFiles:
    """The listed files. The edited ones are imported in place of their bytecode."""

    def __init__(self, entries: list[dict[str, Any]]) -> None:
        #: By module name.
        self.originals = {entry["module"]: SourceFile(entry) for entry in entries}
        self.edited: dict[str, SourceFile] = {}
        self._author_packages = {name for entry in entries for name in entry["author_packages"]}
        self._code: dict[str, CodeType] = {}
        #: The source of each edited module, by the id of its globals. The entry retains them, so that the id is unique.
        self._loaded: dict[int, tuple[SourceFile, dict[str, Any]]] = {}
        self._importer = ReplacementImporter(lambda name: name in self._code, self._execute_edited_module)

    def is_model_module(self, name: str) -> bool:
        """Return whether an edit imports the module `name` again."""
        return is_replaceable(name) or name.partition(".")[0] in self._author_packages

    def apply_edits(self, sources: dict[str, str]) -> None:
        """Compile `sources`, which are keyed by path, and unload the model's modules."""
        files = {file.path: file for file in self.originals.values()}
        for path in sources.keys() - files.keys():
            raise LookupError(f"the page lists no file named {path}; its files are {', '.join(files)}")
        candidates = [SourceFile(files[path].entry, source) for path, source in sources.items()]
        self.edited = {file.module_name: file for file in candidates if file.text != files[file.path].text}
        self._code = {
            name: compile(file.model_text, file.filename, "exec", dont_inherit=True, optimize=0)
            for name, file in self.edited.items()
            if self.is_model_module(name)
        }
        for file in self.list_current_files():
            # Warnings and `inspect` quote these lines. An entry with no modification time is never invalidated.
            linecache.cache[file.filename] = len(file.text), None, [f"{line}\n" for line in file.lines], file.filename
        unload_modules(self.is_model_module)
        self._importer.install_hook()

    def list_current_files(self) -> list[SourceFile]:
        return [*(self.originals | self.edited).values()]

    def find_file(self, function: Any) -> SourceFile | None:
        """Return the version of the listed file that `function` was compiled from."""
        loaded = self._loaded.get(id(function.__globals__))
        file = loaded[0] if loaded else self.originals.get(function.__globals__.get("__name__", ""))
        return file if file and file.filename == function.__code__.co_filename else None

    def _execute_edited_module(self, module: ModuleType) -> None:
        self._loaded[id(vars(module))] = self.edited[module.__name__], vars(module)
        exec(self._code[module.__name__], vars(module))
