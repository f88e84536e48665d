"""Runs at start-up in the browser's Python, never on the host, and skips imports that no model needs."""

import gc
import importlib
import site
import sys
import time
from pathlib import Path
from types import ModuleType
from typing import Any

#: Pyodide and NumPy import these if they are available, and work without them.
OPTIONAL_MODULES = ["ssl", "ctypes", "bz2", "lzma", "compression.zstd"]
#: These are imported eagerly but seldom used. Each maps to the attributes that start-up reads from it.
DEFERRED_MODULES: dict[str, dict[str, Any]] = {
    # Few models use LAPACK, and the other two only add docstrings.
    "numpy.linalg._umath_linalg": {},
    "numpy._core._add_newdocs": {},
    "numpy._core._add_newdocs_scalars": {},
    # A model's calls are synchronous, so it needs no event loop, and the build has installed its packages.
    "asyncio": {},
    "pyodide.webloop": {"_initialize_event_loop": lambda: retain_snapshot_references()},
    "pyodide._package_loader": {
        "SITE_PACKAGES": Path(site.getsitepackages()[0]),
        "DSO_DIR": Path("/usr/lib"),
        "init_loaded_packages": lambda: None,
    },
    # The first colours tracebacks, and the rest serve rarely used parts of NumPy and param.
    "_colorize": {},
    "pickle": {},
    "platform": {},
    "subprocess": {},
}
#: The modules that every model needs.
PRELOADED_MODULES = ["base64", "json", "traceback", "zlib", "numpy", "param"]


class LazyModule(ModuleType):
    """A proxy that imports its module on the first access to an attribute that is not in `attributes`."""

    def __init__(self, name: str, attributes: dict[str, Any]) -> None:
        super().__init__(name)
        vars(self).update(attributes)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]
        return getattr(importlib.import_module(self.__name__), name)


def retain_snapshot_references() -> None:
    """Retain the two JavaScript objects that Pyodide's deferred modules would, since its snapshots expect them."""
    snapshot_references.append(importlib.import_module("pyodide_js._api").scheduleCallback)
    snapshot_references.append(importlib.import_module("pyodide_js").loadedPackages)


snapshot_references: list[Any] = []
# Nearly every object created during start-up is permanent, so garbage collection would only cost time.
gc.disable()
sys.modules.update(dict.fromkeys(OPTIONAL_MODULES))  # type: ignore[arg-type]
sys.modules.update({name: LazyModule(name, attributes) for name, attributes in DEFERRED_MODULES.items()})


def finish_startup() -> None:
    """Import PRELOADED_MODULES, then restore normal imports and garbage collection."""
    # The working directory has source for tracebacks to quote. Imports must find the bytecode instead.
    sys.path[:] = filter(None, sys.path)
    if gc.isenabled():
        # This is a restored snapshot, in which only logging has read the clock.
        vars(sys.modules["logging"])["_startTime"] = time.time_ns()
    else:
        for name in PRELOADED_MODULES:
            importlib.import_module(name)
        for name in OPTIONAL_MODULES:
            del sys.modules[name]
        # Existing references keep the proxy, and new imports get the real module. Pyodide imports its own again after a
        # snapshot.
        for name in DEFERRED_MODULES:
            if isinstance(sys.modules.get(name), LazyModule) and not name.startswith("pyodide."):
                del sys.modules[name]
        gc.freeze()
        gc.enable()
