"""Hot loops, written once: Numba runs them on the host, and WebAssembly in the browser."""

import functools
import inspect
import numbers
import sys
from collections.abc import Callable
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints, overload

import numpy as np
from numpy import ndarray

from .jit.function import CompiledFunction

#: What each scalar annotation accepts.
SCALAR_TYPES: dict[type, Any] = {
    int: numbers.Integral,
    float: numbers.Real,
    complex: numbers.Complex,
    bool: (bool, np.bool_),
}

#: On the host, every kernel defined so far.
defined_kernels: list[Kernel] = []


class Array(NamedTuple):
    """The type of an array argument."""

    dtype: np.dtype[Any]
    rank: int


class Inline:
    """A function that is compiled into the kernels that call it, and is plain Python to any other caller."""

    def __init__(self, function: Callable[..., Any], reorder: bool) -> None:
        functools.update_wrapper(self, function)
        self.py_func = function
        self.reorder = reorder
        #: A Numba dispatcher for callers that check indices, and one for those that do not.
        self.dispatchers: dict[bool, Any] = {}

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self.py_func(*arguments, **named)

    @property
    def _numba_type_(self) -> Any:
        """Tell Numba what to call when compiled code names this object."""
        from .jit.numba_backend import get_inline_dispatcher

        return get_inline_dispatcher(self)._numba_type_


class Kernel(CompiledFunction):
    """A compiled function whose annotations, where it has them, fix its types."""

    def __init__(self, function: Callable[..., Any], reorder: bool, boundscheck: bool) -> None:
        super().__init__(function)
        self.reorder, self.boundscheck = reorder, boundscheck
        if sys.platform != "emscripten":
            defined_kernels.append(self)

    @functools.cached_property
    def dispatcher(self) -> Any:
        from .jit.numba_backend import create_kernel_dispatcher

        return create_kernel_dispatcher(self)

    @property
    def _numba_type_(self) -> Any:
        return self.dispatcher._numba_type_

    @functools.cached_property
    def annotations(self) -> Annotations:
        return read_annotations(self.py_func)

    def bind_arguments(self, arguments: tuple[Any, ...], named: dict[str, Any]) -> tuple[Any, ...]:
        """Convert each scalar to its annotated type, or raise an error that names the argument."""
        values = list(super().bind_arguments(arguments, named))
        for index, (expected, value) in enumerate(zip(self.annotations.parameters, values, strict=False)):
            if isinstance(expected, Array):
                # NumPy's default integer is int64 on the host, so it must also pass for that in the browser.
                dtypes = (expected.dtype, int) if expected.dtype == np.int64 else (expected.dtype,)
                if type(value) is not ndarray or value.dtype not in dtypes or value.ndim != expected.rank:
                    raise self._create_array_error(index, expected, value)
            elif expected and (type(value) is not expected or (type(value) is int and value.bit_length() > 63)):
                values[index] = self._convert_scalar(index, expected, value)
        return tuple(values)

    def _dispatch(self, arguments: tuple[Any, ...]) -> Any:
        result = super()._dispatch(arguments) if sys.platform == "emscripten" else self.dispatcher(*arguments)
        return result if self.annotations.result is None else self.annotations.result(result)

    def _describe_fallback(self, signature: str) -> str:
        return (
            f"{self.py_func.__name__}() runs as plain Python, as the build saw no call like this one: {signature}. "
            "To compile it, annotate each parameter and pass arrays that are contiguous and do not overlap, or make "
            "such a call in the model's first steps."
        )

    def _name_argument(self, index: int) -> str:
        return f"{self.py_func.__name__}(): {self.py_func.__code__.co_varnames[index]}"

    def _convert_scalar(self, index: int, expected: type, value: Any) -> Any:
        if not isinstance(value, SCALAR_TYPES[expected]):
            raise TypeError(f"{self._name_argument(index)} must be {expected.__name__}; got {type(value).__name__}")
        if expected is int and not -(2**63) <= int(value) < 2**63:
            raise OverflowError(f"{self._name_argument(index)} does not fit in 64 bits")
        return expected(value)

    def _create_array_error(self, index: int, expected: Array, value: Any) -> TypeError:
        actual = f"a {value.ndim}-D array of {value.dtype}" if type(value) is ndarray else type(value).__name__
        requirement = f"must be a {expected.rank}-D array of {expected.dtype}"
        return TypeError(f"{self._name_argument(index)} {requirement}; got {actual}")


class Annotations(NamedTuple):
    """The type of each parameter and of the result, or None where the annotation does not fix it."""

    parameters: tuple[Array | type | None, ...]
    result: type | None


def read_annotations(function: Callable[..., Any]) -> Annotations:
    hints = get_type_hints(function)
    parameters = tuple(_read_hint(hints.get(name)) for name in inspect.signature(function).parameters)
    return Annotations(parameters, hints["return"] if hints.get("return") in SCALAR_TYPES else None)


def _read_hint(hint: Any) -> Array | type | None:
    if get_origin(hint) is not ndarray:
        return hint if hint in SCALAR_TYPES else None
    axes, (element,) = get_args(get_args(hint)[0]), get_args(get_args(hint)[1])
    if not axes or ... in axes or element not in np.ScalarType:
        return None
    return Array(np.dtype(element), len(axes))


@overload
def kernel[Function: Callable[..., Any]](function: Function, /) -> Function: ...
@overload
def kernel[Function: Callable[..., Any]](
    *, reorder: bool = False, boundscheck: bool = True
) -> Callable[[Function], Function]: ...
def kernel(function: Any = None, /, *, reorder: bool = False, boundscheck: bool = True) -> Any:
    """Compile a function as `numba.njit` does, with the types of its annotations. It divides by zero as NumPy does.

    Arithmetic keeps IEEE order unless `reorder` is set, which a sum needs in order to vectorise. With
    `boundscheck=False` no index is checked, here or in the `@inline` functions that it calls.
    """
    create = functools.partial(Kernel, reorder=reorder, boundscheck=boundscheck)
    return create(function) if function else create


@overload
def inline[Function: Callable[..., Any]](function: Function, /) -> Function: ...
@overload
def inline[Function: Callable[..., Any]](*, reorder: bool = False) -> Callable[[Function], Function]: ...
def inline(function: Any = None, /, *, reorder: bool = False) -> Any:
    """Let kernels call this function. It takes its types from each call, and may take and return tuples."""
    return Inline(function, reorder) if function else functools.partial(Inline, reorder=reorder)
