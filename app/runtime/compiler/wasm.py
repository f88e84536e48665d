"""Retargets Numba's LLVM output for one signature to a WebAssembly object file."""

import pickle
import re
from pathlib import Path
from typing import Any, NamedTuple

import llvmlite.binding as llvm

from sims.jit.checks import Location, is_model_source
from sims.jit.function import RANDOM_STATE_BYTES

from .boxing import get_class_name
from .entry import BODY_NAME, ENTRY_NAME, FLAGS_PLACEHOLDER, LAYOUT_FLAGS, WRITEABLE_FLAG, EntryGenerator
from .frontend import COMPUTED, get_target_machine, libraries
from .linker import LIBM, TRIPLE

# A loop over many slices of one array needs more overlap checks than LLVM allows by default.
llvm.set_option("", "-runtime-memory-check-threshold=128")
llvm.set_option("", "-vectorize-memory-check-threshold=256")

#: Support functions that are in IR, so that they are inlined.
INLINE_SUPPORT = """
@livefig_random_states = external hidden global ptr
define i64 @livefig_select_size(i64 %host_size, i64 %wasm_size) { ret i64 %wasm_size }
""" + "".join(
    f"""
define ptr @numba_get_{name}_random_state() {{
  %states = load ptr, ptr @livefig_random_states, !invariant.load !{{}}
  %state = getelementptr inbounds i8, ptr %states, i32 {RANDOM_STATE_BYTES * index}
  ret ptr %state
}}"""
    for index, name in enumerate(["py", "np", "internal"])
)
UNRESOLVED_PATTERN = r'^@"\.numba\.unresolved\$(.+?)" = .*$'
#: A function with more lines of IR than this is inlined only if LLVM finds that worthwhile.
MAX_INLINED_LINES = 400


class CompiledVariant(NamedTuple):
    binary: bytes
    listing: str
    #: What sims.jit.function.Variant takes, apart from the signature.
    description: dict[str, Any]


def compile_variant(generator: EntryGenerator, result_type: Any, export_name: str, is_checked: bool) -> CompiledVariant:
    """Generate the entry, and optimise it together with all that it calls."""
    machine = get_target_machine()
    text, errors = _number_errors(str(link_ir(generator, result_type)), is_checked)
    module = llvm.parse_assembly(_prepare_ir(text))
    module.verify()
    _optimise_module(module, machine, inlines_all=not is_checked)
    text = _expand_minimum(_fill_array_flags(str(module), generator))
    module = llvm.parse_assembly(_hoist_constants(text))
    module.get_function(BODY_NAME).linkage = "internal"
    module.get_function(ENTRY_NAME).name = export_name
    description = {"errors": errors, "constants": generator.constants}
    return CompiledVariant(machine.emit_object(module.clone()), str(module), description)


def link_ir(generator: EntryGenerator, result_type: Any) -> Any:
    """Return one module with the entry and every function that it reaches, before any optimisation."""
    context = generator.context
    library = context.codegen().create_library("entry")
    with context.push_code_library(library):
        generator.generate_entry(result_type)
    module = _retarget_ir(str(generator.module))
    dependencies = list(dict.fromkeys([generator.compiled.library, *library._linking_libraries]))
    for dependency in dependencies:
        text = str(dependency._get_module_for_linking())
        module.link_in(_retarget_ir(re.sub(r"^define linkonce_odr", "define weak_odr", text, flags=re.M)))
        # A recursive call with other types refers to its callee by name alone.
        callees = [libraries[name] for name in re.findall(UNRESOLVED_PATTERN, text, flags=re.M)]
        dependencies += [callee for callee in dict.fromkeys(callees) if callee not in dependencies]
    module.link_in(_retarget_ir(INLINE_SUPPORT))
    return module


def _retarget_ir(text: str) -> Any:
    target = f'target datalayout = "{get_target_machine().target_data}"\ntarget triple = "{TRIPLE}"\n'
    return llvm.parse_assembly(target + re.sub(r"^target (datalayout|triple).*$", "", text, flags=re.M))


def _prepare_ir(text: str) -> str:
    """Remove what Numba wrote for the host, or to hold the optimiser back."""
    text = re.sub(r"^attributes .*$", lambda line: re.sub("noinline|optnone", "nounwind", line[0]), text, flags=re.M)
    text = re.sub(r"^  fence .*\n", "", text, flags=re.M)
    # An address on the host becomes a missing symbol, unless it is never used.
    text = re.sub(r'^(@"?numba\.dynamic\.globals\S+) = .*$', r"\1 = external hidden constant ptr", text, flags=re.M)
    # Mutually recursive functions call each other through variables that the host's linker sets.
    text = re.sub(UNRESOLVED_PATTERN, r'@".numba.unresolved$\1" = internal constant ptr @"\1"', text, flags=re.M)
    # A set's destructor declares three parameters and is called with one, which WebAssembly does not allow.
    text = re.sub(r'^(define .*@"?\.dtor\.set\..*\(ptr [^,]+), i64 [^,]+, ptr [^,)]+\)', r"\1)", text, flags=re.M)
    instruction = r"(call [\w ]*?)(float|double) @(ceil|copysign|fabs|floor|rint|sqrt|trunc)f?\("
    text = re.sub(instruction, lambda m: f"{m[1]}{m[2]} @llvm.{m[3]}.{'f32' if m[2] == 'float' else 'f64'}(", text)
    # Nothing reads errno, so a call to the maths library may be moved out of a loop or dropped.
    declaration = rf"^(declare \w+ @(?:{'|'.join(LIBM.split())})f?\([^)]*\)).*$"
    return re.sub(declaration, r"\1 nounwind willreturn memory(none)", text, flags=re.M)


def _number_errors(text: str, has_locations: bool) -> tuple[str, list[list[Any]]]:
    """Replace the address of each pickled exception with its number, from 1, in a list of descriptions."""
    errors: list[list[Any]] = []
    definitions = dict(re.findall(r'^(@"?\.const\.pickle\S+) = (.*)$', text, flags=re.M))

    def replace_address(store: re.Match[str]) -> str:
        data_name = re.findall(r"\{ ptr (@[^,]+),", definitions[store[1]])[0]
        escaped = re.findall(r' c"(.*)"', definitions[data_name])[0].encode()
        pickled = re.sub(rb"\\(\\|..)", lambda m: m[1] if m[1] == b"\\" else bytes([int(m[1], 16)]), escaped)
        error = _describe_error(pickle.loads(pickled), has_locations)
        if error not in errors:
            errors.append(error)
        return f"store ptr inttoptr (i32 {errors.index(error) + 1} to ptr){store[2]}"

    pattern = r'store ptr (@"?\.const\.picklebuf\.[^,]+)(,.*!numba_exception_output)'
    return re.sub(pattern, replace_address, text), errors


def _describe_error(exception: tuple[Any, ...], has_location: bool) -> list[Any]:
    """Return the class's name, each argument as [value] or as [] if it is computed, and the author's line."""
    cls, arguments, position = exception
    # The browser has neither Numba's classes nor those that a function defines.
    cls = next(base for base in (cls or RuntimeError).__mro__ if not re.match(r"numba\b|.*<", get_class_name(base)))
    location = ""
    if has_location and position and is_model_source(position[1]):
        location = str(Location(position[1], position[2], position[0]))
    # Numba's own messages quote the whole path, which a site must not publish.
    values = [
        re.sub(r'\nFile "(.+)", line (\d+), $', lambda m: f" ({Path(m[1]).name}, line {m[2]})", value)
        if isinstance(value, str)
        else value
        for value in arguments or ()
    ]
    return [get_class_name(cls), [[] if value is COMPUTED else [value] for value in values], location]


def _fill_array_flags(text: str, generator: EntryGenerator) -> str:
    """Require an array to be writeable unless LLVM has shown that it is only read."""
    (parameters,) = re.findall(rf"^define .*@{BODY_NAME}\((.*)$", text, flags=re.M)
    read_only = {int(index) for index in re.findall(r"\bread(?:only|none)\b[^%]*%field(\d+)", parameters)}
    for field, array_type in generator.arrays.items():
        flags = LAYOUT_FLAGS[array_type.layout]
        if array_type.mutable and field not in read_only:
            flags |= WRITEABLE_FLAG
        text = re.sub(rf"(@livefig_read_array\(.*i32) {FLAGS_PLACEHOLDER + field},", rf"\1 {flags},", text)
    return text


def _expand_minimum(text: str) -> str:
    """LLVM would call `fmin` and `fmax`, even where `fastmath` has ruled out NaN."""

    def expand_call(call: re.Match[str]) -> str:
        name, value_type, operation, first, second = call.groups()
        condition = f"%{operation}.{name[1:]}"
        comparison = f"  {condition} = fcmp {'olt' if operation == 'min' else 'ogt'} {value_type} {first}, {second}"
        return f"{comparison}\n  {name} = select i1 {condition}, {value_type} {first}, {value_type} {second}"

    call = r"^  (%[\w.]+) = (?:tail )?call [^@\n]*\b(?:fast|nnan)\b[^@\n]*?(float|double) @llvm\.(min|max)num\.\w+"
    return re.sub(rf"{call}\([^,]* (\S+), [^,]* (\S+)\).*$", expand_call, text, flags=re.M)


def _hoist_constants(text: str) -> str:
    """Make each vector constant once, on entry. In a loop, a browser builds one anew each time, in three instructions.

    Passing it through empty assembly keeps LLVM from putting it back.
    """

    def hoist_in_function(function: re.Match[str]) -> str:
        names: dict[tuple[str, str], str] = {}

        def replace_splats(line: re.Match[str]) -> str:
            return re.sub(
                r"splat \(.*?\)", lambda c: names.setdefault((line[1], c[0]), f"%constant{len(names)}"), line[0]
            )

        body = re.sub(r"= f(?:add|sub|mul|div) [a-z ]*(<2 x double>|<4 x float>).*", replace_splats, function[2])
        lines = (f'  {name} = call {kind} asm "", "=r,0"({kind} {value})\n' for (kind, value), name in names.items())
        return function[1] + "".join(lines) + body

    return re.sub(r"^(define .*\n(?:\S.*:.*\n)?)((?s:.*?)^})", hoist_in_function, text, flags=re.M)


def _optimise_module(module: Any, machine: Any, inlines_all: bool) -> None:
    # Once everything is private and inlined, reference counting and unused error paths fold away.
    for function in module.functions:
        if function.name == BODY_NAME:
            function.add_function_attribute("noinline")
        elif not function.is_declaration and function.name != ENTRY_NAME:
            function.linkage = "internal"
            if inlines_all or str(function).count("\n") <= MAX_INLINED_LINES:
                function.add_function_attribute("alwaysinline")
    for variable in module.global_variables:
        if not variable.is_declaration and not variable.name.startswith("llvm."):
            variable.linkage = "internal"
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_vectorization = tuning.slp_vectorization = True
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
