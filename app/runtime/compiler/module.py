"""Compiles every signature of a model's functions, and links them into one module."""

import json
import sys
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from numba.core import types

from sims.jit import numba_backend, simd_intrinsics

from ..cache import compute_digest, get_cached_directory
from . import diagnostics, frontend, functions
from .boxing import UnsupportedTypeError
from .entry import EntryGenerator
from .functions import SCALAR_TYPES, Function, Signature
from .linker import MissingSymbolError, get_support_key, link_module
from .wasm import compile_variant, link_ir

#: The modules that decide what an object file holds.
GENERATORS = [
    Path(__file__).with_stem(name) for name in ("boxing", "entry", "environment", "frontend", "linker", "wasm")
]
TOOLCHAIN = compute_digest(
    *GENERATORS, Path(numba_backend.__file__), Path(simd_intrinsics.__file__), version("numba"), sys.version
)

frontend.install_patches()
functions.install_patches()


class Variant(NamedTuple):
    function: Function
    signature: Signature
    #: Has kernel.o, its optimised IR as kernel.ll, and description.json.
    directory: Path

    @property
    def export_name(self) -> str:
        return f"run_{self.directory.name}"


def format_signature(signature: Signature) -> str:
    """Return a signature as `numba.njit` takes it in a string."""
    return f"({', '.join(map(repr, signature.argument_types))}{',' * (len(signature.argument_types) == 1)})"


def _prepare_entry(function: Function, signature: Signature) -> tuple[EntryGenerator, Any]:
    """Run Numba's compiler. Return the generator of the entry, and the type to convert the result to."""
    dispatcher = function.dispatcher
    if signature.argument_types not in dispatcher.overloads:
        dispatcher.compile(signature.argument_types)
    compiled = dispatcher.overloads[signature.argument_types]
    declared_result = function.source.annotations.result if function.is_kernel else None
    result_type = SCALAR_TYPES[declared_result] if declared_result else compiled.signature.return_type
    return EntryGenerator(compiled, signature.is_declared, signature.may_overlap), result_type


def _describe_type(value_type: Any) -> Any:
    """Return what the name of a type leaves out."""
    if isinstance(value_type, types.Dispatcher):
        dispatcher = value_type.dispatcher
        return functions.get_function_key(dispatcher), numba_backend.compute_fingerprint(dispatcher)
    if isinstance(value_type, types.BaseTuple):
        cls = getattr(value_type, "instance_class", tuple)
        return cls.__module__, cls.__qualname__, getattr(cls, "_fields", None), [*map(_describe_type, value_type)]
    return repr(value_type)


def compile_signature(function: Function, signature: Signature) -> Variant:
    """Return a cached variant, or raise UnsupportedTypeError, or a BuildError that names the line and a remedy."""
    fingerprint = numba_backend.compute_fingerprint(function.source, has_lines=function.is_checked)
    key = compute_digest(TOOLCHAIN, fingerprint, [*map(_describe_type, signature.argument_types)], signature[1:])

    def write_variant(directory: Path) -> None:
        try:
            binary, listing, description = compile_variant(
                *_prepare_entry(function, signature), f"run_{key}", function.is_checked
            )
        except UnsupportedTypeError:
            raise
        except Exception as error:
            raise diagnostics.explain_compile_error(function.py_func, error) from None
        # Code that needs Python objects first checks for Numba's environment, which exists only on the host.
        if "missing Environment" in str(description["errors"]):
            raise diagnostics.explain_object_mode(function.py_func)
        (directory / "kernel.o").write_bytes(binary)
        (directory / "kernel.ll").write_text(listing, "utf-8")
        (directory / "description.json").write_text(json.dumps(description, default=str), "utf-8")

    return Variant(function, signature, get_cached_directory("kernels", key, write_variant))


def compile_functions(
    on_progress: Callable[[str, float], None] = lambda *_: None,
) -> tuple[list[Variant], list[str]]:
    """Return the variants of all the functions defined so far, and a warning for each that must run as plain Python.

    `on_progress` gets a description of each function before it is compiled, and the fraction that are complete.
    """
    variants, warnings = [], []
    all_functions = functions.collect_functions()
    for index, function in enumerate(all_functions):
        on_progress(f"{function.py_func.__name__}, {index + 1} of {len(all_functions)}", index / len(all_functions))
        try:
            signatures = function.get_signatures()
        except NameError as error:
            raise diagnostics.create_refusal(function.py_func, None, str(error)) from None
        for signature in signatures:
            try:
                variants.append(compile_signature(function, signature))
            except UnsupportedTypeError as error:
                warnings.append(diagnostics.describe_unsupported_type(function.py_func, error.args[0]))
    return variants, warnings


def link_variants(variants: list[Variant]) -> Path:
    """Return a cached directory with module.wasm, or raise a BuildError for a symbol that the browser lacks."""
    unique = list({variant.directory: variant for variant in variants}.values())

    def link_selected(selected: list[Variant]) -> bytes:
        return link_module([item.directory / "kernel.o" for item in selected], [item.export_name for item in selected])

    def write_module(directory: Path) -> None:
        try:
            (directory / "module.wasm").write_bytes(link_selected(unique))
        except MissingSymbolError as error:
            listings = {item.directory: (item.directory / "kernel.ll").read_text("utf-8") for item in unique}
            culprit = next((item for item in unique if error.symbol in listings[item.directory]), unique[0])
            module = link_ir(*_prepare_entry(culprit.function, culprit.signature))
            raise diagnostics.explain_missing_symbol(culprit.function.py_func, error.symbol, str(module)) from None

    return get_cached_directory(
        "modules", compute_digest(get_support_key(), [item.export_name for item in unique]), write_module
    )


def describe_variant(variant: Variant) -> dict[str, Any]:
    """Return what the worker needs in order to register a variant."""
    description = json.loads((variant.directory / "description.json").read_text("utf-8"))
    has_address = any(isinstance(item, types.Dispatcher) for item in variant.signature.argument_types)
    signature = "" if has_address else format_signature(variant.signature)
    return {"key": variant.function.key, "export": variant.export_name, "signature": signature, **description}
