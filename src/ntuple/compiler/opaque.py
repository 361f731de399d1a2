"""Records behind the methods of a class, for compiled code that must not see their fields."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np
from numba.core import cgutils, types
from numba.extending import models, overload_attribute, overload_method, register_model

from ntuple.compiler.intrinsics import intrinsic
from ntuple.compiler.jit import numba_type


def opaque(interface: type, *records: np.dtype | type[int]) -> Any:
    """A compiled `wrap((record, ...))`, whose result offers what is public in `interface`.

    Only the methods and properties of that class reach the records, through `contents(self)`.
    `int` in place of a record's type stands for an integer.
    """
    inside = types.Tuple(
        [numba_type(each) if isinstance(each, np.dtype) else types.int64 for each in records]
    )
    type_class = type(f"{interface.__name__}Type", (types.Type,), {"inside": inside})
    kind, fields = type_class(interface.__name__), [("inside", inside)]
    register_model(type_class)(lambda manager, _: models.StructModel(manager, kind, fields))
    for name in dir(interface):
        if name.startswith("_"):
            continue
        member = getattr(interface, name)
        if isinstance(member, property):
            overload_attribute(type_class, name)(_always(member.fget))
        else:
            overload_method(type_class, name)(_always(member))

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        wrapped = cgutils.create_struct_proxy(kind)(context, builder)
        wrapped.inside = args[0]
        return wrapped._getvalue()

    return intrinsic(lambda typing, given: (kind(inside), generate))


def _type_contents(typing: Any, wrapped: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return cgutils.create_struct_proxy(wrapped)(context, builder, args[0]).inside

    return wrapped.inside(wrapped), generate


contents = intrinsic(_type_contents)


def _always(implementation: Any) -> Callable[..., Any]:
    """Numba asks which function to compile for given types, of something with its signature."""
    return wraps(implementation)(lambda *arguments, **keywords: implementation)
