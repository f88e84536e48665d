"""Finds a model's source files: its module, and what that imports from the project directory or `sims`."""

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.util import decode_source, resolve_name
from itertools import accumulate
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import sims

from ..support import inline_modules, user_modules
from ..support.errors import BuildError
from ..support.overrides import get_overrides
from .model_source import extract_model_source
from .pyodide import PYTHON_VERSION

SIMS_DIRECTORY = Path(sims.__file__).parent
HOST_ONLY_MODULES = {"sims.jit.numba_backend", "sims.jit.simd_intrinsics", "sims.jit.activation"}
#: The module that `import numba` loads in the browser.
BROWSER_NUMBA_PATH = SIMS_DIRECTORY / "jit" / "numba" / "__init__.py"
#: A module that is imported only under one of these conditions is not shipped.
HOST_ONLY_CONDITIONS = {"__name__ == '__main__'", "TYPE_CHECKING", "typing.TYPE_CHECKING"}
#: The subpackages that NumPy imports on first access.
LAZY_NUMPY_NAMES = ("fft", "ma", "polynomial", "random")
LAZY_NUMPY_PATTERN = re.compile(rf"\b(?:{'|'.join(LAZY_NUMPY_NAMES)})\b")


@dataclass
class Sources:
    #: The file of each module.
    modules: dict[str, Path] = field(default_factory=dict)
    #: Modules and their declared data files, by their paths in the browser, such as "sims/runtime/player.py".
    files: dict[str, Path] = field(default_factory=dict)
    #: The lazy NumPy subpackages that the source refers to.
    numpy_modules: set[str] = field(default_factory=set)
    #: The browser paths of the author's modules.
    author_paths: list[str] = field(default_factory=list)
    #: (package, path, line) for each library that those import with no fallback, even if only within a function.
    required_imports: list[tuple[str, str, int]] = field(default_factory=list)
    #: The file and the global name of an author's model.
    model_path: Path | None = None
    model_name: str = ""

    def read_file(self, browser_path: str) -> bytes:
        """Return a file as the browser gets it. The model's own has only what the model needs."""
        path = self.files[browser_path]
        data = inline_modules.read_source(path, PurePosixPath(browser_path).parts[0])
        return extract_model_source(path, data, self.model_name) if path == self.model_path else data


class ModuleScan(NamedTuple):
    """The result of parsing one module."""

    imported_names: list[str]
    #: (package, line) for each import that has no fallback.
    required_imports: list[tuple[str, int]]
    numpy_modules: set[str]
    #: The assignments to DATA_FILES.
    data_declarations: list[ast.stmt]


def find_sources(model: str, root: Path) -> Sources:
    """Follow imports statically, including those within functions. `model` is "module:Class", or only a module."""
    module, _, model_name = model.partition(":")
    if not _find_source_path(module, root):
        raise BuildError(f"The model's module, {module}, must be in {root} or be part of sims.")
    sources, pending, visited = Sources(), [module, "sims.runtime.player"], {"", *HOST_ONLY_MODULES}
    while pending:
        if (name := pending.pop()) in visited:
            continue
        visited.add(name)
        pending.append(name.rpartition(".")[0])
        if not (path := _find_source_path(name, root)):
            continue
        # An override has the data files of the module that it replaces.
        data_directory, path = path.parent, get_overrides().get(name, path)
        sources.modules[name] = path
        is_package = path.name == "__init__.py" or inline_modules.get_module(name)
        package = name if is_package else name.rpartition(".")[0]
        directory = PurePosixPath(*package.split("."))
        # A module may have another name than its file, if that collides with an installed one.
        browser_path = str(directory / ("__init__.py" if is_package else f"{name.rpartition('.')[2]}.py"))
        sources.files[browser_path], source = path, inline_modules.read_source(path, name)
        if name == module and model_name and not name.startswith("sims."):
            sources.model_path, sources.model_name = path, model_name.partition(".")[0]
            source = sources.read_file(browser_path)
        scan = _scan_module(path, source, package)
        for file in _find_data_files(scan.data_declarations, path, data_directory):
            sources.files[str(directory / file.relative_to(data_directory).as_posix())] = file
        if name.partition(".")[0] not in {"sims", "numba"} or name in get_overrides():
            sources.author_paths.append(browser_path)
            sources.required_imports += [
                (library, browser_path, line)
                for library, line in scan.required_imports
                if not user_modules.find_module(library, root)
            ]
        pending += scan.imported_names
        sources.numpy_modules |= scan.numpy_modules
    return sources


def check_module_names(all_sources: Iterable[Sources]) -> None:
    """Raise BuildError if different files have one path in the browser, where a site's models share an interpreter."""
    paths: dict[str, Path] = {}
    for sources in all_sources:
        for browser_path, path in sources.files.items():
            other = paths.setdefault(browser_path, path)
            if other != path and other.read_bytes() != path.read_bytes():
                raise BuildError(f"{other} and {path} differ, but would have the same name in the browser. Rename one.")


def _find_source_path(module: str, root: Path) -> Path | None:
    if module == "numba":
        return BROWSER_NUMBA_PATH
    if module.partition(".")[0] == "sims":
        return _find_sims_path(module)
    return user_modules.find_module(module, root, namespace_packages=False)


@cache
def _find_sims_path(module: str) -> Path | None:
    """Memoized, since `livefig serve` starts a new process when livefig's own source changes."""
    return user_modules.resolve_stem(SIMS_DIRECTORY.joinpath(*module.split(".")[1:]), namespace_packages=False)


@lru_cache(maxsize=4096)
def _scan_module(path: Path, source: bytes, package: str) -> ModuleScan:
    """Memoized, since models share many modules. The result does not retain the syntax tree."""
    try:
        tree = ast.parse(text := decode_source(source), path)
    except SyntaxError as error:
        raise BuildError.at_line(path, error.lineno, error.msg) from None
    for node in tree.body:
        if isinstance(node, ast.If) and ast.unparse(node.test) in HOST_ONLY_CONDITIONS:
            node.body = []
    imported_names: list[str] = []
    required_imports = []
    for statement, is_required in _find_import_statements(tree):
        if statement.is_lazy:
            problem = f"the browser's Python is {PYTHON_VERSION}, which has no lazy imports."
            raise BuildError.at_line(path, statement.lineno, problem)
        imported_names += _resolve_import(statement, package)
        if is_required and isinstance(statement, ast.Import):
            required_imports += [(alias.name.partition(".")[0], statement.lineno) for alias in statement.names]
        elif is_required and isinstance(statement, ast.ImportFrom) and statement.module and not statement.level:
            required_imports.append((statement.module.partition(".")[0], statement.lineno))
    # Visiting every expression takes longer than parsing, so the text is searched first.
    numpy_modules = {
        f"numpy.{node.attr}"
        for node in (ast.walk(tree) if LAZY_NUMPY_PATTERN.search(text) else ())
        if isinstance(node, ast.Attribute)
        and getattr(node.value, "id", None) in {"np", "numpy"}
        and node.attr in LAZY_NUMPY_NAMES
    }
    return ModuleScan(imported_names, required_imports, numpy_modules, [*filter(_is_data_declaration, tree.body)])


def _find_import_statements(
    node: ast.AST, is_required: bool = True
) -> Iterator[tuple[ast.Import | ast.ImportFrom, bool]]:
    """Yield each import, and whether it is outside every `try` and module-level `if`. Expressions are not visited."""
    for block in ("body", "handlers", "cases", "orelse", "finalbody"):
        for child in getattr(node, block, ()):
            if isinstance(child, ast.Import | ast.ImportFrom):
                yield child, is_required
            elif hasattr(child, "body") or isinstance(child, ast.Match):
                is_guard = isinstance(child, ast.Try) or (isinstance(child, ast.If) and isinstance(node, ast.Module))
                yield from _find_import_statements(child, is_required and not is_guard)


def _resolve_import(statement: ast.Import | ast.ImportFrom, package: str) -> Iterator[str]:
    """Yield the absolute name of every module that `statement` may load."""
    if isinstance(statement, ast.Import):
        for alias in statement.names:
            yield alias.name
            # "import a.b.c" also makes every attribute of a.b reachable.
            for prefix in accumulate(alias.name.split("."), "{}.{}".format):
                yield from _get_lazy_exports(prefix).values()
    elif statement.level <= len(package.split(".")) * bool(package):
        base = resolve_name("." * statement.level + (statement.module or ""), package)
        yield base
        exports = _get_lazy_exports(base)
        for alias in statement.names:
            if alias.name == "*":
                yield from exports.values()
            else:
                module = exports.get(alias.name, f"{base}.{alias.name}")
                yield from (module, *_get_lazy_exports(module).values())


@cache
def _get_lazy_exports(package: str) -> dict[str, str]:
    """Return {attribute: defining module} from the LAZY_EXPORTS literal of a package in `sims`, or {} without one."""
    path = _find_sims_path(package) if package.partition(".")[0] == "sims" else None
    if not path or path.name != "__init__.py":
        return {}
    for node in ast.parse(path.read_bytes()).body:
        match node:
            case ast.Assign(targets=[ast.Name("LAZY_EXPORTS")], value=value):
                return {name: resolve_name(module, package) for name, module in ast.literal_eval(value).items()}
    return {}


def _is_data_declaration(node: ast.stmt) -> bool:
    targets = node.targets if isinstance(node, ast.Assign) else [getattr(node, "target", None)]
    return any(getattr(target, "id", None) == "DATA_FILES" for target in targets)


def _find_data_files(declarations: list[ast.stmt], path: Path, directory: Path) -> Iterator[Path]:
    """Yield the files in `directory` that the module at `path` lists in DATA_FILES."""
    for node in declarations:
        location = f"{path}, line {node.lineno}"
        items = getattr(getattr(node, "value", None), "elts", [None])
        for name in (getattr(item, "value", None) for item in items):
            if not isinstance(name, str):
                raise BuildError(f'{location}: write DATA_FILES as a plain list of names, such as ["bodies.json"].')
            file = directory / name
            if Path(name).is_absolute() or ".." in Path(name).parts or not file.is_file():
                raise BuildError(f"{location}: DATA_FILES names {name}, which is not a file in {directory}.")
            yield file
