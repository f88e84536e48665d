"""Registers the types in `sims.lanes` with Numba, as LLVM vectors. The browser never imports this."""

import math
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable


class LanesType(types.Type):
    """The Numba type of a 128-bit vector of floats."""

    def __init__(self, item: Any, element_type: Any) -> None:
        self.item, self.vector = item, ir.VectorType(element_type, 128 // item.bitwidth)
        super().__init__(f"{item}x{self.vector.count}")


PAIR, QUAD = LanesType(types.float64, ir.DoubleType()), LanesType(types.float32, ir.FloatType())
#: The lanes that each type of array holds.
LANES_TYPES = {types.float64[::1]: PAIR, types.float32[::1]: QUAD}
register_model(LanesType)(lambda manager, value_type: models.PrimitiveModel(manager, value_type, value_type.vector))


def _build_vector(context: Any, builder: Any, lanes_type: LanesType, value_types: Any, values: Any) -> Any:
    vector = lanes_type.vector(ir.Undefined)
    for lane, (value_type, value) in enumerate(zip(value_types, values, strict=True)):
        vector = builder.insert_element(
            vector, context.cast(builder, value, value_type, lanes_type.item), cgutils.int32_t(lane)
        )
    return vector


def _get_vector_pointer(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Return a pointer to consecutive elements. With bounds checks on, the first and the last are checked."""
    value_type, array = signature.args[0], context.make_array(signature.args[0])(context, builder, values[0])
    start, vector = context.cast(builder, values[1], signature.args[1], types.intp), LANES_TYPES[value_type].vector
    first, _ = (
        cgutils.get_item_pointer(context, builder, value_type, array, [index], boundscheck=context.enable_boundscheck)
        for index in (start, builder.add(start, start.type(vector.count - 1)))
    )
    return builder.bitcast(first, vector.as_pointer())


def _is_vector_access(vector: Any, start: Any) -> bool:
    return vector in LANES_TYPES and isinstance(start, types.Integer)


@intrinsic
def lanes(_: Any, first: Any, second: Any) -> Any:
    return PAIR(first, second), lambda context, builder, call, values: _build_vector(
        context, builder, PAIR, call.args, values
    )


@intrinsic
def four(_: Any, value: Any) -> Any:
    return QUAD(value), lambda context, builder, call, values: _build_vector(
        context, builder, QUAD, call.args * 4, [*values] * 4
    )


@intrinsic
def load(_: Any, vector: Any, start: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(
            _get_vector_pointer(context, builder, signature, values), align=4, typ=signature.return_type.vector
        )

    return (LANES_TYPES[vector](vector, start), emit) if _is_vector_access(vector, start) else None


@intrinsic
def store(_: Any, vector: Any, start: Any, items: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.store(values[2], _get_vector_pointer(context, builder, signature, values), align=4)
        return context.get_dummy_value()

    return (types.none(vector, start, LANES_TYPES[vector]), emit) if _is_vector_access(vector, start) else None


@type_callable(operator.getitem)
def _type_lane(_: Any) -> Any:
    return lambda a, lane: a.item if isinstance(a, LanesType) and isinstance(lane, types.Integer) else None


@lower_builtin(operator.getitem, LanesType, types.Integer)
def _lower_lane(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.extract_element(*values)


def _register_unary(function: Any, emit: Callable[..., Any]) -> None:
    type_callable(function)(lambda _: lambda a: a if isinstance(a, LanesType) else None)
    lower_builtin(function, LanesType)(lambda context, builder, signature, values: emit(builder, *values))


def _register_binary(function: Any, emit: Callable[..., Any]) -> None:
    """Define an operation on lanes. A scalar operand is broadcast to every lane."""

    def typer(a: Any, b: Any) -> Any:
        others = {value_type for value_type in (a, b) if not isinstance(value_type, types.Float | types.Integer)}
        return others.pop() if others in ({PAIR}, {QUAD}) else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes_type, operands = signature.return_type, zip(signature.args, values, strict=True)
        lane_count = lanes_type.vector.count
        return emit(
            builder,
            *(
                v
                if t == lanes_type
                else _build_vector(context, builder, lanes_type, [t] * lane_count, [v] * lane_count)
                for t, v in operands
            ),
        )

    type_callable(function)(lambda _: typer)
    for value_types in ((LanesType, LanesType), (LanesType, types.Number), (types.Number, LanesType)):
        lower_builtin(function, *value_types)(lower)


def _create_intrinsic_emitter(name: str) -> Callable[..., Any]:
    def emit(builder: Any, a: Any) -> Any:
        value_type, full_name = ir.FunctionType(a.type, [a.type]), f"llvm.{name}.v{a.type.count}f{128 // a.type.count}"
        return builder.call(cgutils.get_or_insert_function(builder.module, value_type, full_name), [a])

    return emit


_register_unary(operator.neg, ir.IRBuilder.fneg)
_register_unary(abs, _create_intrinsic_emitter("fabs"))
_register_unary(math.sqrt, _create_intrinsic_emitter("sqrt"))
_register_binary(min, lambda builder, a, b: builder.select(builder.fcmp_ordered("<", b, a), b, a))
_register_binary(max, lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), b, a))
for _name, _emit in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    for _prefix in ("", "i"):
        _register_binary(getattr(operator, _prefix + _name), getattr(ir.IRBuilder, _emit))
