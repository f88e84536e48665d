"""The runtime files of a worker that has no network: that of a single file, and that which runs edited code.

Such a worker cannot fetch a lazy chunk, so it holds them all. The site's chunks repeat the core archive and are
compressed for speed, so the base libraries are repacked here, in a third of the size.
"""

import json
import re
from compression import zstd
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from ..support.parallel import run_in_parallel
from ..support.progress import report_progress
from . import pyodide
from .archives import FAST_LEVEL, MAX_LEVEL, describe_download, get_site_path, list_file_sizes, write_archive
from .bundle import Runtime
from .cache import call_if_cached, compute_digest, get_cached_directory
from .core_bundle import CoreBundle, build_core_bundle, get_chunk_paths

#: Modules for networks, processes, terminals, storage and development, which a model seldom imports.
OPTIONAL_MODULES = """
    _markupbase _pydatetime _pyio _pyrepl _ssl argparse asyncio bdb cProfile cmd code compileall concurrent configparser
    doctest email fileinput ftplib getopt getpass html http imaplib importlib.metadata logging.config logging.handlers
    mailbox mimetypes modulefinder multiprocessing netrc numpy.conftest numpy.testing optparse pdb pickletools plistlib
    poplib profile pstats pty py_compile pyclbr pydoc pyodide rlcompleter selectors shelve smtplib socket socketserver
    sqlite3 ssl subprocess tabnanny tarfile trace tracemalloc tty unittest urllib.request urllib.robotparser webbrowser
    wsgiref xml xmlrpc zipapp
""".split()  # noqa: SIM905
OPTIONAL_PATH_PATTERN = re.compile(
    rf"({pyodide.SITE_PACKAGES}|{pyodide.STANDARD_LIBRARY})/({'|'.join(OPTIONAL_MODULES).replace('.', '/')})[./]"
)
#: Matches a submodule in `from package import name` too.
OPTIONAL_NAME_PATTERN = "|".join(name.replace(".", r"(\.|\s+import\b.*\b)") for name in OPTIONAL_MODULES)
#: A line with an absolute import statement or call that names such a module. A false positive only adds bytes.
OPTIONAL_IMPORT_PATTERN = re.compile(
    r"(^\s*(lazy\s+)?(import\s+([\w. ]+,\s*)*|from\s+)|(import_module|__import__)\(\W+)"
    rf"({OPTIONAL_NAME_PATTERN})\b|\bnp\.testing\b".encode(),
    re.MULTILINE,
)
INDEX_STEM = "offline-index"


@dataclass(frozen=True)
class OfflineRuntime:
    #: As `Runtime.get_boot_config`, with further parts that redirect lazy files to the repacked archives.
    boot: dict[str, Any]
    #: Every file that the worker may read, by its name in the site.
    files: dict[str, Path]

    def encode_manifest(self) -> bytes:
        """Return the JSON that static/runtime/offline-runtime.js reads."""
        return json.dumps({"boot": self.boot, "files": [*map(describe_download, self.files.values())]}).encode()


def repack_base_libraries(*, is_fast: bool = False) -> list[Path]:
    """Return an index and archives of the files that are neither optional nor in the core archive.

    With `is_fast` they are compressed at FAST_LEVEL, unless the smaller archives are in the cache.
    """
    repack = partial(_repack_files, build_core_bundle(), is_optional=False)
    return (call_if_cached(partial(repack, MAX_LEVEL)) or repack(FAST_LEVEL)) if is_fast else repack(MAX_LEVEL)


def build_offline_runtime(runtime: Runtime, model: str, base_archives: list[Path]) -> OfflineRuntime:
    """Collect the files for `model`. `base_archives` is the result of `repack_base_libraries`."""
    bundle, extras, archives = runtime.models[model], runtime.extra_libraries[model], [*base_archives]
    sources = (path.read_bytes() for path in bundle.source_paths if path.suffix == ".py")
    # What a package imports is unknown.
    if extras or any(map(OPTIONAL_IMPORT_PATTERN.search, sources)):
        archives += _repack_files(build_core_bundle(), FAST_LEVEL, is_optional=True)
    boot = runtime.get_boot_config(model)
    boot["parts"] += [describe_download(path) for path in archives if path.name.startswith(INDEX_STEM)]
    paths = [*runtime.shared.values(), *bundle.archives, *archives]
    return OfflineRuntime(boot, {get_site_path(path): path for path in paths} | get_chunk_paths(extras))


def _repack_files(core: CoreBundle, level: int, *, is_optional: bool) -> list[Path]:
    def populate_entry(directory: Path) -> None:
        def write_chunk(files: dict[str, bytes]) -> dict[str, Any]:
            archive = write_archive(directory, "offline", files, level)
            return describe_download(archive) | {"files": list_file_sizes(files)}

        with report_progress("Packing the libraries for use offline (once)"):
            paths = {path for path in _list_lazy_paths(core) if bool(OPTIONAL_PATH_PATTERN.match(path)) == is_optional}
            chunks = run_in_parallel([partial(write_chunk, library.read_files(paths)) for library in core.libraries])
            write_archive(directory, INDEX_STEM, {}, chunks=chunks)

    key = compute_digest(Path(__file__), core.get_path("core").name, level, is_optional)
    return sorted(get_cached_directory("offline", key, populate_entry).glob("*.bin"))


def _list_lazy_paths(core: CoreBundle) -> set[str]:
    """Return the paths that the core archive lists but does not contain."""
    data = zstd.decompress(core.get_path("core").read_bytes())
    header = json.loads(data[4 : 4 + int.from_bytes(data[:4], "little")])
    return {path for chunk in header["chunks"] for path, _ in chunk["files"]} - {path for path, _ in header["files"]}
