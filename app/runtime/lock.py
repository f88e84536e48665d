"""Reads pyodide-lock.json, and fetches the files that it lists from the package source, verifying their hashes."""

import hashlib
import json
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path, PurePosixPath
from urllib.parse import quote, urlsplit

from packaging.utils import canonicalize_name
lazy import requests

from ..support.errors import BuildError
from ..support.progress import report_progress
from . import pyodide
from .cache import compute_digest, get_cached_directory
from .wheels import PackageNotFoundError

FILE_NAME = "pyodide-lock.json"
SOURCE_VARIABLE = "LIVEFIG_PACKAGE_SOURCE"
SOURCE_SETTING = f"`package_source:` in panel.yaml or the environment variable {SOURCE_VARIABLE}"
#: The template literal from which pyodide.mjs makes its default `cdnUrl`.
DEFAULT_SOURCE_PATTERN = re.compile(r"cdnUrl=[^`]*`(https://[^`$]+)\$\{\w+\}([^`$]*)`")
INSTALL_DIRECTORIES = {"site": pyodide.SITE_PACKAGES, "dynlib": pyodide.SHARED_LIBRARY_DIRECTORY}
#: How long a connection may receive no bytes.
DOWNLOAD_TIMEOUT_S = 30


@dataclass(frozen=True)
class LockEntry:
    #: In canonical form, as are the names of its dependencies.
    name: str
    version: str
    file_name: str
    sha256: str
    install_directory: str
    dependencies: tuple[str, ...]
    #: The top-level modules that it provides.
    modules: tuple[str, ...]


@dataclass(frozen=True)
class Lock:
    entries: dict[str, LockEntry]
    #: Identifies the contents of the lock file.
    digest: str
    #: The environment markers that depend on Pyodide's build.
    python_version: str
    emscripten_version: str
    #: The base URL or the directory of the files. None stands for Pyodide's own host.
    source: str | Path | None

    def find_provider(self, module: str) -> LockEntry | None:
        """Return the package that has the top-level `module`."""
        return next((entry for entry in self.entries.values() if module in entry.modules), None)

    def fetch_file(self, entry: LockEntry) -> Path:
        """Return the file of `entry` in the cache, which it enters only if its SHA-256 is the lock's."""

        def download_file(directory: Path) -> None:
            source = self.source or get_default_source()
            data = _read_local_file(source, entry) if isinstance(source, Path) else _download_file(source, entry)
            if (actual_hash := hashlib.sha256(data).hexdigest()) != entry.sha256:
                raise BuildError(_describe_hash_mismatch(source, entry, actual_hash))
            (directory / entry.file_name).write_bytes(data)

        key = compute_digest(entry.file_name, entry.sha256)
        return get_cached_directory("wheels", key, download_file) / entry.file_name


def load_lock(source: str | None = None) -> Lock:
    """Return the lock, with the package source that SOURCE_VARIABLE names, or else `source`.

    A source that is a local .json file replaces Pyodide's lock. A lock file that is merely among the packages never
    does, since a mirror would then vouch for its own files.
    """
    source = os.environ.get(SOURCE_VARIABLE, "").strip() or source
    location = _parse_source(source) if source else None
    if isinstance(location, Path) and location.suffix == ".json":
        return _read_lock(location, location.parent)
    return _read_lock(pyodide.fetch_distribution() / FILE_NAME, location)


def get_default_source() -> str:
    """Return the URL from which Pyodide's own loader fetches this release's packages."""
    match = DEFAULT_SOURCE_PATTERN.search((pyodide.fetch_distribution() / "pyodide.mjs").read_text("utf-8"))
    if not match:
        raise BuildError(f"Pyodide {pyodide.VERSION} states no URL for its packages. Set {SOURCE_SETTING}.")
    return f"{match[1]}{pyodide.VERSION}{match[2]}"


def describe_missing_module(module: str) -> str | None:
    """Return the remedy for a top-level `module` that the host lacks, if Pyodide's lock has it."""
    # A failure to read the lock must not hide the author's error.
    with suppress(BuildError):
        if entry := load_lock().find_provider(module):
            return (
                f"The build runs your code on this computer too, so install it here: pip install {entry.name}. "
                "The browser gets its own copy, with no `packages` line."
            )
    return None


def _parse_source(source: str) -> str | Path:
    try:
        if "://" not in source:
            return Path(source).expanduser().resolve()
        parts = urlsplit(source)
        if parts.scheme == "file":
            return Path.from_uri(source)
        is_url = parts.scheme in {"http", "https"} and parts.hostname and not (parts.query or parts.fragment)
        if is_url and not parts.path.endswith(".json"):
            return source.rstrip("/") + "/"
    except ValueError, RuntimeError:
        pass
    raise BuildError(
        f"The package source, {_redact(source)}, must be the http or https URL of a directory, a local directory, or "
        f"a local lock file. Correct {SOURCE_SETTING}."
    )


def _read_lock(path: Path, source: str | Path | None) -> Lock:
    try:
        contents = json.loads(data := path.read_bytes())
        info = contents["info"]
        entries = [
            LockEntry(
                canonicalize_name(fields["name"]),
                fields["version"],
                # Files are fetched only from the source, even if the lock has a URL for them.
                PurePosixPath(fields["file_name"].replace("\\", "/")).name,
                fields["sha256"].lower(),
                INSTALL_DIRECTORIES[fields["install_dir"]],
                tuple(map(canonicalize_name, fields["depends"])),
                tuple(fields["imports"]),
            )
            for fields in contents["packages"].values()
        ]
        abi_version, python_version = info["abi_version"], info["python"]
        emscripten_version = info["platform"].removeprefix("emscripten_").replace("_", ".")
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        problem = f"{type(error).__name__}: {error}"
        raise BuildError(f"{path} is not a readable {FILE_NAME} ({problem}). Correct {SOURCE_SETTING}.") from None
    if f"_{abi_version}_" not in pyodide.PLATFORM:
        raise BuildError(
            f"{path} is for Pyodide's ABI {abi_version}, but the browser's platform is {pyodide.PLATFORM}. "
            f"Use packages that were built for Pyodide {pyodide.VERSION}."
        )
    entries_by_name = {entry.name: entry for entry in entries}
    return Lock(entries_by_name, compute_digest(data), python_version, emscripten_version, source)


def _read_local_file(directory: Path, entry: LockEntry) -> bytes:
    try:
        return (directory / entry.file_name).read_bytes()
    except OSError as error:
        if not directory.is_dir():
            raise BuildError(_describe_fetch_failure(directory, entry, "there is no such directory")) from None
        if isinstance(error, FileNotFoundError):
            raise PackageNotFoundError(_describe_fetch_failure(directory, entry, "it has no such file")) from None
        raise BuildError(_describe_fetch_failure(directory, entry, str(error))) from None


def _download_file(base_url: str, entry: LockEntry) -> bytes:
    try:
        with report_progress(f"Downloading {entry.file_name} (once)"):
            response = requests.get(base_url + quote(entry.file_name), timeout=DOWNLOAD_TIMEOUT_S)
            response.raise_for_status()
    except requests.HTTPError:
        error_type = PackageNotFoundError if response.status_code == HTTPStatus.NOT_FOUND else BuildError
        cause = f"HTTP {response.status_code} {response.reason}"
        raise error_type(_describe_fetch_failure(base_url, entry, cause)) from None
    except requests.RequestException as error:
        root_cause: BaseException = error
        while inner_error := root_cause.__cause__ or root_cause.__context__:
            root_cause = inner_error
        cause = f"the connection failed ({_redact(str(root_cause))})"
        raise BuildError(_describe_fetch_failure(base_url, entry, cause)) from None
    return response.content


def _describe_fetch_failure(source: str | Path, entry: LockEntry, cause: str) -> str:
    return (
        f"Could not fetch {entry.name} {entry.version} for the browser from {_redact(str(source))}: {cause}.\n"
        f"Restore access to it, or set {SOURCE_SETTING} to a mirror or a directory that has this file:\n"
        f"    {get_default_source()}{entry.file_name}"
    )


def _describe_hash_mismatch(source: str | Path, entry: LockEntry, actual_hash: str) -> str:
    return (
        f"{entry.file_name} from {_redact(str(source))} has the wrong SHA-256 hash, so it was not used.\n"
        f"    expected: {entry.sha256}\n    actual:   {actual_hash}\n"
        f"The file is corrupt, altered or from another build than the one in {FILE_NAME}. Pyodide repacks its "
        f"wheels, so one of the same name from the package index differs too. Replace the file, or set "
        f"{SOURCE_SETTING} to a source that has the packages of Pyodide {pyodide.VERSION}."
    )


def _redact(text: str) -> str:
    """Remove the user name and password from any URL in `text`."""
    return re.sub(r"://[^/\s]*@", "://", text)
