"""Vectors of LANES numbers as values in compiled code, with `+`, `-`, `*` and `/`.

Floating-point sums here have the order that the code gives them and are never fused with products,
so IEEE 754 gives them the same bits on any processor, however wide its own vectors.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import types
from numba.extending import models, overload, register_model

from ntuple.compiler.intrinsics import intrinsic

LANES = 16
_INT = ir.IntType(32)


class _Vector(types.Type):
    def __init__(self, element: Any, machine: Any) -> None:
        self.element, self.machine = element, ir.VectorType(machine, LANES)
        super().__init__(f"Vector({element})")


_INTS, _FLOATS = _Vector(types.int32, _INT), _Vector(types.float32, ir.FloatType())
_DOUBLES = _Vector(types.float64, ir.DoubleType())
register_model(_Vector)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.machine))


def _emitting(emit: Callable[..., Any]) -> Any:
    return lambda context, builder, signature, args: emit(builder, *args)


def _place(context: Any, builder: Any, kind: Any, source: Any, index: Any) -> Any:
    """The address of a vector in an array or behind a pointer. Nothing is checked."""
    if isinstance(kind, types.Array):
        source = context.make_array(kind)(context, builder, source).data
    vector = ir.VectorType(context.get_value_type(kind.dtype), LANES)
    return builder.bitcast(builder.gep(source, [index]), vector.as_pointer())


def _shuffled(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INT, len(lanes))(lanes))


def _repeated(builder: Any, number: Any) -> Any:
    single = ir.VectorType(number.type, 1)(None)
    return _shuffled(builder, builder.insert_element(single, number, _INT(0)), [0] * LANES)


@intrinsic
def load(typing: Any, source: Any, index: Any) -> Any:
    """The numbers from this index on. int16 are widened to int32."""

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        loaded = builder.load(_place(context, builder, source, *args), align=1)
        return builder.sext(loaded, _INTS.machine) if source.dtype == types.int16 else loaded

    kind = {types.float32: _FLOATS, types.float64: _DOUBLES}.get(source.dtype, _INTS)
    return kind(source, types.int64), generate


@intrinsic
def store(typing: Any, target: Any, index: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        builder.store(args[2], _place(context, builder, target, *args[:2]), align=1)
        return context.get_dummy_value()

    return (
        (types.void(target, types.int64, vector), generate)
        if target.dtype == vector.element
        else None
    )


@intrinsic
def zeros(typing: Any) -> Any:
    return _FLOATS(), _emitting(lambda builder: _FLOATS.machine(None))


@intrinsic
def rectified(typing: Any, vector: Any) -> Any:
    """max(vector, 0), as float32."""

    def emit(builder: Any, lanes: Any) -> Any:
        zero = _FLOATS.machine(None)
        floats = builder.sitofp(lanes, _FLOATS.machine) if vector == _INTS else lanes
        return builder.select(builder.fcmp_ordered(">", floats, zero), floats, zero)

    return _FLOATS(vector), _emitting(emit)


@intrinsic
def positive_lanes(typing: Any, vector: Any) -> Any:
    """A mask of the floats that are above 0."""

    def emit(builder: Any, floats: Any) -> Any:
        above = builder.fcmp_ordered(">", floats, _FLOATS.machine(None))
        return builder.zext(builder.bitcast(above, ir.IntType(LANES)), ir.IntType(64))

    return types.int64(_FLOATS), _emitting(emit)


@intrinsic
def lanes_up_to(typing: Any, vector: Any, limit: Any) -> Any:
    """A mask of the integers that are at most the limit."""

    def emit(builder: Any, lanes: Any, highest: Any) -> Any:
        within = builder.icmp_signed("<=", lanes, _repeated(builder, highest))
        return builder.zext(builder.bitcast(within, ir.IntType(LANES)), ir.IntType(64))

    return types.int64(_INTS, types.int32), _emitting(emit)


@intrinsic
def if_above(typing: Any, number: Any, limit: Any, chosen: Any, other: Any) -> Any:
    """`chosen if number > limit else other` without a jump, for doubles or vectors of them."""

    def emit(builder: Any, *values: Any) -> Any:
        if number == _DOUBLES:
            values = tuple(
                each if each.type == number.machine else _repeated(builder, each) for each in values
            )
        result = builder.select(builder.fcmp_ordered(">", *values[:2]), *values[2:])
        result.set_metadata("unpredictable", builder.module.add_metadata([]))
        return result

    return number(number, limit, chosen, other), _emitting(emit)


@intrinsic
def sum_of(typing: Any, vector: Any) -> Any:
    """Of the floats, by adding the upper half to the lower until one is left."""

    def emit(builder: Any, terms: Any) -> Any:
        while half := terms.type.count // 2:
            low, high = (_shuffled(builder, terms, [*range(at, at + half)]) for at in (0, half))
            terms = builder.fadd(low, high)
        return builder.extract_element(terms, _INT(0))

    return types.float32(_FLOATS), _emitting(emit)


def _arithmetic(instruction: str, *operations: Any) -> None:
    """Lane by lane. A number on the right stands for a vector of itself."""

    @intrinsic
    def apply(typing: Any, left: Any, right: Any) -> Any:
        def emit(builder: Any, lanes: Any, other: Any) -> Any:
            if right != left:
                other = _repeated(builder, other)
            return getattr(builder, "f" * (left != _INTS) + instruction)(lanes, other)

        return left(left, left if right == left else left.element), _emitting(emit)

    def choose(left: Any, right: Any) -> Any:
        if isinstance(left, _Vector):
            return lambda left, right: apply(left, right)

    for operation in operations:
        overload(operation, strict=False)(choose)


_arithmetic("add", operator.add, operator.iadd)
_arithmetic("sub", operator.sub)
_arithmetic("mul", operator.mul)
_arithmetic("div", operator.truediv)
