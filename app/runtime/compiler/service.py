"""The compiler as the build runs it: one process for any number of models, and of edits to them."""

import contextlib
import importlib
import io
import sys
import warnings
from functools import cache
from pathlib import Path
from typing import Any

from ...support import inline_modules, overrides, user_modules
from ...support.subprocesses import send_notification, serve_requests
from .. import overflow
from ..lock import describe_missing_module
from . import environment, frontend, functions, module  # noqa: F401
from .deadline import limit_running_time
from .linker import get_support_directory
from .tracing import trace_model

CORE_MODULES = set(sys.modules)


def handle_request(request: dict[str, Any] | None) -> dict[str, Any] | None:
    """Compile a model's functions, given its "root", its "modules", and "timeouts_s".

    "author_paths" maps each of the author's files to its path in the browser, and "texts" to its source in hexadecimal.
    "inline_modules" has the fields of each InlineModule among the modules, and "overrides" the project's files that
    replace some.

    Return the linked module's "directory", its "variants", any "warnings", and the "overflow_job" for the dry run.
    """
    if request is None:
        return _warm_up()
    root, model = Path(request["root"]), request["model"]
    # Every kernel of a built-in figure has annotations, and tests compare it with the host.
    frontend.Options.runs_on_host = bool(request["author_paths"])
    _unload_model()
    overrides.set_overrides({name: Path(path) for name, path in request["overrides"].items()})
    inline_modules.set_modules(
        {
            name: inline_modules.InlineModule(Path(path), *fields)
            for name, (path, *fields) in request["inline_modules"].items()
        }
    )
    texts = {path: bytes.fromhex(text) for path, text in request["texts"].items()}
    with (
        user_modules.enable_imports(root, model, texts, describe_missing_module),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        with limit_running_time(model, request["author_paths"], request["timeouts_s"]) as running_time:
            _import_modules([model.partition(":")[0], *request["modules"]])
            if frontend.Options.runs_on_host and any(map(_needs_tracing, functions.collect_functions())):
                trace_model(model, running_time)
        variants, notes = module.compile_functions(lambda *progress: send_notification(progress))
        result = {
            "directory": str(module.link_variants(variants)) if variants else None,
            "variants": [*map(module.describe_variant, variants)],
            "warnings": notes,
        }
        with limit_running_time(model, request["author_paths"], request["timeouts_s"]):
            return result | {
                "overflow_job": _find_large_integers(model, request["author_paths"])
                if request["author_paths"].keys() - {*request["overrides"].values()}
                else None
            }


def _needs_tracing(function: functions.Function) -> bool:
    if function.py_func.__module__ in overrides.get_overrides():
        return not (function.is_kernel and function.get_signatures())
    return not function.py_func.__module__.startswith("sims.")


def _import_modules(names: list[str]) -> None:
    """All but the first may never be imported by the model, so they may fail."""
    importlib.import_module(names[0])
    for name in names[1:]:
        with contextlib.suppress(Exception):
            importlib.import_module(name)


def _find_large_integers(model: str, own_paths: dict[str, str]) -> dict[str, Any] | None:
    """Run the model's first steps again with its expressions observed. `own_paths` maps file paths to browser paths."""
    codes = [function.py_func.__code__ for function in functions.collect_functions()]
    definitions = frontend.compiled_definitions | {(code.co_filename, code.co_firstlineno) for code in codes}
    skipped = [[own_paths[path], line] for path, line in definitions if path in own_paths]
    observer = overflow.Observer(skipped)
    user_modules.unload_modules()
    with user_modules.override_compiler(
        lambda source, path: observer.instrument(source, own_paths.get(path, path), path)
    ):
        observer.run_first_steps(model)
    return {"skipped": skipped, "large_values": observer.large_values} if observer.large_values else None


def _unload_model() -> None:
    """Leave nothing of the last model, so that its functions are defined as in a new process."""
    user_modules.unload_modules()
    homes = {function.py_func.__module__ for function in functions.collect_functions()}
    for name in sys.modules.keys() - CORE_MODULES:
        if name in homes or name.startswith("sims."):
            del sys.modules[name]
            package, _, attribute = name.rpartition(".")
            if package in CORE_MODULES:
                vars(sys.modules[package]).pop(attribute, None)
    functions.clear_functions()
    frontend.compiled_definitions.clear()


@cache
def _warm_up() -> None:
    """Have Numba load its registries, and build the support library. Each takes seconds."""
    import numba

    numba.njit("(float64[::1],)")(lambda values: (values * 2).sum())
    get_support_directory()


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    serve_requests(handle_request)
