"""A project's replacements for livefig's own modules, from the directory that `overrides:` names in panel.yaml."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path
from types import ModuleType

# The command line imports this module, and does not need NumPy.
lazy from sims.editing.modules import ReplacementImporter, is_replaceable, unload_modules

DASHBOARD_PREFIX = "livefig.figures."

#: By module name.
_paths: dict[str, Path] = {}


def _execute_override(module: ModuleType) -> None:
    path = _paths[module.__name__]
    exec(compile(path.read_bytes(), str(path), "exec", dont_inherit=True), vars(module))


@cache
def _get_importer() -> ReplacementImporter:
    return ReplacementImporter(lambda name: name in _paths, _execute_override)


def find_overrides(directory: Path) -> dict[str, Path]:
    """Return {module name: file} for `directory`. Raise ValueError for a file that replaces nothing."""
    if not directory.is_dir():
        raise ValueError(f"{directory} is not a directory")
    paths = {}
    for path in sorted(directory.glob("**/[!.]*.py")):
        package, *parts = path.relative_to(directory).parts
        name = ".".join([package, *parts]).removesuffix(".py").removesuffix(".__init__")
        if not (is_replaceable(name) or name.startswith(DASHBOARD_PREFIX)):
            raise ValueError(
                f"{path} is not a module that a project may replace. Those are the figures and libraries in sims/, "
                "such as sims/figures/cloth/solver.py, and the dashboards in livefig/figures/"
            )
        if not files(package).joinpath(*parts).is_file():
            raise ValueError(f"{path} replaces nothing, as this livefig has no {package}/{'/'.join(parts)}")
        paths[name] = path
    return paths


def set_overrides(paths: Mapping[str, Path]) -> None:
    """Import each module from its file in `paths` from now on. Unload any module that may hold an earlier version."""
    if paths or _paths:
        unload_modules(lambda name: is_replaceable(name) or name.startswith((DASHBOARD_PREFIX, "livefig.points")))
    _paths.clear()
    _paths.update(paths)
    if paths:
        _get_importer().install_hook()


def get_overrides() -> Mapping[str, Path]:
    return _paths
