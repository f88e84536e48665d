"""Downloads wheels for the browser with pip, which applies the author's index, proxy and certificate settings."""

import os
import re
import subprocess
import sys
from email import message_from_bytes
from email.message import Message
from pathlib import Path
from zipfile import ZipFile

from ..support.errors import BuildError
from . import pyodide
from .cache import compute_digest, get_cached_directory

#: Settings about the author's own environment do not apply to a download. These override pip.conf too.
PIP_ENVIRONMENT = {"PIP_REQUIRE_VIRTUALENV": "0", "PIP_DRY_RUN": "0"}
#: pip would evaluate the environment markers of dependencies for the host, so `resolver` follows them instead.
PIP_OPTIONS = ["--no-deps", "--only-binary=:all:", "--retries=1", "--quiet", "--disable-pip-version-check"]
CONNECTION_ERROR = re.compile("Retrying|Could not fetch URL")
#: The directories of a wheel whose contents are installed at its root.
RELOCATED_DIRECTORY_PATTERN = re.compile(r"^[^/]+\.data/(purelib|platlib|data)/")
METADATA_PATTERN = re.compile(r"[^/]+\.dist-info/METADATA")


class PackageNotFoundError(BuildError):
    """One source cannot supply a package, though another may."""


def download_wheels(requirements: list[str], directory: Path) -> list[Path]:
    """Download one wheel for each of `requirements` to the empty `directory`, without dependencies."""
    command = [sys.executable, "-m", "pip", "download", *PIP_OPTIONS, f"--dest={directory}"]
    command += [f"--python-version={pyodide.PYTHON_VERSION}", f"--platform={pyodide.PLATFORM}", "--", *requirements]
    result = subprocess.run(command, env=os.environ | PIP_ENVIRONMENT, capture_output=True, text=True, errors="replace")
    if not result.returncode:
        return sorted(directory.glob("*.whl"))
    message = f"Could not fetch {', '.join(requirements)} for the browser. pip reports:\n{result.stderr.strip()}"
    if "No matching distribution" not in result.stderr:
        raise BuildError(message)
    if not CONNECTION_ERROR.search(result.stderr):
        message += f"\nThe index must have a wheel that is pure Python or built for {pyodide.PLATFORM}."
    raise PackageNotFoundError(message)


def fetch_wheel(requirement: str) -> Path:
    """Return the newest wheel that satisfied `requirement` when it was first requested."""
    key = compute_digest(pyodide.PYTHON_VERSION, pyodide.PLATFORM, requirement)
    directory = get_cached_directory("wheels", key, lambda entry: download_wheels([requirement], entry))
    return next(directory.glob("*.whl"))


def read_installed_files(path: Path) -> dict[str, bytes]:
    """Return the files of a wheel or zip file, by their paths relative to its install directory."""
    with ZipFile(path) as archive:
        return {
            RELOCATED_DIRECTORY_PATTERN.sub("", item.filename): archive.read(item)
            for item in archive.infolist()
            if not item.is_dir()
        }


def read_metadata(path: Path) -> Message:
    """Return the core metadata of a wheel. That of a plain zip file has no fields."""
    with ZipFile(path) as archive:
        name = next(filter(METADATA_PATTERN.fullmatch, archive.namelist()), None)
        return message_from_bytes(archive.read(name) if name else b"")


def list_modules(path: Path) -> set[str]:
    """Return the names of the top-level modules and packages in a wheel."""
    with ZipFile(path) as archive:
        names = [RELOCATED_DIRECTORY_PATTERN.sub("", name) for name in archive.namelist()]
    return {re.split(r"[/.]", name)[0] for name in names if name.endswith((".py", ".so"))}
