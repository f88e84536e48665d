"""Runs and times a program, in the same way on the host and in the browser."""

import functools
from collections.abc import Callable
from time import perf_counter
from types import ModuleType
from typing import Any

import numpy as np

SIZE_NAMES = ("small", "large")


def encode_result(result: Any) -> list[list[Any]]:
    """Return [dtype, shape, hexadecimal bytes] for each array or scalar in `result`, which may be nested tuples."""
    if isinstance(result, tuple):
        return [item for part in result for item in encode_result(part)]
    array = np.asarray(result)
    return [[array.dtype.str, list(array.shape), array.tobytes().hex()]]


def decode_result(encoded: list[list[Any]]) -> list[np.ndarray]:
    return [np.frombuffer(bytes.fromhex(data), dtype).reshape(shape) for dtype, shape, data in encoded]


@functools.lru_cache(maxsize=2)
def prepare_call(module: ModuleType, name: str, size_name: str) -> tuple[Callable[..., Any], tuple[Any, ...]]:
    function, create_arguments, *sizes = module.PROGRAMS[name]
    return function, create_arguments(sizes[SIZE_NAMES.index(size_name)])


def run_program(module: ModuleType, name: str, size_name: str, call_count: int | None = None) -> Any:
    """Return the mean seconds of `call_count` calls, or the encoded result of one call if `call_count` is None."""
    function, arguments = prepare_call(module, name, size_name)
    if call_count is None:
        return encode_result(function(*arguments))
    start_s = perf_counter()
    for _ in range(call_count):
        function(*arguments)
    return (perf_counter() - start_s) / call_count
