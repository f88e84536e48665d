"""Runs jobs in the browser's own Python, under Deno."""

from importlib.resources import files
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from ..support.subprocesses import WorkerProcess
from .cache import get_cached_directory
from .deno import get_deno_command, get_deno_environment
from .javascript import fetch_npm_package

VERSION = "314.0.8"
PYTHON_VERSION = "3.14"
PLATFORM = "pyemscripten_2026_0_wasm32"
STANDARD_LIBRARY = f"/lib/python{PYTHON_VERSION}"
SITE_PACKAGES = f"{STANDARD_LIBRARY}/site-packages"
#: Pyodide puts this on LD_LIBRARY_PATH.
SHARED_LIBRARY_DIRECTORY = "/usr/lib"
WORKING_DIRECTORY = "/home/pyodide"
#: The npm package that the worker and build-tasks.js import.
DECODER_PACKAGE = ("zstddec", "0.3.4")

SCRIPT_DIRECTORY = Path(str(files("livefig.static"))) / "runtime"
TASKS_PATH = Path(__file__).with_name("pyodide_tasks.py")
#: By default V8 starts to optimise much of CPython, for a process that exits before it benefits. With this budget it
#: optimises only the functions that run for long, as a slow model's do.
SHORT_JOB_OPTION = "--v8-flags=--wasm-tiering-budget=2000000000"
#: The job that compiles a whole library, and so keeps V8's default.
LONG_JOB_NAME = "compile"


def fetch_distribution() -> Path:
    return fetch_npm_package("pyodide", VERSION)


def start_job(name: str, **parameters: Any) -> WorkerProcess:
    """Start one of the jobs in build-tasks.js, with no access to the network."""
    empty_zip = (
        get_cached_directory("empty", "zip", lambda directory: ZipFile(directory / "empty.zip", "w").close())
        / "empty.zip"
    )
    # With --cached-only, Deno imports only the packages that `fetch_npm_package` has validated.
    fetch_npm_package(*DECODER_PACKAGE)
    pyodide_directory = fetch_distribution()
    options = ["--cached-only", "--allow-read", "--allow-write", "--allow-env", "--allow-sys"]
    if name != LONG_JOB_NAME:
        options.append(SHORT_JOB_OPTION)
    command = get_deno_command("run", *options, SCRIPT_DIRECTORY / "build-tasks.js")
    job = WorkerProcess("The browser's Python", command, get_deno_environment())
    job.send(parameters | {"name": name, "pyodide": pyodide_directory, "tasks": TASKS_PATH, "empty": empty_zip})
    return job


def run_job(name: str, **parameters: Any) -> Any:
    """Run a job, and return its result."""
    job = start_job(name, **parameters)
    try:
        return job.receive()
    finally:
        job.stop()
