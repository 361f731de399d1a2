"""Calling back into Python from compiled code."""

from typing import Any

from numba.core import cgutils, types

from ntuple.compiler.intrinsics import intrinsic


@intrinsic
def call_python(typing: Any, function: Any) -> Any:
    """Call, without arguments, the object whose `id` this is. Keep that object alive.

    The GIL is taken for the call alone. An exception reaches whoever called the compiled code.
    """

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        python = context.get_python_api(builder)
        lock = python.gil_ensure()
        result = python.call_function_objargs(builder.inttoptr(args[0], python.pyobj), ())
        python.decref(result)
        python.gil_release(lock)
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, result)):
            context.call_conv.return_exc(builder)
        return context.get_dummy_value()

    return types.void(types.int64), generate
