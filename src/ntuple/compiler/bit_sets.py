"""Sets of the numbers 0 to 63, held in one integer, for compiled code that users write.

They have what a frozenset has of `for`, `len`, `in`, `|`, `&`, `-`, `==` and truth.
"""

import operator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, overload, register_model

from ntuple.compiler.intrinsics import bit_count, intrinsic

_MASK = ir.IntType(64)


class _Members(types.SimpleIteratorType):
    pass


class _BitSet(types.SimpleIterableType):
    pass


_MEMBERS = _Members("members", types.int64)
_BIT_SET = _BitSet("set", _MEMBERS)
register_model(_BitSet)(lambda manager, kind: models.PrimitiveModel(manager, kind, _MASK))
register_model(_Members)(
    lambda manager, kind: models.PrimitiveModel(manager, kind, _MASK.as_pointer())
)


def _unchanged(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return args[0]


bit_set = intrinsic(lambda typing, mask: (_BIT_SET(types.int64), _unchanged))
_mask = intrinsic(lambda typing, members: (types.int64(_BIT_SET), _unchanged))


@lower_builtin("getiter", _BitSet)
def _start(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return cgutils.alloca_once_value(builder, args[0])


@lower_builtin("iternext", _Members)
@iternext_impl(RefType.UNTRACKED)
def _take_lowest(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    left = builder.load(args[0])
    result.set_valid(builder.icmp_unsigned("!=", left, _MASK(0)))
    result.yield_(builder.cttz(left, ir.IntType(1)(0)))
    builder.store(builder.and_(left, builder.sub(left, _MASK(1))), args[0])


@overload(len, strict=False)
def _length(own: Any) -> Any:
    if own == _BIT_SET:
        return lambda own: bit_count(_mask(own))


@overload(bool, strict=False)
def _truth(own: Any) -> Any:
    if own == _BIT_SET:
        return lambda own: _mask(own) != 0


@overload(operator.contains, strict=False)
def _contains(own: Any, number: Any) -> Any:
    if own == _BIT_SET and isinstance(number, types.Integer):
        return lambda own, number: 0 <= number < 64 and _mask(own) >> number & 1 != 0


def _between_sets(implementation: Any, *operations: Any) -> None:
    for operation in operations:
        overload(operation)(lambda own, other: implementation if own == other == _BIT_SET else None)


_between_sets(lambda own, other: bit_set(_mask(own) | _mask(other)), operator.or_, operator.ior)
_between_sets(lambda own, other: bit_set(_mask(own) & _mask(other)), operator.and_, operator.iand)
_between_sets(lambda own, other: bit_set(_mask(own) & ~_mask(other)), operator.sub, operator.isub)
_between_sets(lambda own, other: _mask(own) == _mask(other), operator.eq)
_between_sets(lambda own, other: _mask(own) != _mask(other), operator.ne)
