"""Installs `checks` on the host as soon as Numba is imported, without importing it."""

import importlib
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType


def install_checks() -> None:
    importlib.import_module("sims.jit.checks").install_patches()


class NumbaImportHook:
    def find_spec(self, name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        if name != "numba" or not (spec := PathFinder.find_spec(name)) or not spec.loader:
            return None
        execute_module = spec.loader.exec_module

        def execute_and_install(module: ModuleType) -> None:
            execute_module(module)
            install_checks()

        spec.loader.exec_module = execute_and_install  # type: ignore[method-assign]
        return spec


def install_import_hook() -> None:
    if "numba" in sys.modules:
        install_checks()
    else:
        sys.meta_path.insert(0, NumbaImportHook())
