"""Writes single files into a directory that may also contain unrelated files, a site, or other single files.

Such a file is moved about alone, so there is no ledger, and nothing is ever deleted. Its last line has a hash of the
rest, which shows that a build wrote it and that it has not been edited since.
"""

import hashlib
from collections.abc import Mapping
from pathlib import Path

from filelock import FileLock

from ..runtime.cache import get_cache_directory
from ..support.errors import BuildError
from .staging import open_staging_area


def publish_single_files(contents: Mapping[str, bytes], output_directory: Path) -> None:
    """Write `contents`, by file name. Raise BuildError, and change nothing, if that would replace a foreign file."""
    root = output_directory.resolve()
    with FileLock(get_cache_directory() / "publish.lock"):
        if foreign := sorted(name for name in contents if _is_foreign(root / name)):
            raise BuildError(
                f"{root} has files that livefig build did not make, or that were changed since, where the figures "
                "would go:\n  " + "\n  ".join(foreign) + "\nNothing was changed. Move them, or choose another --out."
            )
        with open_staging_area(root) as staging:
            staging.commit({name: data + _format_trailer(data) for name, data in contents.items()})


def _format_trailer(data: bytes) -> bytes:
    return f"\n<!-- livefig build {hashlib.sha256(data).hexdigest()[:32]} -->\n".encode()


def _is_foreign(path: Path) -> bool:
    if path.is_symlink() or path.is_dir():
        return True
    if not path.exists():
        return False
    data = path.read_bytes()
    return not data.endswith(_format_trailer(data[: -len(_format_trailer(b""))]))
