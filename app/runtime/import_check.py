"""Imports packages in the browser's Python, since they were built with another NumPy than the one that it has."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from ..support.errors import BuildError
from ..support.progress import console, report_progress
from . import pyodide
from .cache import compute_digest, get_cached_directory
from .core_bundle import CoreBundle, get_chunk_paths
from .libraries import BASE_VERSIONS, Library, Package

#: Matches a top-level module or package, or an extension module at any depth.
MODULE_PATH_PATTERN = re.compile(r"(\w+)(?:/__init__)?\.pyc|([\w/]+)(?:\.cpython-[\w-]+|\.abi3)?\.so")
#: What the import of an extension module raises if NumPy's C API does not suit it.
ABI_ERROR_PATTERN = re.compile(r"(multiarray|umath) failed to import|_ARRAY_API|numpy\.\S+ size changed")
NUMPY_ERROR_PATTERN = re.compile(r"\bnumpy\b", re.IGNORECASE)
LOADER_ERROR_PATTERN = re.compile(r"could not load dynamic lib|^Python crashed")
CHECK_TIMEOUT_S = 300


def check_imports(libraries: dict[Package, Library], core: CoreBundle, required_modules: set[str]) -> None:
    """Raise BuildError if a package does not work with the browser's NumPy, or `required_modules` fail to import.

    Other failures do not stop the build, since packages have modules for other platforms and optional dependencies.
    """
    packages = {module: package for package, library in libraries.items() for module in _list_modules(library)}
    warnings: dict[Package, str] = {}
    for module, error in _find_import_errors([*packages], [*libraries.values()], core).items():
        package = packages[module]
        title, detail = f"{package.name} {package.version}", f"`import {module}` fails there:\n    {error}"
        is_numpy_error = NUMPY_ERROR_PATTERN.search(error)
        if ABI_ERROR_PATTERN.search(error) or (is_numpy_error and "." not in module):
            raise BuildError(
                f"{title} does not work with the browser's NumPy {BASE_VERSIONS['numpy']}. {detail}\n"
                "In `packages`, choose a version that supports this NumPy, or else remove the package."
            )
        if module in required_modules:
            raise BuildError(f"{title} does not work in the browser's Python {pyodide.PYTHON_VERSION}. {detail}")
        if is_numpy_error or LOADER_ERROR_PATTERN.search(error):
            warnings.setdefault(package, f"Warning: part of {title} does not work in the browser. {detail}")
    for warning in warnings.values():
        console.print(warning, style="yellow")


def _list_modules(library: Library) -> Iterator[str]:
    paths = (path for chunk in library.read_catalogue() for path, _ in chunk["files"])
    matches = (MODULE_PATH_PATTERN.fullmatch(path.removeprefix(f"{pyodide.SITE_PACKAGES}/")) for path in paths)
    # A path outside site-packages is still absolute, and is a shared library with no module.
    names = {(match[1] or match[2]).replace("/", ".") for match in matches if match and match[0][0] != "/"}
    yield from sorted(names)


def _find_import_errors(modules: list[str], libraries: list[Library], core: CoreBundle) -> dict[str, str]:
    """Return the error of each of `modules` that cannot be imported. The result is cached."""
    chunk_paths = get_chunk_paths(core.libraries + libraries)

    def run_check(directory: Path) -> None:
        with report_progress(f"Checking the packages with NumPy {BASE_VERSIONS['numpy']} (once)"):
            job = pyodide.start_job(
                "check_imports",
                core=core.get_path("core"),
                memory=core.get_path("memory"),
                chunks=chunk_paths,
                catalogue=[chunk for library in libraries for chunk in library.read_catalogue()],
                modules=modules,
            )
            try:
                (directory / "errors.json").write_text(json.dumps(job.receive(CHECK_TIMEOUT_S)))
            except TimeoutError:
                names = ", ".join(module for module in modules if "." not in module)
                raise BuildError(f"Importing {names} in the browser's Python exceeded {CHECK_TIMEOUT_S} s.") from None
            finally:
                job.stop()

    scripts = [pyodide.TASKS_PATH, pyodide.SCRIPT_DIRECTORY / "build-tasks.js"]
    key = compute_digest(*scripts, core.get_path("core").name, [*chunk_paths], modules)
    return json.loads((get_cached_directory("import-checks", key, run_check) / "errors.json").read_text())
