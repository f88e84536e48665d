"""Generates the function through which Python, in the browser, calls one signature of a compiled function.

It is a CPython built-in (METH_FASTCALL), so a call never passes through JavaScript. It checks and unpacks the
arguments, and hands their scalars and pointers to BODY_NAME, whose parameters LLVM can then describe.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.callconv import excinfo_ptr_t

from sims.jit.function import get_function_key

from .boxing import INT32, INT64, POINTER, Boxer, UnsupportedTypeError, call_support, get_class_name, get_type_code

ENTRY_NAME, BODY_NAME = "livefig_entry", "livefig_body"
#: Offsets of `data`, `dimensions` and `strides` in NumPy's PyArrayObject on wasm32.
DATA_OFFSET, SHAPE_OFFSET, STRIDES_OFFSET = 8, 16, 20
LAYOUT_FLAGS, WRITEABLE_FLAG = {"A": 0, "C": 1, "F": 2}, 0x400
#: An array's required flags stand in the IR as this plus the index of its pointer, until it is known what is written.
FLAGS_PLACEHOLDER = 0x5EED0000

#: Rebuilds a Numba value in the body, given its builder and its parameters.
type Packer = Callable[[Any, list[Any]], Any]


class EntryGenerator:
    """`is_declared` lets scalars convert to their parameters' types. Without `may_overlap`, arrays must be disjoint."""

    def __init__(self, compiled: Any, is_declared: bool, may_overlap: bool) -> None:
        self.compiled, self.is_declared, self.may_overlap = compiled, is_declared, may_overlap
        self.context = compiled.target_context
        self.module = self.context.create_module("entry")
        #: The values that the entry passes to the body.
        self.fields: list[Any] = []
        #: The type of each array, by the index of its pointer in `fields`.
        self.arrays: dict[int, Any] = {}
        #: The names of the functions and classes that sims.jit.function.Variant compares or creates.
        self.constants: list[str] = []

    def generate_entry(self, result_type: Any) -> None:
        """Fill `module`. The result is converted to `result_type`."""
        function = ir.Function(self.module, ir.FunctionType(POINTER, [POINTER, POINTER, INT32]), ENTRY_NAME)
        self.builder = builder = ir.IRBuilder(function.append_basic_block())
        variant, arguments, count = function.args
        argument_types = self.compiled.signature.args
        call_support(builder, "livefig_begin_call", variant)
        self._require_condition(builder.icmp_signed("==", count, INT32(len(argument_types))))
        packers = []
        for index, argument_type in enumerate(argument_types):
            packers.append(self._unpack_value(argument_type, self._load_field(arguments, 4 * index, POINTER)))

        actual_type = self.compiled.signature.return_type
        result = cgutils.alloca_once(builder, self.context.get_value_type(actual_type))
        error_number = builder.call(self._generate_body(packers, result.type), [*self.fields, result])
        with builder.if_then(cgutils.is_scalar_zero(builder, error_number), likely=True):
            value = self.context.cast(builder, builder.load(result), actual_type, result_type)
            Boxer(self.context, builder, self.constants).push(result_type, value)
        builder.ret(call_support(builder, "livefig_end_call", error_number, result_type=POINTER))

    def _generate_body(self, packers: list[Packer], result_pointer_type: Any) -> Any:
        """Return a function that calls Numba's, and returns 0 or the number of its error."""
        signature = ir.FunctionType(INT32, [*(field.type for field in self.fields), result_pointer_type])
        body = ir.Function(self.module, signature, BODY_NAME)
        for index, parameter in enumerate(body.args):
            parameter.name = f"field{index}"
            # This lets LLVM vectorise without checking for overlap.
            if index == len(self.fields) or (index in self.arrays and not self.may_overlap):
                parameter.add_attribute("noalias")
        builder = ir.IRBuilder(body.append_basic_block())
        values = [pack_value(builder, list(body.args)) for pack_value in packers]
        compiled = self.compiled
        status, value = self.context.call_internal_no_propagate(builder, compiled.fndesc, compiled.signature, values)
        with builder.if_then(status.is_error, likely=False):
            pointer = builder.select(status.is_user_exc, status.excinfoptr, INT32(-1).inttoptr(excinfo_ptr_t))
            builder.ret(builder.ptrtoint(pointer, INT32))
        builder.store(value, body.args[-1])
        builder.ret(INT32(0))
        return body

    def _load_field(self, pointer: Any, offset: int, value_type: Any) -> Any:
        return self.builder.load(cgutils.pointer_add(self.builder, pointer, offset, value_type.as_pointer()))

    def _require_condition(self, condition: Any) -> None:
        with self.builder.if_then(cgutils.is_null(self.builder, condition), likely=False):
            self.builder.ret(call_support(self.builder, "livefig_reject_call", result_type=POINTER))

    def _call_check(self, name: str, *arguments: Any) -> None:
        self._require_condition(call_support(self.builder, name, *arguments, result_type=INT32))

    def _check_constant(self, value: Any, name: str) -> None:
        self.constants.append(name)
        self._call_check("livefig_check_constant", value, len(self.constants) - 1)

    def _add_fields(self, *values: Any) -> slice:
        self.fields += values
        return slice(len(self.fields) - len(values), len(self.fields))

    def _unpack_value(self, value_type: Any, value: Any) -> Packer:
        match value_type:
            case types.Number() | types.Boolean():
                return self._unpack_scalar(value_type, value)
            case types.Array():
                return self._unpack_array(value_type, value)
            case types.BaseTuple():
                return self._unpack_tuple(value_type, value)
            case types.UnicodeType():
                return self._unpack_string(value)
            case types.Dispatcher():
                self._check_constant(value, get_function_key(value_type.dispatcher))
            case types.NoneType():
                self._call_check("livefig_check_none", value)
            case _:
                raise UnsupportedTypeError(value_type)
        return lambda *_: self.context.get_constant_null(value_type)

    def _unpack_scalar(self, value_type: Any, value: Any) -> Packer:
        context, builder = self.context, self.builder
        wide_type = {types.Float: types.float64, types.Complex: types.complex128}.get(type(value_type), types.int64)
        output = cgutils.alloca_once(builder, context.get_value_type(wide_type))
        self._call_check("livefig_read_scalar", value, get_type_code(value_type), int(self.is_declared), output)
        span = self._add_fields(context.cast(builder, builder.load(output), wide_type, value_type))
        return lambda _, fields: fields[span][0]

    def _unpack_tuple(self, tuple_type: Any, value: Any) -> Packer:
        self._call_check("livefig_check_tuple", value, len(tuple_type))
        if isinstance(tuple_type, types.BaseNamedTuple):
            self._check_constant(value, get_class_name(tuple_type.instance_class))
        packers = [
            self._unpack_value(
                item_type, call_support(self.builder, "PyTuple_GetItem", value, index, result_type=POINTER)
            )
            for index, item_type in enumerate(tuple_type)
        ]
        return lambda builder, fields: self.context.make_tuple(
            builder, tuple_type, [pack_value(builder, fields) for pack_value in packers]
        )

    def _unpack_string(self, value: Any) -> Packer:
        output = cgutils.alloca_once(self.builder, INT32, 3)
        self._require_condition(
            data := call_support(self.builder, "livefig_read_string", value, output, result_type=POINTER)
        )
        span = self._add_fields(data, *(self._load_field(output, 4 * index, INT32) for index in range(3)))

        def pack_value(builder: Any, fields: list[Any]) -> Any:
            string = self.context.make_helper(builder, types.unicode_type)
            string.data, length, string.kind, string.is_ascii = fields[span]
            string.length, string.hash = builder.zext(length, INT64), INT64(-1)
            return string._getvalue()

        return pack_value

    def _unpack_array(self, array_type: Any, value: Any) -> Packer:
        context, rank, code = self.context, array_type.ndim, get_type_code(array_type.dtype)
        self.arrays[len(self.fields)] = array_type
        requirements = code, rank, FLAGS_PLACEHOLDER + len(self.fields), int(self.may_overlap)
        self._require_condition(
            value := call_support(self.builder, "livefig_read_array", value, *requirements, result_type=POINTER)
        )
        offsets = [SHAPE_OFFSET, STRIDES_OFFSET] if array_type.layout == "A" else [SHAPE_OFFSET]
        geometry = [
            self._load_field(self._load_field(value, offset, POINTER), 4 * axis, INT32)
            for offset in offsets
            for axis in range(rank)
        ]
        span = self._add_fields(self._load_field(value, DATA_OFFSET, POINTER), *geometry)

        def pack_value(builder: Any, fields: list[Any]) -> Any:
            data, *geometry = fields[span]
            # The mask tells LLVM that no size is negative.
            shape = [builder.zext(builder.and_(size, INT32(2**31 - 1)), INT64) for size in geometry[:rank]]
            strides = [builder.sext(stride, INT64) for stride in geometry[rank:]]
            if array_type.layout != "A":
                order, strides = (-1 if array_type.layout == "C" else 1), [INT64(code & 0xFF)]
                for size in shape[::order]:
                    strides.append(builder.mul(strides[-1], size, flags=["nuw", "nsw"]))
                strides = strides[:-1][::order]
            array = context.make_array(array_type)(context, builder)
            # With no owner, its reference counting folds away.
            data = builder.bitcast(data, array.data.type)
            context.populate_array(array, data=data, shape=shape, strides=strides, itemsize=code & 0xFF, meminfo=None)
            return array._getvalue()

        return pack_value
