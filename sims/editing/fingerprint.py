"""Describes everything that determines a compiled function's behaviour, apart from its position in its file.

Two fingerprints are comparable only within one interpreter. A value of an unknown kind is described by its identity,
so it differs after its module is imported again, and the function runs as plain Python.
"""

import ast
import enum
import opcode
import sys
from collections.abc import Iterator
from functools import lru_cache
from itertools import repeat
from operator import is_
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from sims.jit.function import CompiledFunction
from sims.kernels import Inline, Kernel

from .source_files import Definition, SourceFiles

LOAD_GLOBAL = opcode.opmap["LOAD_GLOBAL"]
SCALAR_TYPES = {type(None), type(...), bool, int, float, complex, str, bytes, range}
#: Stands for a name that a namespace does not have.
UNBOUND = object()


class Inputs:
    """The globals and arrays that a fingerprint has read. A model may change them at any time."""

    def __init__(self) -> None:
        self._namespaces: list[dict[str, Any]] = []
        self._names: list[str] = []
        self._values: list[Any] = []
        self._arrays: list[tuple[np.ndarray, bytes]] = []

    def read_global(self, namespace: dict[str, Any], name: str) -> Any:
        self._namespaces.append(namespace)
        self._names.append(name)
        self._values.append(namespace.get(name, UNBOUND))
        return self._values[-1]

    def read_array(self, array: np.ndarray) -> bytes:
        self._arrays.append((array, array.tobytes()))
        return self._arrays[-1][1]

    @property
    def is_unchanged(self) -> bool:
        """This is read before each call of a kernel, so the loop over globals runs in C."""
        values = map(dict.get, self._namespaces, self._names, repeat(UNBOUND), strict=False)
        is_bound = all(map(is_, values, self._values, strict=True))
        return is_bound and all(array.tobytes() == data for array, data in self._arrays)


class Fingerprint(NamedTuple):
    #: The function's own code and decorator.
    definition: tuple[Any, ...]
    #: That, and every value and function that it reaches.
    contents: tuple[Any, ...]
    inputs: Inputs


class Identity:
    """Equals only an Identity of the same object."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Identity) and self.value is other.value

    def __hash__(self) -> int:
        return id(self.value)


class Fingerprinter:
    def __init__(self, files: SourceFiles) -> None:
        self._files = files
        #: {the text of a `def`: its syntax tree as a string}. Most definitions are the same after an edit.
        self._dumps: dict[str, str] = {}
        self._visited: dict[Any, int] = {}
        self._inputs = Inputs()

    def compute_fingerprint(self, function: CompiledFunction) -> Fingerprint:
        self._visited, self._inputs = {}, Inputs()
        definition = self._describe_code(function.py_func), *self._describe_decorator(function)
        self._visited = {}
        return Fingerprint(definition, tuple(self.describe_value(function)), self._inputs)

    def describe_value(self, value: Any, attribute_names: tuple[str, ...] = ()) -> Iterator[Any]:
        """Yield comparable values that identify `value`. Of a module, only `attribute_names` are described."""
        if type(value) in SCALAR_TYPES:
            # Unlike equality, this distinguishes 1 from 1.0 and 0.0 from -0.0, and NaN equals itself.
            yield repr(value)
        elif isinstance(value, np.ndarray) and not value.dtype.hasobject:
            yield type(value), value.dtype, value.shape, self._inputs.read_array(value)
        elif isinstance(value, np.generic):
            yield value.dtype, value.tobytes()
        elif isinstance(value, np.dtype):
            yield "dtype", repr(value)
        elif isinstance(value, enum.Enum):
            yield value.name
            yield from self.describe_value(type(value))
        elif isinstance(value, tuple):
            yield len(value)
            for item in (type(value), *value):
                yield from self.describe_value(item, attribute_names)
        elif (key := (id(value), attribute_names if isinstance(value, ModuleType) else ())) in self._visited:
            yield "visited", self._visited[key]
        elif isinstance(value, CompiledFunction | Inline | FunctionType | ModuleType | type):
            self._visited[key] = len(self._visited)
            yield from self._describe_object(value, attribute_names)
        else:
            yield from self._describe_option(value)

    def _describe_object(self, value: Any, attribute_names: tuple[str, ...]) -> Iterator[Any]:
        if isinstance(value, CompiledFunction | Inline):
            yield from self._describe_decorator(value)
            yield from self.describe_value(value.py_func)
        elif isinstance(value, ModuleType):
            yield from self._describe_module(value, attribute_names)
        elif not self._files.is_model_module(_get_module_name(value)):
            yield Identity(value)
        elif isinstance(value, FunctionType):
            yield from self._describe_function(value)
        else:
            members = {name: member.value for name, member in getattr(value, "__members__", {}).items()}
            fields = getattr(value, "_fields", None), getattr(value, "_field_defaults", None)
            # Numba reads nothing else of these three kinds of class.
            is_supported = issubclass(value, tuple | enum.Enum | BaseException)
            yield (value.__module__, value.__qualname__) if is_supported else Identity(value)
            yield from self.describe_value((value.__bases__, fields, members))

    def _describe_option(self, value: Any) -> Iterator[Any]:
        """Describe the kinds of value that signatures and the options of a decorator consist of."""
        if type(value) is dict:
            yield from self.describe_value(("dict", *value.items()))
        elif type(value) is list:
            yield from self.describe_value(("list", *value))
        elif type(value) in {set, frozenset} and all(type(item) in SCALAR_TYPES for item in value):
            yield frozenset(map(repr, value))
        elif type(value) is slice:
            yield repr(value)
        elif type(value) is getattr(sys.modules.get("numba"), "Type", None):
            yield from self.describe_value((value.dtype, value.expression))
        else:
            yield Identity(value)

    def _describe_decorator(self, function: CompiledFunction | Inline) -> Iterator[Any]:
        yield type(function)
        options = [vars(function).get(name) for name in ("reorder", "boundscheck", "decorator_arguments")]
        yield from self.describe_value(tuple(options))
        if isinstance(function, Kernel):
            try:
                yield function.annotations
            except Exception:
                # A call raises this error at the reader's line.
                yield Identity(function)

    def _describe_module(self, module: ModuleType, attribute_names: tuple[str, ...]) -> Iterator[Any]:
        is_model_module = self._files.is_model_module(module.__name__)
        yield module.__name__
        for name in attribute_names:
            if is_model_module:
                value = _get_export(module, name)
            elif isinstance(value := vars(module).get(name, UNBOUND), ModuleType):
                # A library gains such an attribute whenever its submodule is first imported.
                continue
            if value is not UNBOUND:
                self._inputs.read_global(vars(module), name)
                yield name
                yield from self.describe_value(value, attribute_names)

    def _describe_function(self, function: FunctionType) -> Iterator[Any]:
        code, namespace = function.__code__, function.__globals__
        global_names, all_names = _list_names(code)
        yield self._describe_code(function), code.co_freevars, global_names
        values: list[Any] = [function.__defaults__, function.__kwdefaults__]
        for cell in function.__closure__ or ():
            try:
                values.append(cell.cell_contents)
            except ValueError:
                values.append(UNBOUND)
        values += [self._inputs.read_global(namespace, name) for name in global_names]
        yield from self.describe_value(tuple(values), all_names)

    def _describe_code(self, function: Any) -> Any:
        """Bytecode depends on docstrings and line breaks, so a `def` that the reader can edit is compared as a tree."""
        code, file = function.__code__, self._files.find_file(function)
        if not (file and (node := file.definitions.get((code.co_name, code.co_firstlineno)))):
            return _describe_bytecode(code)
        text = "\n".join(file.lines[node.lineno - 1 : node.end_lineno])
        if text not in self._dumps:
            self._dumps[text] = "".join(map(ast.dump, list_significant_nodes(node)))
        return self._dumps[text]


def list_significant_nodes(node: Definition) -> list[ast.AST]:
    """Return the parameters and the statements of a `def`, without its docstring."""
    return [node.args, *node.body[ast.get_docstring(node, clean=False) is not None :]]


def _get_export(module: ModuleType, name: str) -> Any:
    """A package may export a name lazily, from a module that the site does not have."""
    try:
        return getattr(module, name)
    except AttributeError, ImportError:
        return UNBOUND


def _get_module_name(value: Any) -> str:
    return value.__globals__.get("__name__", "") if isinstance(value, FunctionType) else value.__module__


def _describe_bytecode(code: CodeType) -> tuple[Any, ...]:
    constants = [_describe_bytecode(item) if isinstance(item, CodeType) else repr(item) for item in code.co_consts]
    signature = code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount, code.co_flags, code.co_varnames
    return code.co_code, code.co_exceptiontable, code.co_names, signature, *constants


@lru_cache(maxsize=4096)
def _list_names(code: CodeType) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return the globals that `code` and its nested functions load, and all of their names, attributes included."""
    global_names, all_names, argument = set(), set(code.co_names), 0
    # `dis.get_instructions` would take most of the time of a run.
    for operation, byte in zip(code.co_code[::2], code.co_code[1::2], strict=True):
        argument |= byte
        if operation == LOAD_GLOBAL:
            global_names.add(code.co_names[argument >> 1])
        argument = argument << 8 if operation == opcode.EXTENDED_ARG else 0
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            nested_globals, nested_names = _list_names(constant)
            global_names.update(nested_globals)
            all_names.update(nested_names)
    return tuple(sorted(global_names)), tuple(sorted(all_names))
