"""Imports an author's figure: NAME/figure.py, or one file that has both its model and its dashboard."""

import ast
import importlib
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from sims.interact import InteractiveFunction

from ..runtime.lock import describe_missing_module
from ..support import inline_modules, user_modules
from ..support.errors import BuildError
from ..support.watchdog import enforce_timeout
lazy from ..figure import Figure

EXAMPLE = """
    import numpy as np
    from livefig import interact

    @interact(frequency=(0.5, 5.0))
    def wave(frequency=1.0):
        t = np.linspace(0, 10, 400)
        return {"time": t, "height": np.sin(frequency * t)}
"""
#: For a script that imports one of these and not livefig: what it is, and how to convert it.
CONVERSIONS = {
    "panel": (
        "a Panel app, which needs a server",
        "Each widget becomes a keyword of @interact, and the function that was bound to them returns its data",
    ),
    "matplotlib": (
        "a Matplotlib script, and Matplotlib does not draw in livefig's pages",
        "Put the computation in a function, and return the arrays that went to plot() or imshow()",
    ),
}
CONVERSIONS["pylab"] = CONVERSIONS["matplotlib"]


def import_figure(path: Path, root: Path, inline_name: str = "") -> Figure:
    """Return the figure that the file at `path` defines. `root` is the directory that its imports start from.

    If the file is a post, `inline_name` is the inline module to import from it.
    """
    top_level, *submodules = [inline_name] if inline_name else path.relative_to(root).with_suffix("").parts
    if not submodules:
        _check_script_kind(path, inline_modules.read_source(path, inline_name))
    with (
        user_modules.enable_imports(root, path, describe_missing_module=describe_missing_module),
        enforce_timeout(root),
    ):
        module = importlib.import_module(".".join([user_modules.get_package_name(top_level, root), *submodules]))
        return _find_figure(module, path)


def _check_script_kind(path: Path, source: bytes) -> None:
    """Reject a script for another library without running it, since it may open a window or start a server."""
    try:
        tree = ast.parse(source, path)
    except SyntaxError as error:
        raise BuildError.at_line(path, error.lineno, f"{type(error).__name__}: {error.msg}") from None
    import_lines: dict[str, int] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for name in [alias.name for alias in node.names] if isinstance(node, ast.Import) else [node.module or ""]:
                import_lines.setdefault(name.partition(".")[0], node.lineno)
    for package, (description, advice) in CONVERSIONS.items():
        if package in import_lines and "livefig" not in import_lines:
            raise BuildError.at_line(path, import_lines[package], f"this is {description}. {advice}:\n{EXAMPLE}")


def _find_figure(module: ModuleType, path: Path) -> Figure:
    create_figure = vars(module).get("figure")
    # `from bokeh.plotting import figure` gives a class.
    if isinstance(create_figure, FunctionType) and not create_figure.__module__.startswith("matplotlib"):
        if isinstance(figure := create_figure(), Figure):
            return figure
        problem = f"figure() returned {type(figure).__name__}. End it with: return Figure(Model, stage, title=...)"
        raise BuildError.at_line(create_figure.__code__.co_filename, create_figure.__code__.co_firstlineno, problem)
    names = {id(value): name for name, value in vars(module).items() if isinstance(value, Figure | InteractiveFunction)}
    unit = "block" if inline_modules.get_module(module.__name__) else "file"
    if not names:
        problem = f"this {unit} needs a function, `def figure():`, that returns a Figure, or one under @interact"
        raise BuildError(f"{path}: {problem}:\n{EXAMPLE}")
    if len(names) > 1:
        problem = f"this {unit} has several figures: {', '.join(names.values())}. Give each its own {unit}."
        raise BuildError(f"{path}: {problem}")
    (name,) = names.values()
    value: Any = getattr(module, name)
    if isinstance(value, Figure):
        return value
    # The browser finds the model through this global, which need not have the function's name or module.
    value.model.__module__, value.model.__qualname__ = module.__name__, f"{name}.model"
    try:
        return value.figure
    except (TypeError, ValueError) as error:
        if user_modules.has_author_frame(error):
            raise
        code = value.definition.__code__
        raise BuildError.at_line(
            code.co_filename, code.co_firstlineno, f"{value.definition.__name__}: {error}."
        ) from None
