"""Imports the author's modules, always from source, and never shadowing an installed module."""

import linecache
import os
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import CodeType

from . import inline_modules
from .errors import BuildError
from .overrides import get_overrides

#: Appended to the name of a figure's package if it collides with an installed module, such as `wave`.
COLLISION_SUFFIX = "_"


def _is_installed(name: str, root: Path) -> bool:
    """Return whether the top-level module `name` exists outside `root`."""
    if name in sys.stdlib_module_names or name in {"sims", "livefig"}:
        return True
    spec = PathFinder.find_spec(name, [entry for entry in sys.path if Path(entry).resolve() != root.resolve()])
    return bool(spec and spec.origin)


def get_package_name(directory_name: str, root: Path) -> str:
    """Return the name under which a figure's directory is imported."""
    return directory_name + COLLISION_SUFFIX * _is_installed(directory_name, root)


def find_module(module: str, root: Path, *, namespace_packages: bool = True) -> Path | None:
    """Return the file of an author's module or, with `namespace_packages`, the directory of such a package."""
    top_level, *submodules = module.split(".")
    if inline_module := inline_modules.get_module(top_level):
        stem = inline_module.path.parent.joinpath(*submodules)
        return resolve_stem(stem, namespace_packages=namespace_packages) if submodules else inline_module.path
    if top_level.endswith(COLLISION_SUFFIX) and _is_installed(top_level.removesuffix(COLLISION_SUFFIX), root):
        return resolve_stem(
            root.joinpath(top_level.removesuffix(COLLISION_SUFFIX), *submodules), namespace_packages=namespace_packages
        )
    path = resolve_stem(root.joinpath(top_level, *submodules), namespace_packages=namespace_packages)
    return path if path and not _is_installed(top_level, root) else None


def resolve_stem(stem: Path, *, namespace_packages: bool = True) -> Path | None:
    """Return the path that Python would import for `stem`, a path without a suffix."""
    for path in (stem / "__init__.py", stem.with_name(f"{stem.name}.py")):
        # On a case-insensitive file system, the second test keeps the class `Model` from matching model.py.
        if path.is_file() and path.name in os.listdir(path.parent):  # noqa: PTH208
            return path
    return stem if namespace_packages and (any(stem.glob("*.py")) or any(stem.glob("*/*.py"))) else None


def check_sims_not_shadowed(root: Path) -> None:
    """Raise BuildError if `root` has a module named `sims`, unless it is a checkout of livefig."""
    path = resolve_stem(root / "sims")
    if path and not all((root / "sims" / name).exists() for name in ("simulation.py", "kernels.py", "runtime")):
        raise BuildError(
            f"{path if path.name == 'sims.py' else root / 'sims'} would shadow livefig's own package, sims, which "
            "every model imports. Rename it, and keep each model beside its figure: NAME/model.py and NAME/figure.py."
        )


class _UncachedLoader(SourceFileLoader):
    """Cached bytecode is validated by size and whole-second mtime, so it can miss a quick edit."""

    def get_code(self, fullname: str) -> CodeType:
        source = _finder.texts.get(self.path) or inline_modules.read_source(Path(self.path), fullname)
        return _finder.compile_source(source, self.path)

    def is_package(self, fullname: str) -> bool:
        return bool(inline_modules.get_module(fullname)) or super().is_package(fullname)


def _compile_source(source: bytes, path: str) -> CodeType:
    return compile(source, path, "exec", dont_inherit=True)


class _Finder:
    def __init__(self) -> None:
        self.root = Path()
        self.module_paths: dict[str, Path] = {}
        self.texts: dict[str, bytes] = {}
        self.compile_source: Callable[[bytes, str], CodeType] = _compile_source

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        parent = name.rpartition(".")[0]
        if (parent and parent not in self.module_paths) or not (location := find_module(name, self.root)):
            return None
        self.module_paths[name] = location
        if location.is_file():
            loader = _UncachedLoader(name, str(location))
            # The stubs still ask for load_module, which loaders no longer have.
            return spec_from_file_location(name, location, loader=loader)  # type: ignore[arg-type]
        spec = ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = [str(location)]
        return spec


_finder = _Finder()


def unload_modules() -> None:
    """Remove the author's modules from `sys.modules`, so that the next import reads their source again."""
    for name in _finder.module_paths:
        sys.modules.pop(name, None)
    _finder.module_paths.clear()
    linecache.clearcache()


@contextmanager
def override_compiler(compile_source: Callable[[bytes, str], CodeType]) -> Iterator[None]:
    """Compile the author's modules with `compile_source(source, path)` while they are imported within the block."""
    _finder.compile_source = compile_source
    try:
        yield
    finally:
        _finder.compile_source = _compile_source


@contextmanager
def enable_imports(
    root: Path,
    entry: Path | str,
    texts: dict[str, bytes] | None = None,
    describe_missing_module: Callable[[str], str | None] = lambda _: None,
) -> Iterator[None]:
    """Make the modules in `root` importable. Report an exception at the author's line, or else at `entry`.

    `texts` has source to use in place of some files' own, by path. `describe_missing_module` may return the remedy
    for a top-level module that is not installed.
    """
    _finder.texts = texts or {}
    if _finder.root != root:
        unload_modules()
        _finder.root = root
    sys.meta_path.insert(0, _finder)
    try:
        yield
    except BuildError:
        raise
    except (Exception, SystemExit) as error:
        raise _to_build_error(error, entry, describe_missing_module) from None
    finally:
        sys.meta_path.remove(_finder)


def has_author_frame(error: BaseException) -> bool:
    """Return whether `error` passed through one of the author's modules."""
    return any(
        Path(frame.filename) in _finder.module_paths.values() for frame in traceback.extract_tb(error.__traceback__)
    )


def _to_build_error(
    error: BaseException, entry: Path | str, describe_missing_module: Callable[[str], str | None]
) -> BuildError:
    """Locate `error` at the author's innermost frame, or else at `entry`."""
    files = {str(path) for path in (*_finder.module_paths.values(), *get_overrides().values())}
    if isinstance(error, SyntaxError) and error.filename in files:
        return BuildError.at_line(error.filename, error.lineno, f"{type(error).__name__}: {error.msg}")
    problem = f"{type(error).__name__}: {error}"
    if isinstance(error, ModuleNotFoundError):
        problem += f". {_suggest_import_fix(error.name or '', describe_missing_module)}"
    elif isinstance(error, FileNotFoundError):
        problem = problem.removesuffix(".") + (
            '. To read a file beside this one, list it, as in DATA_FILES = ["table.csv"], and open '
            'Path(__file__).with_name("table.csv").'
        )
    elif isinstance(error, ValueError) and (location := _find_setting_declaration(str(error))):
        return BuildError.at_line(*location, str(error))
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in files]
    return (
        BuildError.at_line(frames[-1].filename, frames[-1].lineno, problem)
        if frames
        else BuildError(f"{entry}: {problem}")
    )


def _suggest_import_fix(name: str, describe_missing_module: Callable[[str], str | None]) -> str:
    top_level = name.partition(".")[0]
    if any(path.with_name(f"{top_level}.py").exists() for path in _finder.module_paths.values()):
        return f"To import the file beside this one, write: from .{top_level} import ..."
    if "." in name:
        return f"Check the spelling. Within a figure's directory, write: from .{name.rpartition('.')[2]} import ..."
    return describe_missing_module(name) or (
        f"Install the package that has {top_level} with pip. If the model imports it, the browser needs it too: "
        "list it under `packages:` in panel.yaml, or in Figure(packages=[...])."
    )


def _find_setting_declaration(message: str) -> tuple[Path, int] | None:
    """Return the file and line of the setting that `message` starts with, as "Model.setting"."""
    model, _, setting = message.partition(" ")[0].partition(".")
    for path in filter(Path.is_file, (*_finder.module_paths.values(), *get_overrides().values())):
        is_in_class = False
        for line_number, line in enumerate(linecache.getlines(str(path)), 1):
            is_in_class |= line.startswith(f"class {model}(")
            if is_in_class and setting and line.replace(":", "=").partition("=")[0].strip() == setting:
                return path, line_number
    return None
