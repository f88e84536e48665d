"""Detects truncated, missing and corrupted files in a directory of the cache."""

import os
import zlib
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

CHECKSUM_FILE = ".checksum"
CHUNK_BYTES = 1 << 16


def write_checksum(directory: Path) -> None:
    """Record the current contents of `directory` as the correct ones."""
    (directory / CHECKSUM_FILE).write_bytes(_compute_checksum(directory))


def is_intact(directory: Path) -> bool:
    """Return whether `directory` exists and has the contents that `write_checksum` recorded."""
    with suppress(OSError):
        return (directory / CHECKSUM_FILE).read_bytes() == _compute_checksum(directory)
    return False


def _compute_checksum(directory: Path) -> bytes:
    return b"%08x" % zlib.crc32(repr(_list_files(str(directory))).encode())


def _list_files(directory: str) -> list[tuple[str, object]]:
    """List a directory recursively, with each file's size and CRC. Skip dotfiles, which file managers add."""
    listing: list[tuple[str, object]] = []
    for entry in sorted(os.scandir(directory), key=lambda entry: entry.name):
        if entry.name.startswith("."):
            continue
        if entry.is_dir():
            listing.append((entry.name, _list_files(entry.path)))
        else:
            status = entry.stat()
            version = (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
            listing.append((entry.name, (status.st_size, _compute_crc(entry.path, version))))
    return listing


@lru_cache(maxsize=10_000)
def _compute_crc(path: str, version: tuple[int, ...]) -> int:
    """`version` is only part of the memoization key, so that a process reads an unchanged file once."""
    crc = 0
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123
        while chunk := file.read(CHUNK_BYTES):
            crc = zlib.crc32(chunk, crc)
    return crc
