"""Runs a model in the browser's Python, to compile it and to find the files that it reads, its frame's shape and
errors.
"""

from importlib.util import decode_source
from pathlib import Path
from typing import Any

from ..support.errors import BuildError
from ..support.subprocesses import WorkerProcess
from . import pyodide
from .core_bundle import CoreBundle
from .imports import Sources, find_sources

#: Python code is interrupted after this time.
PYTHON_TIMEOUT_S = 20
#: A kernel cannot be interrupted, so the process is killed after this time.
PROCESS_TIMEOUT_S = 45
#: For each core bundle, a started interpreter that has not loaded a model.
_idle_interpreters: dict[Path, WorkerProcess] = {}


def prepare_interpreter(core: CoreBundle) -> None:
    """Start the interpreter for the next dry run, unless one is idle."""
    _idle_interpreters[core.directory] = acquire_interpreter(core)


def acquire_interpreter(core: CoreBundle) -> WorkerProcess:
    """Return an interpreter for one dry run, which may still be starting. The caller must stop it."""
    if (interpreter := _idle_interpreters.pop(core.directory, None)) and interpreter.is_alive:
        return interpreter
    player_files = find_sources("sims.runtime.player", core.directory).files
    return pyodide.start_job(
        "run_dry_run",
        core=core.get_path("core"),
        memory=core.get_path("memory"),
        install_directory=pyodide.SITE_PACKAGES,
        code={name: decode_source(path.read_bytes()) for name, path in player_files.items()},
    )


def run_dry_run(model: str, sources: Sources, interpreter: WorkerProcess, **parameters: Any) -> dict[str, Any]:
    """Return the model's "bytecode", the files that it "read", the "shape" of its frame, and any "step_error"."""
    try:
        parameters |= {
            "numpy_modules": sorted(sources.numpy_modules),
            "required_imports": sources.required_imports,
            "timeoutMs": 1000 * PYTHON_TIMEOUT_S,
        }
        interpreter.send({"model": model, **parameters})
        result = interpreter.receive(PROCESS_TIMEOUT_S)
    except TimeoutError:
        path = sources.modules[model.partition(":")[0]]
        raise BuildError(f"{path}: {_describe_timeout(model, PROCESS_TIMEOUT_S)} in a kernel.") from None
    finally:
        interpreter.stop()
    if failure := result["failure"]:
        error = _to_build_error(model, sources, failure)
        if failure["fatal"]:
            raise error
        result["step_error"] = str(error)
    return result


def check_overflow(model: str, sources: Sources, core: CoreBundle, **parameters: Any) -> None:
    """Raise a BuildError if an expression that was too large for 32 bits on the host has only 32 in the browser."""
    observer_source = Path(__file__).with_name("overflow.py").read_text("utf-8")
    result = run_dry_run(model, sources, acquire_interpreter(core), observer_source=observer_source, **parameters)
    if overflow := result.get("overflow"):
        path, line, value = overflow
        problem = (
            f"this reaches {value:,}, and overflows in the browser, where NumPy's default integer has 32 bits. "
            "Give the array a dtype where it is created, as in np.arange(n, dtype=np.int64)."
        )
        raise BuildError.at_line(sources.files[path], line, problem)


def _describe_timeout(model: str, timeout_s: float) -> str:
    return (
        f"the dry run of {model} (import, reset and two steps in the browser's Python) exceeded its limit of "
        f"{timeout_s:g} s. Look for an infinite loop or too much work"
    )


def _to_build_error(model: str, sources: Sources, failure: dict[str, Any]) -> BuildError:
    missing, problem = failure["missing"], failure["error"]
    if missing in {"livefig", "bokeh", "panel"}:
        problem = (
            f"the browser has no module named {missing}, which is for drawing. Use it only in figure() and in "
            "code that only figure() needs. Neither the model nor a module that the model imports may depend on it."
        )
    elif "numba" in f"{missing} {problem}" and problem.startswith(("Import", "ModuleNotFound", "Attribute")):
        problem = (
            f"{problem.partition(' (')[0]}. The browser's numba has njit, jit, vectorize, prange, literal_unroll, the "
            "types, typed.Dict, typed.List and extending.register_jitable. Write this with those."
        )
    elif missing:
        problem = (
            f"the browser has no module named {missing}. A model may import NumPy, Numba, param, sims, most of the "
            "standard library and the packages in Pyodide's lock. List any other under `packages:` in panel.yaml or in "
            "Figure(packages=[...]), or move the import to figure.py."
        )
    elif problem.startswith("FileNotFoundError"):
        problem = (
            f'{problem}. The browser has only the files that a module lists, as in DATA_FILES = ["table.csv"]. '
            'Read one from Path(__file__).with_name("table.csv").'
        )
    elif problem.endswith("is not JSON serializable") and not failure["location"]:
        problem += ". save() must return plain values: convert NumPy's with .tolist()."
    elif problem.startswith("KeyboardInterrupt"):
        problem = f"{_describe_timeout(model, PYTHON_TIMEOUT_S)}."
    elif failure["fatal"]:
        problem = f"the model cannot be imported in the browser's Python {pyodide.PYTHON_VERSION}. {problem}"
    if not failure["location"]:
        return BuildError(f"{sources.modules[model.partition(':')[0]]}: {problem}")
    return BuildError.at_line(sources.files[failure["location"][0]], failure["location"][1], problem)
