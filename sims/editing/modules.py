"""Determines which modules of `sims` may be replaced, and replaces and unloads modules."""

import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType

#: The player, the compiler and the dashboards hold references to these, so they cannot be imported a second time.
FRAMEWORK_NAMES = {
    *("arrays", "chance", "defaults", "editing", "errors", "interact", "jit", "kernels", "lanes", "messages"),
    *("pointer", "runtime", "setting_group", "settings", "simulation", "tables", "toolkit", "trace"),
}


class ReplacementImporter:
    """Loads each module for which `is_replaced(name)` holds with `exec_module`, in place of its own code.

    The module keeps its `__file__` and `__path__`, so it finds the data files and submodules of the original.
    """

    def __init__(self, is_replaced: Callable[[str], bool], exec_module: Callable[[ModuleType], None]) -> None:
        self._is_replaced = is_replaced
        self.exec_module = exec_module

    def install_hook(self) -> None:
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        if not self._is_replaced(name) or not (spec := PathFinder.find_spec(name, path)):
            return None
        spec.loader = self  # type: ignore[assignment]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None


def is_replaceable(module_name: str) -> bool:
    """Return whether `module_name` is a figure or a library in `sims`. No framework module imports one."""
    package, _, submodule = module_name.partition(".")
    return package == "sims" and bool(submodule) and submodule.partition(".")[0] not in FRAMEWORK_NAMES


def unload_modules(is_selected: Callable[[str], bool]) -> None:
    """Make the next import of each selected module execute it again, even as `from package import module`."""
    for name in [*filter(is_selected, sys.modules)]:
        module = sys.modules.pop(name)
        parent_name, _, attribute = name.rpartition(".")
        parent = None if is_selected(parent_name) else sys.modules.get(parent_name)
        if parent and vars(parent).get(attribute) is module:
            delattr(parent, attribute)
