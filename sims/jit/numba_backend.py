"""Compiles kernels for the host with Numba, and keeps the machine code on disk. The browser never imports this."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.dispatcher import Dispatcher
from numba.core.targetconfig import ConfigStack

# Lanes must be registered before Numba resolves `max`, or any other function that they extend.
from sims.jit import (
    array_loops,
    checks,
    simd_intrinsics,  # noqa: F401
)
from sims.kernels import Inline, Kernel

#: LLVM may regroup arithmetic, but NaN and infinity keep their meaning.
REORDER_FLAGS = {"nsz", "arcp", "contract", "reassoc"}


def create_dispatcher(source: Inline | Kernel, **options: bool) -> Any:
    """Return a Numba dispatcher that divides by zero as NumPy does."""
    return numba.njit(
        source.py_func, error_model="numpy", fastmath=REORDER_FLAGS if source.reorder else False, **options
    )


def get_inline_dispatcher(source: Inline) -> Any:
    """Return the dispatcher that checks indices if the function being compiled does."""
    flags = ConfigStack.top_or_none()
    boundscheck = bool(flags.boundscheck) if flags else True
    if boundscheck not in source.dispatchers:
        options = {"boundscheck": boundscheck, "no_cpython_wrapper": True}
        source.dispatchers[boundscheck] = create_dispatcher(source, **options)
    return source.dispatchers[boundscheck]


def create_kernel_dispatcher(kernel: Kernel) -> Any:
    """Return a dispatcher that reuses the machine code of earlier runs."""
    dispatcher = create_dispatcher(kernel, boundscheck=kernel.boundscheck)
    if Path(kernel.py_func.__code__.co_filename).is_file():
        # Numba's own index checks one file's mtime, so it misses a change of callee, constant or bounds checking.
        dispatcher._cache = cache = FunctionCache(kernel.py_func)
        stamp = compute_fingerprint(kernel, has_lines=kernel.boundscheck)
        name = f"{kernel.py_func.__name__}-{stamp}-{'checked' if numba.config.BOUNDSCHECK else 'fast'}"
        cache._cache_file = IndexDataCacheFile(cache.cache_path, name, stamp)
    return dispatcher


#: The source of the changes to Numba's code generation.
PATCH_SOURCES = [Path(module.__file__).read_bytes() for module in (checks, array_loops)]  # type: ignore[arg-type]


def compute_fingerprint(source: Any, has_lines: bool = True) -> str:
    """Hash all that decides what a compiled function does: its code, its callees' code and the constants they read.

    With `has_lines` that includes line numbers, which its errors quote.
    """
    values = [value for value in _describe_value(source, (), []) if has_lines or not isinstance(value, _Lines)]
    return hashlib.sha256(repr([sorted(REORDER_FLAGS), np.__version__, PATCH_SOURCES, values]).encode()).hexdigest()[
        :16
    ]


class _Lines(tuple[Any, ...]):
    """The position of a code object in its file."""


def _describe_value(value: Any, names: tuple[str, ...], visited: list[Any]) -> Iterator[Any]:
    """Yield plain values that identify `value`. `names` are the attributes that the calling code may read."""
    if isinstance(value, Inline | Kernel | ModuleType):
        if (value, names) in visited:
            return
        visited.append((value, names))
    if isinstance(value, Inline | Kernel):
        yield value.reorder, (value.annotations, value.boundscheck) if isinstance(value, Kernel) else None
        yield from _describe_value(value.py_func, (), visited)
    elif isinstance(value, Dispatcher):
        options = {name: sorted(item) if isinstance(item, set) else item for name, item in value.targetoptions.items()}
        yield options, value.locals, None if value._can_compile else value.nopython_signatures
        yield from _describe_value(value.py_func, (), visited)
    elif isinstance(value, numba.np.ufunc.dufunc.DUFunc):
        yield value._dispatcher.targetoptions, value.types if value._frozen else None
        yield from _describe_value(value._dispatcher.py_func, (), visited)
    elif isinstance(value, ModuleType):
        yield value.__name__
        if value.__name__.partition(".")[0] not in {"numpy", "numba", "math"}:
            yield from _describe_value([vars(value)[name] for name in names if name in vars(value)], names, visited)
    elif hasattr(value, "__code__"):
        names = tuple(_get_referenced_names(value.__code__))
        outer = [value.__globals__[name] for name in names if name in value.__globals__]
        enclosed = [cell.cell_contents for cell in value.__closure__ or ()]
        if value not in visited:
            visited.append(value)
            yield from _describe_value(
                [value.__code__, value.__defaults__, value.__kwdefaults__, outer, enclosed], names, visited
            )
        yield visited.index(value)
    elif isinstance(value, CodeType):
        yield value.co_qualname, value.co_code, value.co_names, value.co_varnames, value.co_exceptiontable
        yield _Lines([Path(value.co_filename).name, value.co_firstlineno, value.co_linetable])
        yield from _describe_value(value.co_consts, (), visited)
    elif isinstance(value, tuple | list):
        yield len(value), getattr(value, "_fields", None)
        for item in value:
            yield from _describe_value(item, names, visited)
    elif isinstance(value, np.ndarray):
        yield value.dtype, value.shape, value.tobytes()
    else:
        members = getattr(value, "__members__", None)
        yield repr(value), repr(members), getattr(value, "_fields", None), getattr(value, "_field_defaults", None)


def _get_referenced_names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _get_referenced_names(constant)
