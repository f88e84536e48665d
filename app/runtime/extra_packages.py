"""Provides the packages that a model lists or imports, besides NumPy and param."""

import hashlib
import json
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import InvalidWheelFilename, parse_wheel_filename

from ..support.errors import BuildError
from ..support.progress import console, report_progress
from . import pyodide
from .cache import compute_digest, get_cache_directory, get_cached_directory
from .checksums import is_intact
from .core_bundle import CoreBundle
from .import_check import check_imports
from .imports import Sources
from .libraries import BASE_REQUIREMENTS, BASE_VERSIONS, Library, Package, build_package
from .lock import Lock
from .wheels import list_modules
lazy from .resolver import resolve_packages

#: An import of these never adds a package. The lock has Bokeh, but only a dashboard can use it.
IGNORED_MODULES = {*sys.stdlib_module_names, *BASE_VERSIONS, "numba", "sims", "bokeh"}
#: Increment this when a change in `resolver` alters its results.
RESOLUTION_FORMAT_VERSION = 1


def build_extra_packages(
    requirements: list[str], sources: Sources, core: CoreBundle, get_lock: Callable[[], Lock]
) -> dict[Package, Library]:
    """Build `requirements`, the lock's packages that `sources` import, and the dependencies of both."""
    imports = [item for item in sources.required_imports if item[0] not in IGNORED_MODULES]
    if not requirements and not imports:
        return {}
    lock = get_lock()
    packages = fetch_packages(requirements, lock)
    listed_modules = {module for package in packages for module in list_modules(package.path)}
    inferred = {
        entry.name: f"{sources.files[path]}, line {line} imports {module}."
        for module, path, line in reversed(imports)
        if module not in listed_modules and (entry := lock.find_provider(module))
    }
    try:
        packages = fetch_packages([*requirements, *inferred], lock)
    except BuildError as error:
        raise BuildError("\n".join([*reversed(inferred.values()), str(error)])) from None
    libraries = {package: build_package(package) for package in packages}
    if libraries:
        check_imports(libraries, core, {module for module, *_ in imports})
    return libraries


def fetch_packages(requirements: list[str], lock: Lock) -> list[Package]:
    """Resolve and download `requirements`. The result is cached, so later builds keep its versions and work offline."""
    if not requirements:
        return []
    parsed = sorted({*map(_parse_requirement, requirements)}, key=str)

    def write_resolution(directory: Path) -> None:
        with report_progress(f"Fetching {', '.join(item.name for item in parsed)} for the browser (once)"):
            rows = [
                [name, version, path.relative_to(get_cache_directory()).as_posix(), install_directory]
                for name, version, path, install_directory in resolve_packages(parsed, lock)
            ]
        (directory / "packages.json").write_text(json.dumps(rows))

    def read_resolution(directory: Path) -> list[Package]:
        return [
            Package(name, version, get_cache_directory() / path, install_directory)
            for name, version, path, install_directory in json.loads((directory / "packages.json").read_text())
        ]

    def has_intact_files(directory: Path) -> bool:
        return all(is_intact(package.path.parent) for package in read_resolution(directory))

    # Every source has the same files, by their hashes. Only whether one is set affects the choice of versions.
    inputs = [pyodide.VERSION, BASE_REQUIREMENTS, lock.digest, bool(lock.source), [*map(str, parsed)]]
    key = compute_digest(RESOLUTION_FORMAT_VERSION, *inputs)
    return read_resolution(get_cached_directory("resolutions", key, write_resolution, has_intact_files))


def warn_of_mixed_versions(packages: Iterable[Package]) -> None:
    """Figures that are embedded in one page share an interpreter, which can hold only one version of a package."""
    versions = defaultdict(set)
    for package in packages:
        versions[package.name].add(package.version)
    for name in sorted(name for name in versions if len(versions[name]) > 1):
        console.print(
            f"Warning: this site's figures use {name} {' and '.join(sorted(versions[name]))}, so they cannot be "
            "embedded in one page. Pin one version in `packages`.",
            style="yellow",
        )


def _parse_requirement(text: str) -> Requirement:
    """Parse a PEP 508 requirement, or the path or URL of a wheel."""
    try:
        if not text.endswith(".whl") or " @" in text or "@ " in text:
            return Requirement(text)
        name, *_ = parse_wheel_filename(Path(text).name)
        if "://" in text:
            return Requirement(f"{name} @ {text}")
        # The hash makes a rebuilt wheel a different requirement.
        path = Path(text).resolve()
        return Requirement(f"{name} @ {path.as_uri()}#sha256={hashlib.sha256(path.read_bytes()).hexdigest()}")
    except (InvalidRequirement, InvalidWheelFilename, OSError) as error:
        raise BuildError(f"`packages` has {text!r}, which is not a requirement such as scipy>=1.18.\n{error}") from None
