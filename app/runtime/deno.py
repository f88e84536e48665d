"""Runs Deno, isolated from the author's projects, and keeps its download cache intact."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from deno import find_deno_bin
from filelock import FileLock

from ..support.errors import BuildError
from .cache import get_cache_directory
from .checksums import is_intact, write_checksum

#: Deno unpacks a package into npm/REGISTRY/NAME/VERSION/, and keeps its metadata in npm/REGISTRY/NAME/registry.json.
VERSION_PATTERN = re.compile(r"\d+\.\d+\.\d+([-+_].*)?")
METADATA_FILE = "registry.json"


def get_deno_command(command: str, *arguments: str | Path) -> list[str]:
    """Return a command line that ignores any Deno or npm project around the author's directory."""
    isolated = ["--quiet", "--no-config", "--no-lock", "--node-modules-dir=none"]
    return [str(find_deno_bin()), command, *isolated, *map(str, arguments)]


def get_deno_environment() -> dict[str, str]:
    return os.environ | {"DENO_DIR": str(_get_deno_directory()), "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}


def run_deno(command: str, *arguments: str | Path, failure: str) -> str:
    """Run a Deno command that may download packages, and return its stdout.

    If it fails, raise a BuildError with `failure` followed by Deno's stderr.
    """
    environment = _get_certificate_environment() | get_deno_environment()
    with FileLock(_get_deno_directory().with_suffix(".lock")):
        # Deno never validates what it has cached, but it downloads whatever is absent.
        intact_paths = _remove_corrupt_downloads()
        result = subprocess.run(
            get_deno_command(command, *arguments), env=environment, capture_output=True, encoding="utf-8"
        )
        for path in set(_find_downloads()) - intact_paths:
            if path.is_dir():
                write_checksum(path)
    if result.returncode:
        raise BuildError(f"{failure}\n{result.stderr.strip()}")
    return result.stdout


def is_package_intact(directory: Path) -> bool:
    """Return whether Deno can import the npm package in `directory` without a download."""
    return is_intact(directory) and _is_valid_json(directory.with_name(METADATA_FILE))


def _get_deno_directory() -> Path:
    return get_cache_directory() / "deno"


def _get_certificate_environment() -> dict[str, str]:
    """Translate npm's `cafile` setting, which Deno ignores, to DENO_CERT."""
    if not (npm := shutil.which("npm")):
        return {}
    cafile = subprocess.run([npm, "config", "get", "cafile"], capture_output=True, encoding="utf-8").stdout.strip()
    return {"DENO_CERT": cafile} if Path(cafile).is_file() else {}


def _find_downloads() -> Iterator[Path]:
    """Yield the directory of each tool (esbuild) and package version, and each package's metadata file."""
    yield from _get_deno_directory().glob("dl/*/")
    for parent, directory_names, file_names in (_get_deno_directory() / "npm").walk():
        for version in list(filter(VERSION_PATTERN.fullmatch, directory_names)):
            directory_names.remove(version)
            yield parent / version
        if METADATA_FILE in file_names:
            yield parent / METADATA_FILE


def _remove_corrupt_downloads() -> set[Path]:
    """Return the paths of the downloads that remain."""
    intact_paths = set()
    for path in list(_find_downloads()):
        if is_intact(path) if path.is_dir() else _is_valid_json(path):
            intact_paths.add(path)
        elif path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
    return intact_paths


def _is_valid_json(path: Path) -> bool:
    try:
        json.loads(path.read_bytes())
    except OSError, ValueError:
        return False
    return True
