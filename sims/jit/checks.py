"""Makes a model's Numba code behave alike on the host and in the browser.

Its indices are checked unless it opts out, an IndexError names the line, `parallel=True` runs serially, and a float
converts to an integer by saturation, with NaN as 0. Numba's and installed packages' functions keep their options.
"""

import functools
import site
from pathlib import Path
from typing import Any, NamedTuple

from llvmlite import ir
from numba.core import callconv, cpu_options, dispatcher, lowering, types
from numba.core import ir as numba_ir
from numba.core.targetconfig import ConfigStack

from . import array_loops
from .patching import patch_attribute

LIBRARY_DIRECTORIES = [Path(dispatcher.__file__).parents[2], *map(Path, site.getsitepackages())]
SIMS_DIRECTORY = Path(__file__).parents[1]


class Location(NamedTuple):
    path: str
    line: int
    function_name: str

    def __str__(self) -> str:
        return f"{Path(self.path).name}, line {self.line}, in {self.function_name}"


@functools.cache
def is_model_source(filename: str) -> bool:
    """Return whether a file is an author's or in `sims`, as opposed to a library's or generated."""
    path = Path(filename)
    is_library = filename.startswith("<") or any(map(path.is_relative_to, LIBRARY_DIRECTORIES))
    return not is_library or path.is_relative_to(SIMS_DIRECTORY)


@functools.cache
def install_patches() -> None:
    """Patch Numba, once."""
    _patch_options()
    _patch_index_errors()
    _patch_float_conversion()
    array_loops.install_patches()


def _patch_options() -> None:
    @patch_attribute(dispatcher._FunctionCompiler, "_customize_flags")
    def customize_flags(original: Any, compiler: Any, flags: Any) -> Any:
        if is_model_source(compiler.py_func.__code__.co_filename):
            flags.boundscheck = compiler.targetoptions.get("boundscheck") is not False
            flags.auto_parallel = cpu_options.ParallelOptions(False)
        return original(compiler, flags)

    @patch_attribute(dispatcher.Dispatcher, "enable_caching")
    def enable_caching(original: Any, function: Any) -> None:
        # `cache=True` could load code that was compiled without these patches.
        if not is_model_source(function.py_func.__code__.co_filename):
            original(function)


def _patch_index_errors() -> None:
    @patch_attribute(lowering.Lower, "lower_inst")
    def lower_instruction(original: Any, lowerer: Any, instruction: Any) -> Any:
        builder, position = lowerer.builder, instruction.loc
        if is_model_source(lowerer.func_ir.loc.filename):
            builder.source_location = Location(position.filename, position.line, lowerer.func_ir.func_id.func_name)
            builder.is_indexing_sequence = _is_indexing_sequence(lowerer, instruction)
        return original(lowerer, instruction)

    @patch_attribute(callconv.CPUCallConv, "return_user_exc")
    def return_exception(
        original: Any,
        convention: Any,
        builder: Any,
        exc: Any,
        exc_args: Any = None,
        loc: Any = None,
        func_name: Any = None,
    ) -> Any:
        if exc is IndexError and exc_args and not loc and _is_checked(convention, builder):
            exc_args = (f"{exc_args[0]} ({builder.source_location})",)
        return original(convention, builder, exc, exc_args, loc, func_name)

    @patch_attribute(callconv.CPUCallConv, "return_status_propagate")
    def propagate_status(original: Any, convention: Any, builder: Any, status: Any) -> Any:
        if _is_checked(convention, builder) and builder.is_indexing_sequence:
            return convention.return_user_exc(builder, IndexError, ("index is out of range",))
        return original(convention, builder, status)


def _is_checked(convention: Any, builder: Any) -> bool:
    return hasattr(builder, "source_location") and bool(convention.context.enable_boundscheck)


def _is_indexing_sequence(lowerer: Any, instruction: Any) -> bool:
    """A typed list or a string is indexed in a function of Numba's, whose error has no line."""
    expression = getattr(instruction, "value", None)
    if isinstance(instruction, numba_ir.SetItem | numba_ir.StaticSetItem):
        container = instruction.target
    elif expression is not None and getattr(expression, "op", None) in {"getitem", "static_getitem"}:
        container, instruction = expression.value, expression
    else:
        return False
    is_static = isinstance(instruction, numba_ir.StaticSetItem) or getattr(instruction, "op", "") == "static_getitem"
    index = instruction.index_var if is_static else instruction.index
    is_integer = isinstance(index, numba_ir.Var) and isinstance(lowerer.typeof(index.name), types.Integer)
    return is_integer and isinstance(lowerer.typeof(container.name), types.ListType | types.UnicodeType)


def _patch_float_conversion() -> None:
    """LLVM leaves NaN and overflow undefined, and x86 and WebAssembly then differ."""
    for operation in ("fptosi", "fptoui"):
        patch_attribute(ir.IRBuilder, operation)(functools.partial(_convert_float, operation))


def _convert_float(operation: str, original: Any, builder: Any, value: Any, target: Any, name: str = "") -> Any:
    flags = ConfigStack.top_or_none()
    is_opted_out = hasattr(builder, "source_location") and flags and not flags.boundscheck
    if is_opted_out or not isinstance(value.type, ir.FloatType | ir.DoubleType):
        return original(builder, value, target, name)
    signature = ir.FunctionType(target, [value.type])
    intrinsic = builder.module.declare_intrinsic(f"llvm.{operation}.sat", [target, value.type], signature)
    return builder.call(intrinsic, [value], name)
