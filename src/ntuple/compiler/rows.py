"""Rows of 32-bit integers as vector instructions. They work in compiled code only."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import types

from ntuple.compiler.intrinsics import intrinsic
from ntuple.compiler.jit import CACHE_LINE, record_type


def line_record_type(**fields: Any) -> np.dtype:
    """A record that fills whole cache lines, so that each of an array starts on one."""
    padding = -record_type(**fields).itemsize % CACHE_LINE or CACHE_LINE
    return record_type(**fields, padding=(np.uint8, padding))


def row_swapper(width: int) -> Any:
    """A compiled `swap(sums, at, table, old, new)`: sums[at] += table[new] - table[old].

    The arrays hold 32-bit integers, and a row has `width` of them, a power of two.
    """
    vector = ir.VectorType(ir.IntType(32), width).as_pointer()

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        sums, table = (
            builder.bitcast(context.make_array(kind)(context, builder, value).data, vector)
            for kind, value in zip(signature.args[:3:2], args[:3:2], strict=True)
        )
        target = builder.gep(sums, [args[1]])
        old, new = (builder.load(builder.gep(table, [row]), align=4) for row in args[3:])
        summed = builder.add(builder.load(target, align=4), builder.sub(new, old))
        builder.store(summed, target, align=4)
        return context.get_dummy_value()

    return intrinsic(
        lambda typing, sums, at, table, old, new: (
            types.void(sums, types.int64, table, types.int64, types.int64),
            generate,
        )
    )
