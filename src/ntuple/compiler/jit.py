"""The decorator for every compiled function, and the types that such functions are written in."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from functools import cache
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numba.core import config, ir, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.rewrites import Rewrite, register_rewrite

from ntuple.compiler.cache import KernelCache
from ntuple.compiler.linking import link_as_parts

Record: TypeAlias = Any
"""One element of a structured array. Kernels take it by reference and read fields by name."""
Array: TypeAlias = np.ndarray

CACHE_LINE = 64
_Function = TypeVar("_Function", bound=Callable[..., Any])


class Code(IntEnum):
    """An enumeration whose members are plain integers in compiled code, so they can index."""


def record_type(**fields: Any) -> np.dtype:
    """A C-aligned record. Each field is a dtype or a (dtype, shape) pair."""
    return np.dtype(list(fields.items()), align=True)


@cache
def numba_type(dtype: np.dtype) -> Any:
    """Cached, because Numba is slow to describe a nested record."""
    return numba.from_dtype(dtype)


def new_record(dtype: np.dtype) -> Record:
    """A zeroed record, whose fields are attributes in Python as they are in compiled code."""
    memory = np.zeros(dtype.itemsize + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE  # so that a vector load touches one line
    return memory[start : start + dtype.itemsize].view(dtype).view(np.recarray)[0]


def jit(function: _Function) -> _Function:
    """Compile on first use: cached, without the GIL, and unable to allocate.

    Without Numba's runtime (`_nrt`), passing an array costs no reference counting.
    """
    return _kernel(function, inline=False)


def inlined(function: _Function) -> _Function:
    """As `jit`, and copied into each compiled caller. It slows compiling, so measure the gain."""
    return _kernel(function, inline=True)


def hot(function: _Function) -> _Function:
    """As `jit`, for a kernel that is called by address and takes much of the time of a game.

    It is optimised twice, which gains a few percent.
    """
    return _kernel(function, inline=False, is_hot=True)


def jit_alone(function: _Function) -> _Function:
    """As `jit`, with machine code of its own, so that it may recurse."""
    return _kernel(function, inline=False, alone=True)


def _kernel(
    function: _Function, inline: bool, alone: bool = False, is_hot: bool = False
) -> _Function:
    private: dict[str, Any] = {"no_cfunc_wrapper": True, "_nrt": False}
    kernel: Any = numba.njit(nogil=True, error_model="numpy", forceinline=inline, **private)(
        function
    )
    if not alone:
        link_as_parts(kernel, is_hot)
    _compile_once_for_all_integers(kernel)
    kernel._cache = KernelCache(function)
    # Loops here are short, and vectorised lookups in a table are slower than plain ones.
    kernel.compile = _numba_settings(LOOP_VECTORIZE=False)(kernel.compile)
    return cast(_Function, kernel)


@contextmanager
def _numba_settings(**changes: Any) -> Iterator[None]:
    """Change Numba's global settings for our kernels only."""
    with global_compiler_lock:
        settings = vars(config)
        before = {name: settings[name] for name in changes}
        settings.update(changes)
        try:
            yield
        finally:
            settings.update(before)


def _compile_once_for_all_integers(kernel: Any) -> None:
    """Pass integers as int64: Numba would compile a copy for each width and each literal."""
    resolve = kernel.get_call_template

    def widen(kind: Any) -> Any:
        return types.int64 if isinstance(kind, types.Integer) else types.unliteral(kind)

    def resolve_widened(args: Any, keywords: Any) -> Any:
        return resolve(tuple(map(widen, args)), {k: widen(v) for k, v in keywords.items()})

    kernel.get_call_template = resolve_widened


@register_rewrite("before-inference")
class _FoldCodes(Rewrite):
    """Replaces `SomeCode.MEMBER` by its value."""

    def match(self, func_ir: Any, block: Any, typemap: Any, calltypes: Any) -> bool:
        self.block, self.members = block, []
        enums = {}
        for statement in block.find_insts(ir.Assign):
            value = statement.value
            if isinstance(value, (ir.Global, ir.FreeVar)):
                if isinstance(value.value, type) and issubclass(value.value, Code):
                    enums[statement.target.name] = value.value
            elif isinstance(value, ir.Expr) and value.op == "getattr" and value.value.name in enums:
                self.members.append((statement, enums[value.value.name][value.attr]))
            elif isinstance(value, ir.Expr) and value.op == "static_getitem":
                # Numba's own rewrite runs first, and leaves the member as a constant index.
                value.index = int(value.index) if isinstance(value.index, Code) else value.index
        return bool(self.members)

    def apply(self) -> Any:
        for statement, member in self.members:
            statement.value = ir.Const(int(member), statement.loc)
        return self.block


@register_rewrite("after-inference")
class _IndexFromStart(Rewrite):
    """In this package's kernels a computed index never counts from the end, which spares a test.

    Numba leaves the test out for an unsigned index. Its bounds check still reports a negative one.
    """

    def match(self, func_ir: Any, block: Any, typemap: Any, calltypes: Any) -> bool:
        if str(func_ir.func_id.modname).partition(".")[0] == "ntuple":
            for access in (*block.find_exprs("getitem"), *block.find_insts(ir.SetItem)):
                signature = calltypes.get(access)
                if signature and isinstance(signature.args[0], types.Array):
                    array, index, *value = signature.args
                    del calltypes[access]  # Numba refuses to overwrite an entry
                    calltypes[access] = signature.replace(args=(array, _unsigned(index), *value))
        return False  # the statements stay as they are


def _unsigned(index: Any) -> Any:
    if isinstance(index, types.Tuple | types.UniTuple):
        return types.BaseTuple.from_types([_unsigned(part) for part in index.types])
    return types.uintp if isinstance(index, types.Integer) else index
