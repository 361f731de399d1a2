"""Functions and data reached by address.

A kernel that calls through an address is compiled without its callee. That makes players, leaves
and switches pluggable, and keeps a change to one from recompiling the others.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba.core import cgutils, types

from ntuple.compiler.intrinsics import intrinsic
from ntuple.compiler.jit import Array, Record, numba_type


def address_of(data: Array | Record) -> int:
    """Where an array or a record lives. Keep it alive for as long as the address is used."""
    if isinstance(data, np.void):
        data = np.frombuffer(data.data, np.uint8)
    return int(data.ctypes.data)


@intrinsic
def record_address(typing: Any, record: Any) -> Any:
    """`address_of` for compiled code."""

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.ptrtoint(args[0], context.get_value_type(types.int64))

    return types.int64(record), generate


def record_reader(dtype: np.dtype) -> Any:
    """A compiled `read(address)` that gives the record of this type stored there."""
    kind = numba_type(dtype)

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], context.get_value_type(kind))

    return intrinsic(lambda typing, address: (kind(types.int64), generate))


def array_reader(dtype: Any) -> Any:
    """A compiled `read(address)` that gives the array of this type stored there, unchecked."""
    kind = types.CPointer(numba_type(np.dtype(dtype)))

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], context.get_value_type(kind))

    return intrinsic(lambda typing, address: (kind(types.int64), generate))


class Slot:
    """The signature of a pluggable function: `int`, `float`, None or a record dtype for each part.

    Python takes `slot.address(function)`; compiled code runs `slot.call(address, (arguments,))`,
    with `call` bound to a global name first.
    """

    def __init__(self, returns: Any, *arguments: Any) -> None:
        simple = {int: types.int64, float: types.float64, None: types.none}
        result, *parts = (
            numba_type(part) if isinstance(part, np.dtype) else simple[part]
            for part in (returns, *arguments)
        )
        self._signature = result(*parts)

        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            given = zip(
                cgutils.unpack_tuple(builder, args[1]), signature.args[1], parts, strict=True
            )
            values = [context.cast(builder, value, kind, part) for value, kind, part in given]
            convention = context.call_conv
            pointer = convention.get_function_type(result, parts).as_pointer()
            status, value = convention.call_function(
                builder, builder.inttoptr(args[0], pointer), result, parts, values
            )
            with cgutils.if_unlikely(builder, status.is_error):
                convention.return_status_propagate(builder, status)
            return value

        self.call = intrinsic(lambda typing, address, args: (result(types.int64, args), generate))
        self._addresses: dict[Any, int] = {}

    def address(self, function: Callable[..., Any]) -> int:
        """Compile a `jit` function for this slot and say where its code is."""
        if function not in self._addresses:
            kernel: Any = function
            kernel.compile(self._signature)
            compiled = kernel.overloads[self._signature.args]
            if compiled.signature.return_type != self._signature.return_type:
                raise TypeError(f"{kernel.__name__} must return {self._signature.return_type}")
            name = compiled.fndesc.llvm_func_name
            self._addresses[function] = compiled.library.get_pointer_to_function(name)
        return self._addresses[function]
