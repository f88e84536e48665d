"""Writes the archives that static/runtime/archive.js reads.

They are compressed here, with Zstandard, so that they are small on any host. They are not named ".zst", which some
hosts would serve with a Content-Encoding.
"""

import json
from compression import zstd
from pathlib import Path
from typing import Any

from .cache import write_hashed

#: For what a reader downloads before a figure is live. It takes about 0.5 s a megabyte.
MAX_LEVEL = 19
#: For lazy chunks and temporary files. The result is a tenth larger, and takes a twentieth of the time.
FAST_LEVEL = 9


def write_compressed(directory: Path, stem: str, data: bytes, level: int = MAX_LEVEL) -> Path:
    parameter = zstd.CompressionParameter
    options: dict[int, int] = {parameter.compression_level: level, parameter.checksum_flag: True}
    return write_hashed(directory, f"{stem}.bin", zstd.compress(data, options=options))


def write_archive(directory: Path, stem: str, files: dict[str, bytes], level: int = MAX_LEVEL, **header: Any) -> Path:
    """Write `files`, keyed by their paths in the browser's file system, with extra `header` fields."""
    header_bytes = json.dumps({"files": list_file_sizes(files), **header}, separators=(",", ":")).encode()
    data = b"".join([len(header_bytes).to_bytes(4, "little"), header_bytes, *files.values()])
    return write_compressed(directory, stem, data, level)


def list_file_sizes(files: dict[str, bytes]) -> list[tuple[str, int]]:
    return [(path, len(data)) for path, data in files.items()]


def get_site_path(path: Path) -> str:
    return f"runtime/{path.name}"


def describe_download(path: Path) -> dict[str, Any]:
    return {"name": get_site_path(path), "size": path.stat().st_size}
