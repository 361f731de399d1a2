"""Machine operations that Python has no spelling for. They work in compiled code only."""

from typing import Any

from llvmlite import ir
from numba import extending
from numba.core import cgutils, types

# Numba's own annotation keeps the typing context as a parameter, which callers never pass.
intrinsic: Any = extending.intrinsic

_FALSE = ir.IntType(1)(0)


def _integer_operation(arity: int, emit: Any) -> Any:
    signature = types.int64(*[types.int64] * arity)

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return emit(builder, *args)

    if arity == 1:
        return intrinsic(lambda typing, value: (signature, generate))
    return intrinsic(lambda typing, left, right: (signature, generate))


bit_count = _integer_operation(1, lambda builder, mask: builder.ctpop(mask))
lowest_bit = _integer_operation(1, lambda builder, mask: builder.cttz(mask, _FALSE))
# Numba lets LLVM assume that signed arithmetic never overflows; hashes need it to wrap.
wrapping_add = _integer_operation(2, lambda builder, left, right: builder.add(left, right))
wrapping_mul = _integer_operation(2, lambda builder, left, right: builder.mul(left, right))
unsigned_shift = _integer_operation(2, lambda builder, value, by: builder.lshr(value, by))


@intrinsic
def either(typing: Any, condition: Any, chosen: Any, other: Any) -> Any:
    """`chosen if condition else other` without a jump, for a condition that is hard to predict."""
    kind = typing.unify_types(types.unliteral(chosen), types.unliteral(other))

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        result = builder.select(*args)
        result.set_metadata("unpredictable", builder.module.add_metadata([]))
        return result

    return kind(types.boolean, kind, kind), generate


@intrinsic
def assign(typing: Any, target: Any, source: Any) -> Any:
    """Copy one record over another of the same type."""
    if not isinstance(target, types.Record) or target != source:
        return None

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        cgutils.raw_memmove(builder, args[0], args[1], ir.IntType(64)(target.size), 1)
        return context.get_dummy_value()

    return types.void(target, source), generate


@intrinsic
def clear(typing: Any, target: Any) -> Any:
    """Set every field of a record to zero."""

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        cgutils.memset(builder, args[0], ir.IntType(64)(target.size), 0)
        return context.get_dummy_value()

    return types.void(target), generate


def row_adder(width: int) -> Any:
    """A compiled `add(target, start, table, rows)`: target = start + the table's rows.

    The arrays hold 32-bit integers, a row has `width` of them, and `rows` is a tuple of indexes.
    """
    vector = ir.VectorType(ir.IntType(32), width).as_pointer()

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        target, start, table = (
            builder.bitcast(context.make_array(kind)(context, builder, value).data, vector)
            for kind, value in zip(signature.args[:3], args[:3], strict=True)
        )
        summed = builder.load(start, align=4)
        for row in cgutils.unpack_tuple(builder, args[3]):
            summed = builder.add(summed, builder.load(builder.gep(table, [row]), align=4))
        builder.store(summed, target, align=4)
        return context.get_dummy_value()

    return intrinsic(
        lambda typing, target, start, table, rows: (
            types.void(target, start, table, rows),
            generate,
        )
    )


@intrinsic
def differing_bytes(typing: Any, left: Any, right: Any, start: Any) -> Any:
    """A mask of where two byte arrays differ, over the 64 bytes from `start`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = ir.VectorType(ir.IntType(8), 64)
        loaded = []
        for kind, value in zip(signature.args[:2], args[:2], strict=True):
            first = builder.gep(context.make_array(kind)(context, builder, value).data, [args[2]])
            loaded.append(builder.load(builder.bitcast(first, vector.as_pointer()), align=1))
        return builder.bitcast(builder.icmp_unsigned("!=", *loaded), ir.IntType(64))

    return types.int64(left, right, types.int64), generate
