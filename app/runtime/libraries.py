"""Downloads Python libraries for the browser, compiles them, and splits them into chunks that load on demand."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from zipfile import ZipFile

from ..support.progress import report_progress
from . import pyodide
from .archives import FAST_LEVEL, describe_download, list_file_sizes, write_archive
from .cache import compute_digest, get_cached_directory
from .licences import write_notice
from .wheels import download_wheels, read_installed_files

BASE_VERSIONS = {"numpy": "2.6.0", "param": "2.6.0"}
BASE_REQUIREMENTS = [f"{name}=={version}" for name, version in BASE_VERSIONS.items()]
#: pyodide-build and what its py-compile imports. It runs in Pyodide, whatever Python the host has.
TOOL_REQUIREMENTS = [
    "pyodide-build==0.39.2",
    "packaging",
    "platformdirs",
    "rich",
    "pygments",
    "markdown-it-py",
    "mdurl",
]
#: Files that no model reads at run time.
UNUSED_FILE_PATTERN = re.compile(
    r"^[^/]*\.data/|(^|/)(tests|__pycache__)/|\.(pyi|pxd|pxi|pyx|c|cpp|h|hpp|a|typed)$|\.dist-info/(?!METADATA$)"
    r"|^numpy/(f2py|_pyinstaller|_core/include|_core/lib|random/_examples)/|^numpy/.*_tests\.[^/]*\.so$"
)
#: An import from a `tests` subpackage at module level, such as Astropy's of its test runner.
TEST_IMPORT_PATTERN = re.compile(rb"^from [\w.]*\.tests\b", re.MULTILINE)
MAX_CHUNK_BYTES = 600_000
#: Increment this when a change here alters the contents of a library's directory.
FORMAT_VERSION = 4


class Package(NamedTuple):
    """A wheel, or a zip file of shared libraries, in the cache."""

    name: str
    version: str
    path: Path
    #: Where its files go in the browser's file system.
    install_directory: str


@dataclass(frozen=True)
class Library:
    """Compiled files, in a cache directory."""

    directory: Path

    def read_catalogue(self) -> list[dict[str, Any]]:
        """Return each chunk's name, size and file listing."""
        return json.loads((self.directory / "catalogue.json").read_text())

    def list_chunks(self) -> list[Path]:
        return sorted(self.directory.glob("*.bin"))

    def list_licences(self) -> list[Path]:
        return sorted(self.directory.glob("*.txt"))

    def read_files(self, paths: Iterable[str]) -> dict[str, bytes]:
        """Return the contents of those `paths` that are in this library."""
        with ZipFile(self.directory / "files.zip") as files:
            return {f"/{name}": files.read(name) for name in sorted({p[1:] for p in paths} & set(files.namelist()))}


def build_standard_library() -> Library:
    def read_sources(_: Path) -> dict[str, bytes]:
        with ZipFile(pyodide.fetch_distribution() / "python_stdlib.zip") as archive:
            return {item.filename: archive.read(item) for item in archive.infolist() if not item.is_dir()}

    return _build_library("python", "Python's standard library", pyodide.STANDARD_LIBRARY, read_sources)


def build_base_packages() -> Library:
    def read_sources(directory: Path) -> dict[str, bytes]:
        # SciPy runs `from numpy import *`, which imports f2py. A browser has no Fortran compiler for the real one.
        files = {"numpy/f2py/__init__.py": b""}
        with TemporaryDirectory() as scratch:
            for path in download_wheels(BASE_REQUIREMENTS, Path(scratch)):
                files |= _read_package(path, directory)
        return files

    return _build_library("numpy", ", ".join(BASE_REQUIREMENTS), pyodide.SITE_PACKAGES, read_sources)


def build_package(package: Package) -> Library:
    """Each package is a library of its own, so that models which need it share its files."""
    title, read_sources = f"{package.name} {package.version}", partial(_read_package, package.path)
    return _build_library(package.name, title, package.install_directory, read_sources, package.path)


def _read_package(path: Path, notice_directory: Path) -> dict[str, bytes]:
    """Return the files of a wheel or zip file that a model may need, and write its notice."""
    files = read_installed_files(path)
    write_notice(notice_directory, path, files)
    return trim_files(files)


def trim_files(files: dict[str, bytes]) -> dict[str, bytes]:
    """Remove the files that match UNUSED_FILE_PATTERN, except those that a package's __init__.py reads."""
    required_paths = set()
    for name, source in files.items():
        directory, _, file_name = name.rpartition("/")
        if file_name != "__init__.py" or UNUSED_FILE_PATTERN.search(name):
            continue
        # lazy_loader, which scikit-image uses, reads a package's exports from its stub.
        if b"attach_stub(" in source:
            required_paths.add(f"{name}i")
        if TEST_IMPORT_PATTERN.search(source):
            helper_pattern = re.compile(rf"{re.escape(directory)}/tests/(?!test_)\w+\.py")
            required_paths.update(filter(helper_pattern.fullmatch, files))
    return {
        name: data for name, data in files.items() if name in required_paths or not UNUSED_FILE_PATTERN.search(name)
    }


def _build_library(
    stem: str, title: str, install_directory: str, read_sources: Callable[[Path], dict[str, bytes]], *inputs: object
) -> Library:
    """`read_sources` takes the directory for notices. `inputs` identify what it reads, if `title` does not."""

    def populate_entry(directory: Path) -> None:
        with report_progress(f"Preparing {title} for the browser (once)"):
            files = {
                f"{install_directory}/{name}": data
                for name, data in sorted(_compile_files(read_sources(directory)).items())
            }
            _write_zip(directory / "files.zip", {path[1:]: data for path, data in files.items()})
            catalogue = [
                describe_download(write_archive(directory, stem, chunk, FAST_LEVEL)) | {"files": list_file_sizes(chunk)}
                for chunk in _split_into_chunks(files)
            ]
            (directory / "catalogue.json").write_text(json.dumps(catalogue))

    key = compute_digest(FORMAT_VERSION, pyodide.VERSION, UNUSED_FILE_PATTERN.pattern, title, *inputs)
    return Library(get_cached_directory("libraries", key, populate_entry))


def _split_into_chunks(files: dict[str, bytes]) -> Iterator[dict[str, bytes]]:
    """Adjacent files, which tend to be imported together, stay in the same chunk."""
    chunk: dict[str, bytes] = {}
    for path, data in files.items():
        if chunk and sum(map(len, chunk.values())) + len(data) > MAX_CHUNK_BYTES:
            yield chunk
            chunk = {}
        chunk[path] = data
    if chunk:
        yield chunk


def fetch_tools() -> Path:
    """Return a zip file of the packages in TOOL_REQUIREMENTS."""

    def download_tools(directory: Path) -> None:
        with TemporaryDirectory() as scratch:
            wheels = map(read_installed_files, download_wheels(TOOL_REQUIREMENTS, Path(scratch)))
            _write_zip(directory / "tools.zip", {name: data for files in wheels for name, data in files.items()})

    return get_cached_directory("tools", compute_digest(TOOL_REQUIREMENTS), download_tools) / "tools.zip"


def _compile_files(files: dict[str, bytes]) -> dict[str, bytes]:
    """Replace source with bytecode that has no docstrings."""
    if not any(name.endswith(".py") for name in files):
        return files
    with TemporaryDirectory() as scratch:
        source, target = Path(scratch, "source.zip"), Path(scratch, "target.zip")
        _write_zip(source, files)
        pyodide.run_job("compile", tools=fetch_tools(), source=source, target=target)
        with ZipFile(target) as archive:
            return {name: archive.read(name) for name in archive.namelist()}


def _write_zip(path: Path, files: dict[str, bytes]) -> None:
    with ZipFile(path, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
