"""Generates the code that turns a Numba value into a Python one, on the stack of support/calls.c."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.cpython.listobj import ListInstance
from numba.np.numpy_support import as_dtype

INT32, INT64, POINTER = ir.IntType(32), ir.IntType(64), cgutils.voidptr_t
#: NumPy's type numbers on wasm32, where `long` has 32 bits.
TYPE_NUMBERS = {"b1": 0, "i1": 1, "u1": 2, "i2": 3, "u2": 4, "i4": 7, "u4": 8, "i8": 9, "u8": 10}
TYPE_NUMBERS |= {"f4": 11, "f8": 12, "c8": 14, "c16": 15}
PUSH_FUNCTIONS = "none bool signed unsigned float complex string array"


class UnsupportedTypeError(Exception):
    """A value of this Numba type cannot pass between Python and compiled code in the browser."""


def call_support(builder: Any, name: str, *arguments: Any, result_type: Any = None) -> Any:
    """Call a C function. A Python int is passed as an `int`, and any pointer as `void *`."""
    values = [INT32(value) if isinstance(value, int) else value for value in arguments]
    values = [builder.bitcast(value, POINTER) if isinstance(value.type, ir.PointerType) else value for value in values]
    signature = ir.FunctionType(result_type or ir.VoidType(), [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), values)


def get_type_code(element_type: Any) -> int:
    """Return a NumPy kind and item size, as support/calls.c packs them."""
    if not isinstance(element_type, types.Number | types.Boolean):
        raise UnsupportedTypeError(element_type)
    dtype = as_dtype(element_type)
    return ord(dtype.kind) << 8 | dtype.itemsize


def get_class_name(cls: type) -> str:
    return f"{cls.__module__}:{cls.__qualname__}"


class Boxer:
    """With `constants`, it boxes a call's result: arrays keep their memory, and named tuples their class."""

    def __init__(self, context: Any, builder: Any, constants: list[str] | None = None) -> None:
        self.context, self.builder, self.constants = context, builder, constants

    def collect_values(self, kind: str, count: Any, class_index: int = 0) -> None:
        count = INT64(count) if isinstance(count, int) else count
        call_support(self.builder, "livefig_collect", ord(kind), count, class_index)

    def push(self, value_type: Any, value: Any) -> None:
        context, builder = self.context, self.builder
        match value_type:
            case types.NoneType():
                call_support(builder, "livefig_push_none")
            case types.Boolean():
                call_support(builder, "livefig_push_bool", builder.zext(value, INT64))
            case types.Integer():
                name, wide_type = ("signed", types.int64) if value_type.signed else ("unsigned", types.uint64)
                call_support(builder, f"livefig_push_{name}", context.cast(builder, value, value_type, wide_type))
            case types.Float():
                call_support(builder, "livefig_push_float", context.cast(builder, value, value_type, types.float64))
            case types.Complex():
                wide = context.cast(builder, value, value_type, types.complex128)
                call_support(builder, "livefig_push_complex", *(builder.extract_value(wide, part) for part in (0, 1)))
            case types.StringLiteral() | types.UnicodeType():
                string = context.cast(builder, value, value_type, types.unicode_type)
                fields = context.make_helper(builder, types.unicode_type, string)
                call_support(builder, "livefig_push_string", fields.data, fields.length, fields.kind)
            case types.Array():
                self._push_array(value_type, value)
            case types.BaseTuple():
                self._push_tuple(value_type, value)
            case types.Optional():
                fields = context.make_helper(builder, value_type, value)
                with builder.if_else(cgutils.as_bool_bit(builder, fields.valid)) as (present, absent):
                    with present:
                        self.push(value_type.type, fields.data)
                    with absent:
                        self.push(types.none, None)
            case types.List():
                self._push_items("l", value_type, value)
            case types.Set() | types.ListType():
                kind = "s" if isinstance(value_type, types.Set) else "l"
                self._push_converted(kind, lambda items: [item for item in items], value_type.dtype, value_type, value)  # noqa: C416
            case types.DictType():
                item_type = types.BaseTuple.from_types([value_type.key_type, value_type.value_type])
                self._push_converted("d", lambda items: list(items.items()), item_type, value_type, value)
            case _:
                raise UnsupportedTypeError(value_type)

    def _push_array(self, array_type: Any, value: Any) -> None:
        builder, code = self.builder, get_type_code(array_type.dtype)
        array = self.context.make_array(array_type)(self.context, builder, value)
        geometry = [*cgutils.unpack_tuple(builder, array.shape), *cgutils.unpack_tuple(builder, array.strides)]
        pointer = cgutils.alloca_once_value(builder, cgutils.pack_array(builder, geometry, INT64))
        description = code, TYPE_NUMBERS[as_dtype(array_type.dtype).str[1:]], array_type.ndim, pointer
        flags = int(array_type.mutable), int(self.constants is not None)
        call_support(builder, "livefig_push_array", array.meminfo, array.data, *description, *flags)

    def _push_tuple(self, tuple_type: Any, value: Any) -> None:
        for index, item_type in enumerate(tuple_type):
            self.push(item_type, self.builder.extract_value(value, index))
        if isinstance(tuple_type, types.BaseNamedTuple) and self.constants is not None:
            self.constants.append(get_class_name(tuple_type.instance_class))
            self.collect_values("n", len(tuple_type), len(self.constants) - 1)
        else:
            self.collect_values("t", len(tuple_type))

    def _push_items(self, kind: str, list_type: Any, value: Any) -> None:
        items = ListInstance(self.context, self.builder, list_type, value)
        with cgutils.for_range(self.builder, items.size) as loop:
            self.push(list_type.dtype, items.getitem(loop.index))
        self.collect_values(kind, items.size)

    def _push_converted(self, kind: str, convert: Any, item_type: Any, value_type: Any, value: Any) -> None:
        """Push a container as the list that `convert` makes of it. A failed allocation leaves that list null."""
        signature = types.List(item_type)(value_type)
        compiled = self.context.compile_subroutine(self.builder, convert, signature, caching=False)
        status, items = self.context.call_internal_no_propagate(self.builder, compiled.fndesc, signature, [value])
        with self.builder.if_else(status.is_ok) as (succeeded, failed):
            with succeeded:
                self._push_items(kind, signature.return_type, items)
            with failed:
                call_support(self.builder, "PyErr_NoMemory", result_type=POINTER)
