"""The model that runs one module's programs in the browser, compiled or as plain Python."""

import contextlib
import functools
import io
import json
import sys
from collections.abc import Iterator
from types import ModuleType
from typing import Any

import numba
import numpy as np

from sims import Simulation, command

from .timing import prepare_call, run_program


def return_undecorated(function: Any = None, *_: Any, **__: Any) -> Any:
    return function if hasattr(function, "__code__") else return_undecorated


def vectorize_with_numpy(function: Any = None, *_: Any, **__: Any) -> Any:
    return np.vectorize(function) if hasattr(function, "__code__") else vectorize_with_numpy


@functools.cache
def import_undecorated(source: str) -> ModuleType:
    """Execute `source` with `jit` and `njit` as identities, and `np.vectorize` for `vectorize`."""
    substitute, module = ModuleType("numba"), ModuleType("undecorated")
    vars(substitute).update(
        vars(numba), jit=return_undecorated, njit=return_undecorated, vectorize=vectorize_with_numpy
    )
    sys.modules["numba"] = substitute
    try:
        exec(source, vars(module))
    finally:
        sys.modules["numba"] = numba
    return module


@contextlib.contextmanager
def reject_fallback() -> Iterator[None]:
    """Raise RuntimeError if a function runs as plain Python. Only its first such call is reported, so wrap them all."""
    with contextlib.redirect_stderr(io.StringIO()) as errors:
        yield
    if "runs as plain Python" in errors.getvalue():
        raise RuntimeError(errors.getvalue())


class ProgramRunner(Simulation):
    """A subclass sets `module`, and the `program_names` that the build traces."""

    module: ModuleType
    program_names: list[str]

    def reset(self) -> None:
        for name in self.program_names:
            function, arguments = prepare_call(self.module, name, "small")
            with reject_fallback():
                function(*arguments)

    def step(self) -> None:
        pass

    def frame(self) -> dict[str, Any]:
        return {}

    @command
    def get_function_key(self, name: str) -> str:
        return self.module.PROGRAMS[name][0].key

    @command
    def run_compiled(self, arguments: list[Any]) -> str:
        """Return `run_program(module, *arguments)` as JSON, or raise RuntimeError if a function was not compiled."""
        with reject_fallback():
            return json.dumps(run_program(self.module, *arguments))

    @command
    def run_undecorated(self, source: str, arguments: list[Any]) -> str:
        return json.dumps(run_program(import_undecorated(source), *arguments))
