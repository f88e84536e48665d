"""Packs one model: its bytecode, data and kernels, and the library files that it reads as it starts."""

import json
import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from importlib.metadata import version
from importlib.util import decode_source
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import sims

from ..support.errors import BuildError
from ..support.parallel import run_in_parallel
from ..support.progress import report_progress
from . import dry_run, pyodide
from .archives import FAST_LEVEL, write_archive
from .cache import compute_digest, get_cached_directory
from .core_bundle import CoreBundle, build_core_bundle, get_chunk_paths
from .imports import Sources
from .kernels import compile_kernels, warm_up_compiler
from .libraries import Library, build_base_packages, build_standard_library

RUNTIME_DIRECTORY = Path(__file__).parent
#: The code that determines a model bundle's contents.
BUILD_TOOL_PATHS = [
    *(
        RUNTIME_DIRECTORY / f"{name}.py"
        for name in (
            "archives",
            "dry_run",
            "imports",
            "kernels",
            "model_bundle",
            "model_source",
            "overflow",
            "pyodide_tasks",
        )
    ),
    *sorted(RUNTIME_DIRECTORY.glob("compiler/*.py")),
    *sorted(RUNTIME_DIRECTORY.glob("compiler/support/*")),
    *(
        Path(sims.__file__).parent / "jit" / f"{name}.py"
        for name in ("array_loops", "checks", "numba_backend", "simd_intrinsics")
    ),
    Path(sims.__file__).parent / "editing" / "model_source.py",
    pyodide.SCRIPT_DIRECTORY / "build-tasks.js",
    pyodide.SCRIPT_DIRECTORY / "kernels.js",
]


class ColumnInfo(NamedTuple):
    """The length and element type of one column of a frame."""

    #: None if it was neither a list nor an array.
    row_count: int | None
    is_sequence: bool
    #: The dtype, or else the type, of its first row.
    element_type: str
    #: The number of dimensions of that row.
    element_ndim: int


@dataclass(frozen=True)
class ModelBundle:
    #: The archives that the model needs besides the core bundle.
    archives: list[Path]
    #: {layer: {column: info}}, after two steps at the default settings.
    shape: dict[str, dict[str, ColumnInfo]]
    #: The names of its readouts at that step.
    readouts: list[str]
    #: The modules and data files that the archives contain.
    source_paths: list[Path]
    warnings: list[str]


def start_workers() -> None:
    """Start the processes that the next model will need."""

    def prepare_interpreter() -> None:
        dry_run.prepare_interpreter(build_core_bundle())

    # The core bundle needs both libraries, and would build them one after the other.
    tasks: list[Callable[[], object]] = [build_standard_library, build_base_packages]
    run_in_parallel([*tasks, prepare_interpreter, warm_up_compiler])


def build_model_bundle(
    model: str, sources: Sources, root: Path, core: CoreBundle, extras: list[Library]
) -> ModelBundle:
    """Compile `model` and run its dry run. The result is cached until the model or one of its imports changes."""
    module = model.partition(":")[0]
    libraries = core.libraries + extras
    # Read once, so that a save during the build cannot cache one version under another's key.
    contents = {name: sources.read_file(name) for name in sorted(sources.files)}

    def populate_entry(directory: Path) -> None:
        with report_progress(f"Compiling {model}") as step, TemporaryDirectory() as scratch, ExitStack() as stack:
            interpreter = dry_run.acquire_interpreter(core)
            stack.callback(interpreter.stop)
            files, kernels, warnings, overflow_job = compile_kernels(model, sources, root, step)
            if any(sources.read_file(name) != data for name, data in contents.items()):
                raise BuildError(f"{sources.modules[module]} or a file that it needs changed during the build.")
            code = {name: decode_source(data) for name, data in contents.items() if name.endswith(".py")}
            files |= {f"{pyodide.SITE_PACKAGES}/{name}": data for name, data in contents.items() if name not in code}
            chunks = [chunk for extra in extras for chunk in extra.read_catalogue()]
            header: dict[str, Any] = {"kernels": kernels, "chunks": chunks}
            archive = write_archive(Path(scratch), "model", files, FAST_LEVEL, **header)
            job = {
                "code": code,
                "author_paths": sources.author_paths,
                "archive": archive,
                "chunks": get_chunk_paths(libraries),
            }
            step.update("dry run", 1.0)
            result = dry_run.run_dry_run(model, sources, interpreter, **job)
            if overflow_job:
                dry_run.check_overflow(model, sources, core, **job, overflow=overflow_job)
            if "step_error" in result:
                warnings.append(f"{model} stops with an error in its first steps.\n{result['step_error']}")
            files |= {path: bytes.fromhex(text) for path, text in result["bytecode"].items()}
            # A traceback quotes the author's lines from here.
            files |= {f"{pyodide.WORKING_DIRECTORY}/{name}": contents[name] for name in sorted(sources.author_paths)}
            write_archive(directory, "model", files, **header)
            for stem, group in _group_by_package(result["read"], libraries).items():
                write_archive(directory, stem, group)
            (directory / "dry_run.json").write_text(json.dumps([result["shape"], result["readouts"], warnings]))

    tool_versions = [
        version("numba"),
        version("ziglang"),
        core.get_path("core").name,
        [*get_chunk_paths(libraries)],
        *BUILD_TOOL_PATHS,
    ]
    directory = get_cached_directory(
        "models",
        compute_digest(model, *tool_versions, *(item for pair in contents.items() for item in pair)),
        populate_entry,
    )
    shape, readouts, warnings = json.loads((directory / "dry_run.json").read_text())
    shape = {layer: {name: ColumnInfo(*fields) for name, fields in columns.items()} for layer, columns in shape.items()}
    return ModelBundle(sorted(directory.glob("*.bin")), shape, readouts, [*sources.files.values()], warnings)


def _group_by_package(accessed_paths: list[str], libraries: list[Library]) -> dict[str, dict[str, bytes]]:
    """Group library files by package, so that figures which read the same ones share a download."""
    groups: dict[str, dict[str, bytes]] = defaultdict(dict)
    for library in libraries:
        for path, data in library.read_files(accessed_paths).items():
            groups[f"with-{_get_group_name(path)}"][path] = data
    return groups


def _get_group_name(path: str) -> str:
    """A group is a top-level module, a subpackage of NumPy, a shared library or the standard library."""
    if not path.startswith((pyodide.SITE_PACKAGES, pyodide.SHARED_LIBRARY_DIRECTORY)):
        return "python"
    parts = path.removeprefix(pyodide.SITE_PACKAGES).removeprefix(pyodide.SHARED_LIBRARY_DIRECTORY).split("/")[1:]
    return "-".join(parts[:-1][:2]) if parts[0] == "numpy" else re.split(r"\W", parts[0])[0]
