"""Fills the cache with what every site needs, on other cores, while the build renders its pages."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from ..runtime import bundle_scripts, fetch_npm_package
from ..runtime.core_bundle import build_core_bundle
from ..runtime.libraries import build_base_packages, build_standard_library
from ..runtime.offline import repack_base_libraries
from ..support.parallel import start_tasks
from ..support.templates import STATIC_DIRECTORY
from .assets import EDITOR_LIBRARIES, FONTS, MENU_LIBRARIES, TABLE_LIBRARIES


def start_prefetch(includes_python: bool) -> AbstractContextManager[object]:
    """Start the prefetch, which ends with the block. An error is ignored, since it recurs where the entry is needed."""
    tasks: list[Callable[[], object]] = [_fetch_assets]
    if includes_python:
        tasks = [build_standard_library, build_base_packages, *tasks, build_core_bundle, repack_base_libraries]
    return start_tasks(tasks)


def _fetch_assets() -> None:
    bundle_scripts([STATIC_DIRECTORY / "page" / "page.js"])
    for package in (*EDITOR_LIBRARIES, *MENU_LIBRARIES, *TABLE_LIBRARIES, *(package for package, _ in FONTS.values())):
        fetch_npm_package(*package)
