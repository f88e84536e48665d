"""Rebuilds a site, in a worker process, whenever one of its input files changes or a page requests a figure."""

import time
from collections.abc import Callable, Generator, Sequence
from importlib.util import find_spec
from pathlib import Path
from secrets import token_hex
from typing import Any, NamedTuple

from ..manifest import FILE_NAME
from ..support.errors import BuildError
from ..support.subprocesses import WorkerProcess
from .figure_requests import FigureRequests
from .file_watcher import FileStates, get_file_states, wait_for_change

#: A build that has run this long may be stuck in the author's code, so a save cancels it.
CANCELLABLE_AFTER_S = 5.0


class BuildResult(NamedTuple):
    #: Changes with each successful build that follows a save, but not with one that only adds a figure.
    build_id: str
    error_message: str | None = None
    #: The figures that can run, after a successful build.
    compiled_names: Sequence[str] = ()
    #: The figure whose request caused the build, unless a save did.
    figure_name: str | None = None
    duration_s: float = 0.0


def build_on_change(
    root: Path,
    output_directory: Path,
    files: Sequence[Path],
    language: str | None,
    requests: FigureRequests,
    on_progress: Callable[[Any], None],
) -> Generator[BuildResult]:
    """Build now, after each change, and for each figure that `requests` has queued.

    A build compiles only that figure and those that are open. It includes any other that is in the cache.
    """
    files = [path.parent.resolve() / path.name for path in files]
    inputs = get_file_states(files)
    worker = _start_worker(root, output_directory, files, language)
    #: That of the site in `output_directory`, or "" if an input has changed since it was built.
    build_id, figure_name = "", None
    try:
        while True:
            start_s, previous_inputs = time.perf_counter(), inputs
            inputs = get_file_states([*inputs, root / FILE_NAME, *root.glob("*/model.py"), *root.glob("*/figure.py")])
            required_names = requests.get_open() + ([figure_name] if figure_name else [])
            request = {"build_id": build_id or token_hex(4), "required_names": required_names}
            try:
                reply = _request_build(worker, request, inputs, on_progress)
            except BuildError as error:
                reply = {"error_message": str(error), "inputs": inputs, "compiled_names": []}
            changed_paths = []
            if reply:
                inputs, error_message = reply["inputs"], reply["error_message"]
                if figure_name:
                    # A save that this build has read must still reload the pages.
                    inputs |= previous_inputs
                    requests.dequeue(figure_name)
                if not error_message and not build_id:
                    build_id = str(request["build_id"])
                    requests.clear_open()
                duration_s = time.perf_counter() - start_s
                yield BuildResult(build_id, error_message, reply["compiled_names"], figure_name, duration_s)
                worker.send("prepare")
                changed_paths = wait_for_change(inputs, requests.has_queued)
            if reply and not changed_paths:
                figure_name = requests.get_next()
            else:
                build_id, figure_name = "", None
            if not reply or not worker.is_alive or any(map(_is_livefig_source, changed_paths)):
                worker.stop(grace_period_s=2)
                worker = _start_worker(root, output_directory, files, language)
    finally:
        worker.stop(grace_period_s=2)


def _start_worker(root: Path, output_directory: Path, files: Sequence[Path], language: str | None) -> WorkerProcess:
    arguments = language or "", str(root.resolve()), str(output_directory.resolve()), *map(str, files)
    worker = WorkerProcess.start_module("The build", f"{__package__}.build_worker", *arguments)
    worker.send("prepare")
    return worker


def _request_build(
    worker: WorkerProcess, request: dict[str, Any], inputs: FileStates, on_progress: Callable[[Any], None]
) -> dict[str, Any] | None:
    """Return the result of a build, or None if a save cancelled it."""
    worker.send(request)
    start_s = time.perf_counter()
    sources = {path: state for path, state in inputs.items() if path.endswith((".py", FILE_NAME))}
    while True:
        try:
            if result := worker.receive(0.25, on_progress):
                return result
        except TimeoutError:
            if time.perf_counter() - start_s > CANCELLABLE_AFTER_S and get_file_states(sources) != sources:
                return None


def _is_livefig_source(path: str) -> bool:
    """In a checkout, livefig's own source is among the inputs, and only a new process imports it again."""
    specs = filter(None, map(find_spec, ["sims", "livefig", "livefig.static"]))
    return any(Path(path).is_relative_to(Path(spec.origin or "").parent) for spec in specs)
