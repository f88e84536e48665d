"""Dispatches a call in the browser to compiled code, or to plain Python if none accepts its arguments."""

import functools
import inspect
import os
import sys
import zlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from types import MethodType
from typing import Any

import numpy as np

#: The compiled variants of each function, by `get_function_key`. The worker registers them.
variants: defaultdict[str, list[Variant]] = defaultdict(list)
#: The size of Numba's `rnd_state_t`.
RANDOM_STATE_BYTES = 2520
#: The three Mersenne Twisters of compiled code, which all modules share.
RANDOM_STATES = bytearray(3 * RANDOM_STATE_BYTES)


def get_function_key(function: Any, enclosing: tuple[Any, ...] = ()) -> str:
    """Return a name that is the same on the host and in the browser, and differs between closures of one function."""
    function = getattr(function, "py_func", function)
    key = f"{function.__module__}.{function.__qualname__}"
    if function in enclosing:
        return key
    # Lambdas and redefinitions share a qualified name.
    key += f":{function.__code__.co_firstlineno}"
    values = [_describe_constant(cell.cell_contents, (*enclosing, function)) for cell in function.__closure__ or ()]
    return f"{key}({', '.join(values)})" if values else key


def _describe_constant(value: Any, enclosing: tuple[Any, ...]) -> str:
    if inspect.isfunction(getattr(value, "py_func", value)):
        return get_function_key(value, enclosing)
    if isinstance(value, tuple):
        return f"({', '.join(_describe_constant(item, enclosing) for item in value)})"
    if isinstance(value, np.ndarray):
        normalized = value.astype(np.int64) if value.dtype.kind == "i" else value
        return f"{value.shape} {zlib.crc32(normalized.tobytes())}"
    return value.__name__ if inspect.ismodule(value) else repr(value)


def format_type(value: Any) -> str:
    """Return the type of an argument as a Numba signature writes it."""
    if isinstance(value, np.ndarray):
        name = "boolean" if value.dtype == bool else value.dtype.name
        layout = "C" if value.flags.c_contiguous else "F" if value.flags.f_contiguous else "A"
        if not (value.flags.writeable and value.ndim):
            return f"Array({name}, {value.ndim}, '{layout}', readonly={not value.flags.writeable})"
        axes = [":"] * value.ndim
        if layout != "A":
            axes[-(layout == "C")] = "::1"
        return f"{name}[{', '.join(axes)}]"
    if isinstance(value, tuple):
        return f"Tuple(({''.join(f'{format_type(item)}, ' for item in value).rstrip()}))"
    names = {bool: "boolean", np.bool: "boolean", int: "int64", float: "float64", complex: "complex128"}
    return (names | {str: "unicode_type", type(None): "none"}).get(type(value), type(value).__name__)


class Variant:
    """One compiled signature of a function. app/runtime/compiler/support/calls.c calls the methods."""

    #: Checks the arguments, and returns NotImplemented if they do not have this signature.
    call: Callable[..., Any]

    def __init__(self, description: dict[str, Any]) -> None:
        self.key: str = description["key"]
        self.signature: str = description["signature"]
        self.errors: list[list[Any]] = description["errors"]
        self.constants: list[str] = description["constants"]

    def get_scalar_code(self, value: Any) -> int:
        """Return the kind and size of a NumPy scalar or a complex number, or 0 for anything else."""
        if not isinstance(value, np.number | np.bool | complex):
            return 0
        dtype = np.dtype(type(value))
        return ord(dtype.kind) << 8 | dtype.itemsize

    def matches_constant(self, index: int, value: Any) -> bool:
        """Return whether `value` is the compiled function, or an instance of the named tuple, that was compiled for."""
        name = value.key if isinstance(value, CompiledFunction) else f"{type(value).__module__}:{type(value).__name__}"
        return name == self.constants[index]

    def create_named_tuple(self, index: int, values: list[Any]) -> Any:
        return _resolve_class(self.constants[index])(*values)

    def print_values(self, values: list[Any]) -> None:
        print(*values)

    def raise_overflow(self) -> None:
        raise OverflowError(
            f"{self.key.partition(':')[0]}() wrote a value that does not fit to an array of NumPy's default integer, "
            "which has 32 bits in the browser. Create the array with dtype=np.int64."
        )

    def raise_error(self, number: int, values: list[Any]) -> None:
        """Raise the exception with this `number`. The last `values` are its arguments that were computed."""
        if not 0 < number <= len(self.errors):
            raise RuntimeError(f"compiled code failed with error {number}")
        class_name, arguments, location = self.errors[number - 1]
        filled = [argument[0] if argument else values.pop() for argument in reversed(arguments)]
        error = _resolve_class(class_name)(*reversed(filled))
        if location:
            error.add_note(location)
        raise error


def _resolve_class(name: str) -> Any:
    module, _, qualified_name = name.partition(":")
    return functools.reduce(getattr, qualified_name.split("."), sys.modules[module])


def get_runtime_objects() -> tuple[Any, ...]:
    """Return what `livefig_initialize` takes."""
    array_api = sys.modules["numpy._core._multiarray_umath"]._ARRAY_API
    return np.ndarray, int, float, bool, array_api, RANDOM_STATES, int.from_bytes(os.urandom(4))


class CompiledFunction:
    """A function that `numba.njit` or `kernel` has marked."""

    #: How many calls are running as plain Python. Only the outermost is reported.
    _fallback_depth = 0

    def __init__(self, function: Callable[..., Any]) -> None:
        functools.update_wrapper(self, function)
        self.py_func = function
        self._variants: Sequence[Variant] = ()
        self._reported_signatures: set[str] = set()

    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        return self if instance is None else MethodType(self, instance)

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        if not named:
            for variant in self._variants:
                result = variant.call(*arguments)
                if result is not NotImplemented:
                    return result
        return self._dispatch(self.bind_arguments(arguments, named))

    @functools.cached_property
    def key(self) -> str:
        return get_function_key(self.py_func)

    @functools.cached_property
    def _signature(self) -> inspect.Signature:
        return inspect.signature(self.py_func)

    def bind_arguments(self, arguments: tuple[Any, ...], named: dict[str, Any]) -> tuple[Any, ...]:
        """Return a value for each parameter, in order."""
        if not named and len(arguments) == len(self._signature.parameters):
            return arguments
        bound = self._signature.bind(*arguments, **named)
        bound.apply_defaults()
        return (*bound.args, *bound.kwargs.values())

    def _dispatch(self, arguments: tuple[Any, ...]) -> Any:
        self._variants = variants[self.key]
        for variant in self._variants:
            if (result := variant.call(*arguments)) is not NotImplemented:
                return result
        signature = f"({', '.join(map(format_type, arguments))}{',' * (len(arguments) == 1)})"
        if not CompiledFunction._fallback_depth and signature not in self._reported_signatures:
            self._reported_signatures.add(signature)
            print(self._describe_fallback(signature), file=sys.stderr)
        CompiledFunction._fallback_depth += 1
        try:
            return self.run_as_python(arguments)
        finally:
            CompiledFunction._fallback_depth -= 1

    def run_as_python(self, arguments: tuple[Any, ...]) -> Any:
        named = [name for name, item in self._signature.parameters.items() if item.kind is item.KEYWORD_ONLY]
        count = len(arguments) - len(named)
        return self.py_func(*arguments[:count], **dict(zip(named, arguments[count:], strict=True)))

    def _describe_fallback(self, signature: str) -> str:
        signatures = ", ".join(
            f'"{text}"' for text in (*(item.signature for item in self._variants), signature) if text
        )
        return (
            f"{self.py_func.__name__}() runs as plain Python, as the build saw no call with the types {signature}. "
            f"To compile it, make such a call in the model's first steps, or add signatures: @njit([{signatures}])"
        )
