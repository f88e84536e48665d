"""Two float64 or four float32 in one SIMD register, for loops that the compiler cannot vectorise by itself.

In a kernel, lanes take + - * /, `abs`, `min`, `max` and `math.sqrt`, with each other or with numbers, and `[0]`, `[1]`
and so on read them. So an `@inline` formula serves both numbers and lanes.
"""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numpy as np

from .arrays import F32Vector, F64Vector
from .kernels import inline

Lanes = Any


class Instruction:
    """A function that compiled code replaces with the intrinsic of the same name in `sims.jit.simd_intrinsics`."""

    def __init__(self, function: Callable[..., Any]) -> None:
        functools.update_wrapper(self, function)
        self.function = function

    def __call__(self, *arguments: Any) -> Any:
        return self.function(*arguments)

    def __repr__(self) -> str:
        """This goes into a kernel's fingerprint, so it holds all that decides the machine code."""
        from zlib import crc32

        return f"<{self.function.__name__} {crc32((Path(__file__).parent / 'jit/simd_intrinsics.py').read_bytes()):x}>"

    @property
    def _numba_type_(self) -> Any:
        from numba.core.registry import cpu_target

        from .jit import simd_intrinsics

        return cpu_target.typing_context.resolve_value_type(getattr(simd_intrinsics, self.function.__name__))


def instruction[Function: Callable[..., Any]](function: Function) -> Function:
    return cast(Function, Instruction(function))


@instruction
def lanes(first: float, second: float) -> Lanes:
    """Return two float64 lanes."""
    return np.array([first, second], np.float64)


@instruction
def four(value: float) -> Lanes:
    """Broadcast `value` to four float32 lanes."""
    return np.full(4, value, np.float32)


@instruction
def load(vector: F32Vector | F64Vector, k: Any) -> Lanes:
    """Read the items of `vector` from index `k`, which must not be negative, into lanes."""
    return vector[range(k, k + 16 // vector.itemsize)]


@instruction
def store(vector: F32Vector | F64Vector, k: Any, values: Lanes) -> None:
    """Write `values` to `vector` from index `k`."""
    vector[range(k, k + 16 // vector.itemsize)] = values


@inline
def transpose(u: Lanes, v: Lanes) -> tuple[Lanes, Lanes]:
    """Convert two points to the lanes of their x and of their y, or back."""
    return lanes(u[0], v[0]), lanes(u[1], v[1])
