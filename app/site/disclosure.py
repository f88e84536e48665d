"""Determines which of the author's files a site makes public."""

from collections.abc import Iterable
from pathlib import Path

import sims

from ..runtime.cache import get_cache_directory
from ..support.templates import STATIC_DIRECTORY

LIVEFIG_DIRECTORIES = (Path(__file__).parent.parent, Path(sims.__file__).parent, STATIC_DIRECTORY)


def select_author_files(published_files: Iterable[Path | bytes]) -> list[Path]:
    """Return the sorted paths in `published_files` that come from neither livefig nor its cache."""
    excluded = [directory.resolve() for directory in (*LIVEFIG_DIRECTORIES, get_cache_directory())]
    paths = {file.resolve() for file in published_files if isinstance(file, Path)}
    return sorted(path for path in paths if not any(map(path.is_relative_to, excluded)))
