"""Builds the files that every figure shares: Pyodide, and the files that it reads to import NumPy and param."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from ..support.progress import report_progress
from . import pyodide, wasm_padding
from .archives import FAST_LEVEL, get_site_path, write_archive, write_compressed
from .cache import compute_digest, get_cached_directory, write_hashed
from .libraries import Library, build_base_packages, build_standard_library

SITECUSTOMIZE_PATH = Path(__file__).with_name("sitecustomize.py")


@dataclass(frozen=True)
class CoreBundle:
    directory: Path
    libraries: list[Library]

    def get_path(self, stem: str) -> Path:
        """Return the file for `stem`: "loader" or "emscripten" (Pyodide's scripts), "pyodide" (its module), "core" or
        "memory".
        """
        return next(self.directory.glob(f"{stem}.*"))


def get_chunk_paths(libraries: list[Library]) -> dict[str, Path]:
    return {get_site_path(path): path for library in libraries for path in library.list_chunks()}


def build_core_bundle() -> CoreBundle:
    libraries = [build_standard_library(), build_base_packages()]

    def populate_entry(directory: Path) -> None:
        with report_progress("Finding what Python and NumPy read as they start (once)"):
            distribution = pyodide.fetch_distribution()
            write_hashed(directory, "loader.js", (distribution / "pyodide.mjs").read_bytes())
            write_hashed(directory, "emscripten.js", (distribution / "pyodide.asm.mjs").read_bytes())
            module_bytes = wasm_padding.pad_table_functions((distribution / "pyodide.asm.wasm").read_bytes())
            with ThreadPoolExecutor() as executor:
                compression = executor.submit(write_compressed, directory, "pyodide", module_bytes)
                _write_core_archive(directory, libraries)
                compression.result()

    # A rebuilt library may have different contents, so the key includes its content-hashed file names.
    scripts = [pyodide.SCRIPT_DIRECTORY / name for name in ("python.js", "memory-snapshot.js")]
    sources = [Path(__file__), Path(wasm_padding.__file__), SITECUSTOMIZE_PATH]
    key = compute_digest(*sources, *scripts, [*get_chunk_paths(libraries)])
    return CoreBundle(get_cached_directory("cores", key, populate_entry), libraries)


def _write_core_archive(directory: Path, libraries: list[Library]) -> None:
    """Also write a memory snapshot for dry runs, which is too large to send to readers."""
    # Pyodide would read the metadata of every package that it can see.
    catalogue = [
        chunk | {"files": [file for file in chunk["files"] if ".dist-info/" not in file[0]]}
        for library in libraries
        for chunk in library.read_catalogue()
    ]
    files = {f"{pyodide.STANDARD_LIBRARY}/{SITECUSTOMIZE_PATH.name}": SITECUSTOMIZE_PATH.read_bytes()}
    chunk_paths = get_chunk_paths(libraries)
    with TemporaryDirectory() as scratch:
        minimal_archive = write_archive(Path(scratch), "core", files, FAST_LEVEL, chunks=catalogue)
        accessed_paths = pyodide.run_job("trace_startup", core=minimal_archive, chunks=chunk_paths)
    for library in libraries:
        files |= library.read_files(accessed_paths)
    archive = write_archive(directory, "core", files, chunks=catalogue)
    pyodide.run_job("snapshot", core=archive, memory=directory / "memory.raw", chunks=chunk_paths)
