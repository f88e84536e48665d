"""Stores downloads and build results in the user's cache directory, keyed by a hash of their inputs."""

import hashlib
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from ..support.parallel import raise_if_cancelled
from .checksums import is_intact, write_checksum

_is_read_only = ContextVar("is_read_only", default=False)


class CacheMissError(Exception):
    """Within `call_if_cached`, an entry would have to be populated."""


def get_cache_directory() -> Path:
    return Path(os.environ.get("LIVEFIG_CACHE") or user_cache_path("livefig", appauthor=False)).resolve()


def compute_digest(*parts: object) -> str:
    """Return a short hash of plain values. A Path is hashed by its file's contents."""
    hasher = hashlib.sha256()
    for part in parts:
        data = part.read_bytes() if isinstance(part, Path) else part if isinstance(part, bytes) else repr(part).encode()
        hasher.update(hashlib.sha256(data).digest())
    return hasher.hexdigest()[:16]


def get_cached_directory(
    kind: str, key: str, populate: Callable[[Path], object], validate: Callable[[Path], bool] = lambda _: True
) -> Path:
    """Return the directory for `key`. Call `populate` on it if it is absent, corrupt or fails `validate`.

    The directory appears atomically, so builds may run concurrently and be interrupted.
    """
    directory = get_cache_directory() / kind / key

    def is_usable() -> bool:
        return is_intact(directory) and validate(directory)

    if is_usable():
        return directory
    if _is_read_only.get():
        raise CacheMissError(f"{kind}/{key} is not in the cache")
    directory.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(directory.with_suffix(".lock")).acquire(cancel_check=_check_cancellation):
        if not is_usable():
            draft = directory.with_suffix(".draft")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            try:
                populate(draft)
                write_checksum(draft)
                shutil.rmtree(directory, ignore_errors=True)
                draft.rename(directory)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
    return directory


def call_if_cached[T](function: Callable[[], T]) -> T | None:
    """Return the result of `function`, or None as soon as it needs an entry that is not in the cache."""
    with suppress(CacheMissError), _is_read_only.set(True):
        return function()
    return None


def _check_cancellation() -> bool:
    raise_if_cancelled()
    return False


def write_hashed(directory: Path, name: str, data: bytes) -> Path:
    """Write `data` as "stem.HASH.suffix", so that a browser may cache the file indefinitely."""
    stem, _, suffix = name.rpartition(".")
    path = directory / f"{stem}.{compute_digest(data)}.{suffix}"
    path.write_bytes(data)
    return path
