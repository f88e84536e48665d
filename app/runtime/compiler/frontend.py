"""Sets Numba up so that the IR of one compilation runs on the host, for tracing, and retargets to WebAssembly."""

import ctypes
import functools
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core import base, callconv, codegen, dispatcher, lowering, types
from numba.core.runtime import nrtdynmod

from sims.jit import checks
from sims.jit.numba_backend import compute_fingerprint
from sims.jit.patching import patch_attribute

from .boxing import INT64, PUSH_FUNCTIONS, Boxer, call_support
from .linker import FEATURES, TRIPLE

#: Stands in an exception's arguments for a value that is computed.
COMPUTED = ...
#: On the host nothing is printed or boxed, and a size is the host's.
IGNORE_CALL = ctypes.CFUNCTYPE(None)(lambda: None)
SELECT_HOST_SIZE = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64, ctypes.c_int64)(lambda host_size, _: host_size)


class Options:
    #: Whether functions are compiled so that the host can call them, which takes longer.
    runs_on_host = False


#: The author's line that makes each call, by the symbols of caller and callee.
call_sites: dict[tuple[str, str], checks.Location] = {}
#: The Numba library that defines each of the author's functions, by its symbol.
libraries: dict[str, Any] = {}
#: The file and first line of each of the author's functions that Numba has compiled.
compiled_definitions: set[tuple[str, int]] = set()


@functools.cache
def get_target_machine() -> Any:
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    features = ",".join(f"+{feature}" for feature in FEATURES)
    target = llvm.Target.from_triple(TRIPLE)
    return target.create_target_machine(cpu="generic", features=features, opt=3, reloc="pic", codemodel="default")


class PortableSize(int):
    """The size on the host of a type that holds pointers, and so has a smaller `wasm_size`."""

    wasm_size: int


@functools.cache
def install_patches() -> None:
    checks.install_patches()
    _patch_compilation()
    _patch_constants()
    _patch_python_calls()
    for name in (*(f"push_{name}" for name in PUSH_FUNCTIONS.split()), "collect"):
        llvm.add_symbol(f"livefig_{name}", ctypes.cast(IGNORE_CALL, ctypes.c_void_p).value)
    llvm.add_symbol("livefig_select_size", ctypes.cast(SELECT_HOST_SIZE, ctypes.c_void_p).value)


def _patch_compilation() -> None:
    #: Results outlive an edit to other code. Their compilers are kept too, since Numba refers to them weakly.
    results: dict[Any, tuple[Any, Any]] = {}

    @patch_attribute(dispatcher._FunctionCompiler, "_compile_core")
    def compile_function(original: Any, compiler: Any, argument_types: Any, result_type: Any) -> Any:
        code = compiler.py_func.__code__
        if not checks.is_model_source(code.co_filename):
            return original(compiler, argument_types, result_type)
        compiled_definitions.add((code.co_filename, code.co_firstlineno))
        settings = repr([compiler.targetoptions, compiler.locals, Options.runs_on_host])
        key = compute_fingerprint(compiler.py_func), settings, tuple(argument_types), result_type
        if key not in results:
            results[key] = original(compiler, argument_types, result_type), compiler
        compiled = results[key][0]
        libraries[compiled.fndesc.mangled_name] = compiled.library
        # Each dispatcher adds its own timers to a result.
        return compiled._replace(metadata=compiled.metadata | {"timers": {}})

    @patch_attribute(dispatcher._FunctionCompiler, "_customize_flags")
    def customize_flags(original: Any, compiler: Any, flags: Any) -> Any:
        if checks.is_model_source(compiler.py_func.__code__.co_filename):
            flags.no_cfunc_wrapper = True
            flags.no_cpython_wrapper |= not Options.runs_on_host
            # The watchdog must be able to run beside an endless loop.
            flags.release_gil = True
        return original(compiler, flags)

    patch_attribute(dispatcher.Dispatcher, "_make_finalizer")(lambda *_: lambda: None)

    @patch_attribute(codegen.JITCodeLibrary, "_finalize_specific")
    def finalize_library(original: Any, library: Any) -> None:
        # Generating the host's machine code alters the IR.
        portable_module = library._final_module.clone()
        original(library)
        library._host_module, library._final_module = library._final_module, portable_module

    @patch_attribute(nrtdynmod, "_define_atomic_inc_dec")
    def define_counter_update(_: Any, module: Any, op: str, ordering: str) -> Any:
        # There is one thread, and LLVM cannot fold atomic operations.
        function = ir.Function(module, ir.FunctionType(INT64, [INT64.as_pointer()]), f"nrt_atomic_{op}")
        builder = ir.IRBuilder(function.append_basic_block())
        count = getattr(builder, op)(builder.load(function.args[0]), INT64(1))
        builder.store(count, function.args[0])
        builder.ret(count)
        return function


def _patch_constants() -> None:
    @patch_attribute(base.BaseContext, "make_constant_array")
    def make_constant_array(original: Any, context: Any, builder: Any, array_type: Any, array: Any) -> Any:
        # Numba would refer to a large or strided array by its address on the host.
        order = "F" if array_type.layout == "F" else "C"
        context = context.subtarget(allow_dynamic_globals=False)
        return original(context, builder, array_type.copy(layout=order), array.copy(order))

    @patch_attribute(base.BaseContext, "get_abi_sizeof")
    def get_size(original: Any, context: Any, llvm_type: Any) -> int:
        size = original(context, llvm_type)
        if isinstance(llvm_type, ir.IntType | ir.FloatType | ir.DoubleType):
            return size
        size = PortableSize(size)
        size.wasm_size = llvm_type.get_abi_size(get_target_machine().target_data)
        return size

    @patch_attribute(ir.IRBuilder, "call")
    def call_function(original: Any, builder: Any, callee: Any, arguments: Any, *rest: Any, **options: Any) -> Any:
        if hasattr(builder, "source_location") and isinstance(callee, ir.Function):
            call_sites.setdefault((builder.function.name, callee.name), builder.source_location)
        # The C code of typed containers copies items by the size that it is given. Elsewhere a larger one is harmless.
        if getattr(callee, "name", "").startswith("numba_"):
            arguments = [_select_size(builder, argument) for argument in arguments]
        return original(builder, callee, arguments, *rest, **options)


def _select_size(builder: Any, value: Any) -> Any:
    if not isinstance(size := getattr(value, "constant", None), PortableSize) or size == size.wasm_size:
        return value
    return call_support(builder, "livefig_select_size", INT64(int(size)), INT64(size.wasm_size), result_type=INT64)


def _patch_python_calls() -> None:
    """Numba's own `print` and computed exception arguments use the C API of a 64-bit Python."""

    @patch_attribute(lowering.Lower, "lower_print")
    def lower_print(_: Any, lowerer: Any, statement: Any) -> None:
        builder, boxer = lowerer.builder, Boxer(lowerer.context, lowerer.builder)
        items = [(lowerer.typeof(item.name), lowerer.loadvar(item.name)) for item in statement.args]
        if statement.vararg:
            rest_type, rest = lowerer.typeof(statement.vararg.name), lowerer.loadvar(statement.vararg.name)
            items += [(item_type, builder.extract_value(rest, index)) for index, item_type in enumerate(rest_type)]
        for item in items:
            boxer.push(*item)
        boxer.collect_values("p", len(items))

    @patch_attribute(callconv.CPUCallConv, "return_dynamic_user_exc")
    def raise_exception(
        _: Any, convention: Any, builder: Any, exc: Any, values: Any, value_types: Any, **options: Any
    ) -> None:
        for value, value_type in zip(values, value_types, strict=True):
            if isinstance(value_type, types.Type):
                Boxer(convention.context, builder).push(value_type, value)
        arguments = tuple(COMPUTED if isinstance(value, ir.Value) else value for value in values)
        convention.return_user_exc(builder, exc, arguments, **options)
