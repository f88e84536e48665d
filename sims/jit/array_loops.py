"""Generates the loops of array expressions and slice assignments in a form that LLVM vectorises.

Numba's own loops decide for each element whether an axis is broadcast. These decide once, and have a version of the
innermost loop for contiguous rows. They also check that the shapes fit, which Numba omits for `a += b`.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any, NamedTuple

from numba.core import cgutils, types
from numba.np import arrayobj, npyimpl

from .patching import patch_attribute


class Operand(NamedTuple):
    """The LLVM values that describe an array, and the Numba type of its elements."""

    data: Any
    shape: Sequence[Any]
    strides: Sequence[Any]
    dtype: Any


def install_patches() -> None:
    patch_attribute(npyimpl, "numpy_ufunc_kernel")(_lower_ufunc)
    patch_attribute(arrayobj, "fancy_setslice")(_lower_slice_assignment)


def _lower_ufunc(
    original: Any, context: Any, builder: Any, signature: Any, values: Any, ufunc: Any, kernel_class: Any
) -> Any:
    result_type = signature.return_type
    is_supported = type(result_type) is types.Array and result_type.ndim and result_type.layout != "F"
    if not (is_supported and hasattr(builder, "source_location")):
        return original(context, builder, signature, values, ufunc, kernel_class)
    helpers = [npyimpl._prepare_argument(context, builder, *pair) for pair in zip(values, signature.args, strict=True)]
    inputs = helpers[: ufunc.nin]
    if len(helpers) > ufunc.nin:
        output = helpers[ufunc.nin]
        context.nrt.incref(builder, result_type, values[ufunc.nin])
    else:
        output = npyimpl._build_array(context, builder, result_type, signature.args, helpers)
    loop_signature = npyimpl._ufunc_loop_sig([output.base_type], [helper.base_type for helper in inputs])
    kernel = kernel_class(context, builder, loop_signature)

    def compute_element(elements: list[Any]) -> Any:
        remaining = iter(elements)
        return kernel.generate(*(next(remaining) if hasattr(item, "ndim") else item.load_data(()) for item in inputs))

    target, *sources = [
        Operand(helper.data, helper.shape, helper.strides, helper.base_type)
        for helper in (output, *inputs)
        if hasattr(helper, "ndim")
    ]
    if len(helpers) > ufunc.nin:
        _check_shapes(context, builder, target, sources)
    _emit_loops(context, builder, target, sources, compute_element)
    return output.return_val


def _lower_slice_assignment(
    original: Any, context: Any, builder: Any, signature: Any, values: Any, index_types: Any, indices: Any
) -> Any:
    array_type, _, source_type = signature.args
    is_basic = not any(isinstance(index_type, types.Array) for index_type in index_types)
    is_supported = isinstance(source_type, types.Number | types.Boolean) or type(source_type) is types.Array
    if not (is_basic and is_supported and hasattr(builder, "source_location")):
        return original(context, builder, signature, values, index_types, indices)
    array = context.make_array(array_type)(context, builder, values[0])
    data, shape, strides = arrayobj.basic_indexing(
        context, builder, array_type, array, index_types, indices, context.enable_boundscheck
    )
    target = Operand(data, shape, strides, array_type.dtype)
    if isinstance(source_type, types.Array):
        _assign_array(context, builder, target, source_type, values[2])
    else:
        element = context.cast(builder, values[2], source_type, target.dtype)
        _emit_loops(context, builder, target, [], lambda _: element)
    return context.get_dummy_value()


def _assign_array(context: Any, builder: Any, target: Operand, source_type: Any, value: Any) -> None:
    source = _describe_array(builder, source_type, context.make_array(source_type)(context, builder, value))
    _check_shapes(context, builder, target, [source])
    # `a[i:j] += b` ends by assigning the slice to itself.
    is_same = cgutils.false_bit
    if (source.dtype, len(source.shape)) == (target.dtype, len(target.shape)):
        pairs = zip(*([item.data, *item.shape, *item.strides] for item in (source, target)), strict=True)
        is_same = reduce(builder.and_, [builder.icmp_unsigned("==", *pair) for pair in pairs])
    with builder.if_then(builder.not_(is_same)):
        extents = [*_compute_extent(context, builder, source), *_compute_extent(context, builder, target)]
        copy_type = source_type.copy(layout="C", readonly=False)
        copy_pointer = cgutils.alloca_once_value(builder, cgutils.get_null_value(context.get_value_type(copy_type)))
        is_overlapping = arrayobj.extents_may_overlap(context, builder, *extents)
        with builder.if_then(is_overlapping, likely=False):
            copy = arrayobj._empty_nd_impl(context, builder, copy_type, source.shape)
            destination = _describe_array(builder, copy_type, copy)
            _emit_loops(context, builder, destination, [source], lambda elements: elements[0], is_hot=False)
            builder.store(copy._getvalue(), copy_pointer)
        copy = context.make_array(copy_type)(context, builder, builder.load(copy_pointer))
        copied = _describe_array(builder, copy_type, copy)
        strides = [builder.select(is_overlapping, *pair) for pair in zip(copied.strides, source.strides, strict=True)]
        source = source._replace(data=builder.select(is_overlapping, copied.data, source.data), strides=strides)
        _emit_loops(
            context,
            builder,
            target,
            [source],
            lambda items: context.cast(builder, items[0], source.dtype, target.dtype),
        )
        context.nrt.decref(builder, copy_type, builder.load(copy_pointer))


def _describe_array(builder: Any, array_type: Any, array: Any) -> Operand:
    shape, strides = (cgutils.unpack_tuple(builder, field, array_type.ndim) for field in (array.shape, array.strides))
    return Operand(array.data, shape, strides, array_type.dtype)


def _get_item_size(context: Any, operand: Operand) -> Any:
    return context.get_constant(types.intp, context.get_abi_sizeof(context.get_data_type(operand.dtype)))


def _compute_extent(context: Any, builder: Any, operand: Operand) -> list[Any]:
    """Return the addresses between which an array lies."""
    start = builder.ptrtoint(operand.data, cgutils.intp_t)
    bounds = [start, builder.add(start, _get_item_size(context, operand))]
    for size, stride in zip(operand.shape, operand.strides, strict=True):
        span = builder.mul(builder.sub(size, size.type(1)), stride)
        is_negative = builder.icmp_signed("<", span, span.type(0))
        bounds = [
            builder.add(bounds[0], builder.select(is_negative, span, span.type(0))),
            builder.add(bounds[1], builder.select(is_negative, span.type(0), span)),
        ]
    return bounds


def _check_shapes(context: Any, builder: Any, target: Operand, sources: list[Operand]) -> None:
    one, is_valid = cgutils.intp_t(1), cgutils.true_bit
    for source in sources:
        for size, expected in zip(reversed(source.shape), [*reversed(target.shape), *[one] * 32], strict=False):
            fits = builder.or_(builder.icmp_signed("==", size, expected), builder.icmp_signed("==", size, one))
            is_valid = builder.and_(is_valid, fits)
    with builder.if_then(builder.not_(is_valid), likely=False):
        location = f" ({builder.source_location})" if context.enable_boundscheck else ""
        message = f"the source array cannot be broadcast to the shape of its destination{location}"
        context.call_conv.return_user_exc(builder, ValueError, (message,))


def _emit_loops(
    context: Any,
    builder: Any,
    target: Operand,
    sources: list[Operand],
    compute_element: Callable[[list[Any]], Any],
    is_hot: bool = True,
) -> None:
    """Set each element of `target` to `compute_element` of the elements of `sources`, which are broadcast to it."""
    zero, one = cgutils.intp_t(0), cgutils.intp_t(1)
    *outer_shape, row_size = target.shape or [one]
    rank, operands = len(outer_shape) + 1, [target, *sources]
    strides = [
        [
            *[zero] * rank,
            *(
                builder.select(builder.icmp_signed("==", size, one), zero, stride)
                for size, stride in zip(operand.shape, operand.strides, strict=True)
            ),
        ][-rank:]
        for operand in operands
    ]

    if rank > 1:
        # Short rows that follow each other, such as an image's pixels, make one long row.
        steps = [builder.icmp_signed("==", stride[-2], builder.mul(stride[-1], row_size)) for stride in strides]
        can_merge = reduce(builder.and_, steps)
        row_size = builder.select(can_merge, builder.mul(row_size, outer_shape[-1]), row_size)
        outer_shape[-1] = builder.select(can_merge, one, outer_shape[-1])

    def emit_row(rows: list[Any], layout: list[int] | None) -> None:
        """`layout` has each operand's stride in elements, if that is known."""
        # Loading a broadcast element before the loop lets LLVM hoist any branch on it.
        invariants = {
            index: context.unpack_value(builder, sources[index].dtype, row, 1)
            for index, row in enumerate(rows[1:])
            if layout and not layout[index + 1]
        }
        with cgutils.for_range(builder, row_size) as loop:
            pointers = [
                builder.gep(row, [loop.index], inbounds=True)
                if layout
                else cgutils.pointer_add(builder, row, builder.mul(loop.index, strides[index][-1]))
                for index, row in enumerate(rows)
            ]
            elements = [
                invariants.get(index) or context.unpack_value(builder, source.dtype, pointers[index + 1], 1)
                for index, source in enumerate(sources)
            ]
            context.pack_value(builder, target.dtype, compute_element(elements), pointers[0], 1)

    def emit_versions(rows: list[Any], layouts: list[list[int]]) -> None:
        if not layouts:
            return emit_row(rows, None)
        tests = [
            builder.icmp_signed("==", stride[-1], _get_item_size(context, operand) if step else zero)
            for operand, stride, step in zip(operands, strides, layouts[0], strict=True)
        ]
        with builder.if_else(reduce(builder.and_, tests)) as (matching, other):
            with matching:
                emit_row(rows, layouts[0])
            with other:
                emit_versions(rows, layouts[1:])

    layouts = [[1] * len(operands)] if is_hot else []
    if is_hot and rank > 1 and len(sources) == 2:
        # A column against a row, as in `x[:, None] - x`.
        layouts += [[1, 0, 1], [1, 1, 0]]
    with cgutils.loop_nest(builder, outer_shape, cgutils.intp_t) as indices:
        offsets = [reduce(builder.add, map(builder.mul, indices, stride[:-1], strict=True), zero) for stride in strides]
        pairs = zip(operands, offsets, strict=True)
        emit_versions([cgutils.pointer_add(builder, operand.data, offset) for operand, offset in pairs], layouts)
