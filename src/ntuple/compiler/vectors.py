"""The layers of a small net as vector instructions. They work in compiled code only.

Floating-point sums here have a fixed order and are never fused with products, so IEEE 754 gives
them the same bits on any processor, however wide its vectors.
"""

from typing import Any

from llvmlite import ir
from numba.core import types

from ntuple.compiler.intrinsics import intrinsic

_SHORT, _INT, _FLOAT = ir.IntType(16), ir.IntType(32), ir.FloatType()
_CHAINS = 4  # running sums, because one would wait for each addition in turn


def _pointers(context: Any, builder: Any, signature: Any, args: Any) -> list[Any]:
    """The arguments, with each array replaced by the address of its data."""
    return [
        context.make_array(kind)(context, builder, value).data
        if isinstance(kind, types.Array)
        else value
        for kind, value in zip(signature.args, args, strict=True)
    ]


def _load(builder: Any, data: Any, element: Any, width: int, row: Any = None) -> Any:
    rows = builder.bitcast(data, ir.VectorType(element, width).as_pointer())
    return builder.load(rows if row is None else builder.gep(rows, [row]), align=1)


def _store(builder: Any, vector: Any, data: Any) -> None:
    builder.store(vector, builder.bitcast(data, vector.type.as_pointer()), align=1)


def _lanes(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INT, len(lanes))(lanes))


def _broadcast(builder: Any, value: Any, width: int) -> Any:
    single = builder.insert_element(ir.VectorType(value.type, 1)(None), value, _INT(0))
    return _lanes(builder, single, [0] * width)


def _rectified(builder: Any, floats: Any) -> Any:
    zero = floats.type(None)
    return builder.select(builder.fcmp_ordered(">", floats, zero), floats, zero)


def scaled_row_adder(width: int) -> Any:
    """A compiled `add(sums, table, row, factor)`: int32 sums += factor x a row of int16."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        sums, table, row, factor = _pointers(context, builder, signature, args)
        weights = builder.sext(
            _load(builder, table, _SHORT, width, row), ir.VectorType(_INT, width)
        )
        change = builder.mul(weights, _broadcast(builder, builder.trunc(factor, _INT), width))
        _store(builder, builder.add(_load(builder, sums, _INT, width), change), sums)
        return context.get_dummy_value()

    return intrinsic(
        lambda typing, sums, table, row, factor: (
            types.void(sums, table, types.int64, types.int64),
            generate,
        )
    )


def rectifier(width: int) -> Any:
    """A compiled `rectify(target, sums)`: float32 target = max(int32 sums, 0)."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        target, sums = _pointers(context, builder, signature, args)
        floats = builder.sitofp(_load(builder, sums, _INT, width), ir.VectorType(_FLOAT, width))
        _store(builder, _rectified(builder, floats), target)
        return context.get_dummy_value()

    return intrinsic(lambda typing, target, sums: (types.void(target, sums), generate))


def head_reader(inputs: int, width: int) -> Any:
    """A compiled `read(values, matrix, bias, output)`: max(values @ matrix + bias, 0) @ output.

    All hold float32, and `width` is a power of two.
    """

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        values, matrix, bias, output = _pointers(context, builder, signature, args)
        chains: list[Any] = []
        for row in map(_INT, range(inputs)):
            value = _broadcast(builder, builder.load(builder.gep(values, [row])), width)
            term = builder.fmul(value, _load(builder, matrix, _FLOAT, width, row))
            chains.append(term if len(chains) < _CHAINS else builder.fadd(chains.pop(0), term))
        summed = _load(builder, bias, _FLOAT, width)
        for chain in chains:
            summed = builder.fadd(summed, chain)
        terms = builder.fmul(_rectified(builder, summed), _load(builder, output, _FLOAT, width))
        while half := terms.type.count // 2:
            low, high = (_lanes(builder, terms, [*range(at, at + half)]) for at in (0, half))
            terms = builder.fadd(low, high)
        return builder.extract_element(terms, _INT(0))

    return intrinsic(
        lambda typing, values, matrix, bias, output: (
            types.float32(values, matrix, bias, output),
            generate,
        )
    )
