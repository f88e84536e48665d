"""Finds a model's compiled functions, and the signatures that they are declared or called with."""

import functools
import itertools
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.core import registry, types
from numba.np.ufunc.dufunc import DUFunc

from sims import kernels
from sims.jit import numba_backend
from sims.jit.checks import is_model_source
from sims.jit.function import CompiledFunction, get_function_key
from sims.jit.patching import patch_attribute

SCALAR_TYPES = {int: types.int64, float: types.float64, complex: types.complex128, bool: types.boolean}
INTERNAL_OPTION = "no_cpython_wrapper"


class Signature(NamedTuple):
    argument_types: tuple[Any, ...]
    #: Whether it comes from a decorator or from annotations, as opposed to a call.
    is_declared: bool
    may_overlap: bool


@dataclass
class Function:
    """A function that Python may call."""

    #: A Kernel, a Numba dispatcher or a DUFunc.
    source: Any
    py_func: Callable[..., Any]
    #: Compiles it for any types.
    dispatcher: Any
    traced: dict[Signature, None] = field(default_factory=dict)

    @property
    def is_kernel(self) -> bool:
        return isinstance(self.source, kernels.Kernel)

    @property
    def is_checked(self) -> bool:
        return self.dispatcher.targetoptions.get("boundscheck") is not False

    @property
    def key(self) -> str:
        return get_function_key(self.py_func)

    def get_signatures(self) -> list[Signature]:
        """Return the signatures to compile, in the order in which a call tries them."""
        if not self.dispatcher._can_compile:
            declared = [Signature(tuple(item.args), True, True) for item in self.dispatcher.nopython_signatures]
            declared.sort(key=_get_priority)
            # A call takes the first signature that its scalars convert to. If they decide, exact matches come first.
            arrays = {tuple(item for item in types_ if isinstance(item, types.Array)) for types_, _, _ in declared}
            return [item._replace(is_declared=False) for item in declared if len(arrays) < len(declared)] + declared
        annotated = self._get_annotated_signature()
        if annotated and self.is_kernel:
            return [annotated, *(item for item in self.traced if not _is_covered(item, annotated))]
        traced = sorted(self.traced, key=_get_priority)
        is_needed = annotated and all(item.argument_types != annotated.argument_types for item in traced)
        return [*traced, annotated] if annotated and is_needed else traced

    def _get_annotated_signature(self) -> Signature | None:
        try:
            parameters = kernels.read_annotations(self.py_func).parameters
        except NameError:
            # Numba ignores annotations, so one may name a type that is imported only for a type checker.
            if self.is_kernel:
                raise
            return None
        if None in parameters or isinstance(self.source, DUFunc):
            return None
        argument_types = tuple(
            types.Array(numba.from_dtype(item.dtype), item.rank, "C")
            if isinstance(item, kernels.Array)
            else SCALAR_TYPES[item]  # type: ignore[index]
            for item in parameters
        )
        return Signature(argument_types, True, not self.is_kernel)

    def record_call(self, arguments: tuple[Any, ...]) -> None:
        arrays = list(_find_arrays(arguments))
        may_overlap = not self.is_kernel or any(
            np.may_share_memory(*pair) for pair in itertools.combinations(arrays, 2)
        )
        self.traced[Signature(tuple(map(self.dispatcher.typeof_pyval, arguments)), False, may_overlap)] = None


def _get_priority(signature: Signature) -> tuple[int, ...]:
    """Put the stricter signature first. In the browser, an array of 32-bit integers also passes for 64-bit ones."""
    arrays = [item for item in signature.argument_types if isinstance(item, types.Array)]
    wide_count = sum(item.dtype in (types.int64, types.uint64) for item in arrays)
    return wide_count, signature.may_overlap, sum((item.layout == "A") + (not item.mutable) for item in arrays)


def _is_covered(traced: Signature, annotated: Signature) -> bool:
    """A read-only array is covered if the kernel never writes to it, and if it does the call has failed."""
    writeable = tuple(
        item.copy(readonly=False) if isinstance(item, types.Array) else item for item in traced.argument_types
    )
    return writeable == annotated.argument_types and not traced.may_overlap


def _find_arrays(value: Any) -> Any:
    if isinstance(value, tuple):
        return itertools.chain.from_iterable(map(_find_arrays, value))
    return [value] if isinstance(value, np.ndarray) else []


#: Every function of the current model, by the identity of the object that Python calls.
functions: dict[int, Function] = {}


def find_failed_dispatcher(error: Exception) -> Any:
    """Return the dispatcher that raised `error` while compiling, or None if that is not its cause."""
    frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
    return next((frame.f_locals["self"] for frame in frames if frame.f_code.co_name == "_compile_for_args"), None)


def collect_functions() -> list[Function]:
    """Return the functions defined so far. A kernel's dispatcher, and so its entry here, is created on demand."""
    for kernel in kernels.defined_kernels:
        _ = kernel.dispatcher
    return list(functions.values())


def clear_functions() -> None:
    functions.clear()
    kernels.defined_kernels.clear()


@functools.cache
def install_patches() -> None:
    """Register each function as it is decorated, and record the types of each call from Python."""

    @patch_attribute(numba_backend, "create_kernel_dispatcher")
    def create_kernel_dispatcher(_: Any, kernel: kernels.Kernel) -> Any:
        # This process's IR must not meet the host's disk cache.
        dispatcher = numba_backend.create_dispatcher(kernel, boundscheck=kernel.boundscheck)
        functions[id(dispatcher)] = Function(kernel, kernel.py_func, dispatcher)
        return dispatcher

    @patch_attribute(registry.CPUDispatcher, "__init__")
    def register_dispatcher(original: Any, dispatcher: Any, *arguments: Any, **options: Any) -> None:
        original(dispatcher, *arguments, **options)
        if is_model_source(dispatcher.py_func.__code__.co_filename) and not dispatcher.targetoptions.get(
            INTERNAL_OPTION
        ):
            functions[id(dispatcher)] = Function(dispatcher, dispatcher.py_func, dispatcher)

    @patch_attribute(registry.CPUDispatcher, "__call__")
    def call_dispatcher(original: Any, dispatcher: Any, *arguments: Any, **named: Any) -> Any:
        if not (function := functions.get(id(dispatcher))):
            return original(dispatcher, *arguments, **named)
        # Numba would compile a default as a constant, and the browser passes it as an argument.
        values = CompiledFunction(function.py_func).bind_arguments(arguments, named)
        is_compiled = True
        try:
            return original(dispatcher, *values)
        except Exception as error:
            is_compiled = not find_failed_dispatcher(error)
            raise
        finally:
            if is_compiled:
                function.record_call(values)

    @patch_attribute(numba, "vectorize")
    def vectorize(original: Any, *arguments: Any, **options: Any) -> Any:
        return original(*arguments, **{name: value for name, value in options.items() if name != "target"})

    @patch_attribute(DUFunc, "__call__")
    def call_ufunc(original: Any, ufunc: Any, *arguments: Any, **named: Any) -> Any:
        result = original(ufunc, *arguments, **named)
        if id(ufunc) not in functions:
            parameters = ", ".join(f"argument{index}" for index in range(ufunc.nin))
            source = f"lambda {parameters}: ufunc({parameters})"
            # It takes the file name of the author's function, so that it is compiled as the author's code is.
            py_func = ufunc._dispatcher.py_func
            code = compile("\n" * (py_func.__code__.co_firstlineno - 1) + source, py_func.__code__.co_filename, "eval")
            dispatcher = numba.njit(
                eval(code, {"ufunc": ufunc, "__name__": py_func.__module__}), **{INTERNAL_OPTION: True}
            )
            functions[id(ufunc)] = Function(ufunc, py_func, dispatcher)
        functions[id(ufunc)].record_call(
            tuple(np.asarray(item) if type(item) is list else item for item in arguments[: ufunc.nin])
        )
        return result
