"""Packs `sims.editing`, which a worker needs in addition to a model's own archives in order to run edits."""

from pathlib import Path

from . import pyodide
from .archives import write_archive
from .cache import compute_digest, get_cached_directory
from .imports import SIMS_DIRECTORY, find_sources
from .libraries import build_standard_library

#: The modules of the standard library that it uses and the core bundle lacks. Each would cost a lazy chunk.
STANDARD_MODULES = ["_ast_unparse"]


def build_editing_archive() -> Path:
    """Return an archive of source files, which are small enough for the worker to compile as it warms up."""
    player_files = find_sources("sims.runtime.player", SIMS_DIRECTORY).files
    files = {
        f"{pyodide.SITE_PACKAGES}/{name}": path.read_bytes()
        for name, path in sorted(find_sources("sims.editing.player", SIMS_DIRECTORY).files.items())
        if name not in player_files
    }
    files |= build_standard_library().read_files(f"{pyodide.STANDARD_LIBRARY}/{name}.pyc" for name in STANDARD_MODULES)
    key = compute_digest(Path(__file__).with_name("archives.py"), *(item for pair in files.items() for item in pair))
    directory = get_cached_directory("editing", key, lambda directory: write_archive(directory, "editing", files))
    return next(directory.glob("*.bin"))
