"""Runs inside Pyodide during the build, never on the host. Each task takes its job and returns its result as JSON."""

import binascii
import contextlib
import importlib
import importlib.util
import json
import marshal
import sys
import traceback
from pathlib import Path
from typing import Any


def compile_library(job: str) -> str:
    """Compile /library.zip in place, with pyodide-build's py-compile."""
    sys.path.append("/tools.zip")
    py_compile = importlib.import_module("pyodide_build._py_compile")
    py_compile._py_compile_archive(Path("/library.zip"), keep=False, verbose=False, compression_level=0)
    return "null"


def compile_model(job: str) -> str:
    """Install the model's modules as bytecode, docstrings and assertions included, and return it in hexadecimal.

    This is what py-compile does to each file, without the seconds that it takes to import. Syntax that only the
    host's newer Python knows is returned as "failure".
    """
    parameters, bytecode = json.loads(job), {}
    for name, source in parameters["code"].items():
        path = Path(parameters["install_directory"], f"{name}c")
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            code = compile(source, name, "exec", dont_inherit=True, optimize=0)
        except SyntaxError as error:
            location, problem = [name, error.lineno], f"SyntaxError: {error.msg}"
            return json.dumps({"failure": {"fatal": True, "missing": None, "location": location, "error": problem}})
        path.write_bytes(_serialize_code(code))
        bytecode[str(path)] = binascii.hexlify(path.read_bytes()).decode()
    sys.path_importer_cache.clear()
    return json.dumps(bytecode)


def run_dry_run(job: str) -> str:
    """Import the model and take its first steps. Return the "shape" of its frame, its "readouts" and any "failure".

    An exception in the steps is not fatal, since the figure will show it.
    """
    parameters, player = json.loads(job), None
    result: dict[str, Any] = {"shape": {}, "readouts": [], "failure": None}
    if "overflow" in parameters:
        return json.dumps(result | {"overflow": _find_overflow(parameters)})
    try:
        player = importlib.import_module("sims.runtime.player").Player.load(parameters["model"])
        for name, *location in parameters["required_imports"]:
            if not importlib.util.find_spec(name):
                return json.dumps(
                    result | {"failure": {"fatal": True, "missing": name, "location": location, "error": ""}}
                )
        for name in parameters["numpy_modules"]:
            with contextlib.suppress(Exception):
                importlib.import_module(name)
        player.open({})
        player.step(2)
        result["shape"] = _describe_frame(player.sim.frame())
        reply = player.build_report()
        result["readouts"] = list(reply["readouts"])
        importlib.import_module("sims.runtime.wire").encode_reply(reply)
    except BaseException as error:
        frames = [
            frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in parameters["author_paths"]
        ]
        missing = error.name if isinstance(error, ModuleNotFoundError) else None
        result["failure"] = {
            "fatal": not player or isinstance(error, ModuleNotFoundError | FileNotFoundError | KeyboardInterrupt),
            "missing": missing,
            "location": [frames[-1].filename, frames[-1].lineno] if frames else None,
            "error": f"{type(error).__name__}: {error}",
        }
    return json.dumps(result)


def check_import(job: str) -> str:
    """Import the job's "module". Return its error, followed by that error's causes, or null."""
    try:
        importlib.import_module(json.loads(job)["module"])
    except BaseException as error:
        errors = [error]
        while (cause := errors[-1].__cause__) and cause not in errors:
            errors.append(cause)
        return json.dumps("\n    caused by ".join(f"{type(item).__name__}: {item}".strip() for item in errors))
    return "null"


def _find_overflow(parameters: dict[str, Any]) -> Any:
    """Replace the author's bytecode with instrumented code, and run that."""
    scope: dict[str, Any] = {}
    exec(parameters["observer_source"], scope)
    observer = scope["Observer"](parameters["overflow"]["skipped"])
    for name in parameters["author_paths"]:
        code = observer.instrument(parameters["code"][name], name, name)
        Path(parameters["install_directory"], f"{name}c").write_bytes(_serialize_code(code))
    observer.run_first_steps(parameters["model"])
    return observer.find_overflow(parameters["overflow"]["large_values"])


def _serialize_code(code: Any) -> bytes:
    return sys.modules["_frozen_importlib_external"].MAGIC_NUMBER + bytes(12) + marshal.dumps(code)


def _describe_frame(frame: Any) -> dict[str, dict[str, list[Any]]]:
    if not isinstance(frame, dict) or not all(isinstance(layer, dict) for layer in frame.values()):
        raise TypeError('frame() must return {layer: {column: values}}, such as {"bob": {"x": [0.5], "y": [1.0]}}')
    return {
        layer: {name: describe_column(values) for name, values in columns.items()} for layer, columns in frame.items()
    }


def describe_column(values: Any) -> list[Any]:
    """Return the fields of a `model_bundle.ColumnInfo`."""
    is_sequence = isinstance(values, list | tuple)
    row_count = len(values) if is_sequence or getattr(values, "shape", None) else None
    first_row = values[0] if row_count else values
    element_type = str(getattr(first_row, "dtype", type(first_row).__name__))
    return [row_count, is_sequence, element_type, getattr(first_row, "ndim", int(isinstance(first_row, list | tuple)))]
