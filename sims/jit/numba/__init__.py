"""The browser's `numba`. Its decorators bind a function to the code that the build compiled for it."""

import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np

from sims.jit.function import CompiledFunction

prange = range


def _decorate(cls: type[CompiledFunction], first: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    """Signatures and options have had their effect in the build. They are stored so that an edit to them is seen."""
    is_function = hasattr(first, "__code__")

    def create(function: Callable[..., Any]) -> CompiledFunction:
        compiled = cls(function)
        vars(compiled)["decorator_arguments"] = None if is_function else first, arguments, options
        return compiled

    return create(first) if is_function else create


def jit(function: Any = None, *arguments: Any, **options: Any) -> Any:
    return _decorate(CompiledFunction, function, arguments, options)


njit = jit


class VectorizedFunction(CompiledFunction):
    """A function of scalars that broadcasts over arrays."""

    def __call__(self, *arguments: Any, out: Any = None) -> Any:
        count = self.py_func.__code__.co_argcount
        result = super().__call__(*(np.asarray(item) if type(item) is list else item for item in arguments[:count]))
        if (out := arguments[count] if len(arguments) > count else out) is None:
            return result
        out[...] = result
        return out

    def run_as_python(self, arguments: tuple[Any, ...]) -> Any:
        # np.vectorize would take the type of every result from the first.
        return np.array(np.asarray(np.frompyfunc(self.py_func, len(arguments), 1)(*arguments)).tolist())[()]


def vectorize(function: Any = None, *arguments: Any, **options: Any) -> Any:
    return _decorate(VectorizedFunction, function, arguments, options)


class Type:
    """Stands for any Numba type in a signature. A numeric one also works as a cast, and as a dtype."""

    def __init__(self, dtype: Any = object, expression: Any = None) -> None:
        self.dtype, self.expression = np.dtype(dtype), expression

    def __getitem__(self, axes: Any) -> Type:
        return Type(expression=(self, axes))

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        is_cast = len(arguments) == 1 and not (self.dtype.hasobject or isinstance(arguments[0], Type))
        return np.asarray(arguments[0]).astype(self.dtype)[()] if is_cast else Type(object, (self, arguments, options))


class Dict(dict[Any, Any]):
    @classmethod
    def empty(cls, *_: Any, **__: Any) -> Dict:
        return cls()


class List(list[Any]):
    @classmethod
    def empty_list(cls, *_: Any, **__: Any) -> List:
        return cls()


def register_jitable(function: Callable[..., Any] | None = None, **_: Any) -> Any:
    return function or register_jitable


def literal_unroll(container: Any) -> Any:
    return container


def _create_module(name: str, members: dict[str, Any]) -> ModuleType:
    module = sys.modules[f"{__name__}.{name}"] = ModuleType(f"{__name__}.{name}")
    vars(module).update(members)
    return module


_NUMERIC_NAMES = "int8 int16 int32 int64 uint8 uint16 uint32 uint64 float32 float64 complex64 complex128"
_TYPES = {
    **{name: Type(name) for name in [*_NUMERIC_NAMES.split(), "b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8"]},
    **{name: Type(name) for name in ["f4", "f8", "c8", "c16", "double", "byte", "intc", "uintc"]},
    **{"boolean": Type(bool), "bool_": Type(bool), "intp": Type("i8"), "int_": Type("i8"), "uintp": Type("u8")},
    **dict.fromkeys(["void", "none", "optional"], Type()),
}
_CONSTRUCTORS = "Array Tuple UniTuple NamedTuple NamedUniTuple List ListType DictType Set Optional unicode_type string"
globals().update(_TYPES)
types = _create_module("types", _TYPES | {name: Type(object, name) for name in _CONSTRUCTORS.split()})
core = _create_module("core", {"types": types, "__path__": []})
sys.modules[f"{__name__}.core.types"] = types
typed = _create_module("typed", {"Dict": Dict, "List": List})
extending = _create_module("extending", {"register_jitable": register_jitable})
