"""Quick hashes, for finding again what was worked out. No random number comes from them."""

from typing import Any

from llvmlite import ir
from numba.core import types

from ntuple.compiler.intrinsics import intrinsic, wrapping_add
from ntuple.compiler.jit import inlined

# From the digits of pi. An input that equals its salt would hide its neighbour; none comes near.
_SALTS = 0x243F6A8885A308D3, 0x13198A2E03707344, 0x452821E638D01377, 0x3F84D5B5B5470917


@intrinsic
def _folded_product(typing: Any, left: Any, right: Any) -> Any:
    """The two halves of the 128-bit product, combined."""

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        wide, word = ir.IntType(128), ir.IntType(64)
        product = builder.mul(*(builder.zext(factor, wide) for factor in args))
        high = builder.lshr(product, wide(64))
        return builder.xor(builder.trunc(product, word), builder.trunc(high, word))

    return types.int64(types.int64, types.int64), generate


@inlined
def hash_of(first: int, second: int, third: int, fourth: int) -> int:
    one = _folded_product(first ^ _SALTS[0], second ^ _SALTS[1])
    other = _folded_product(third ^ _SALTS[2], fourth ^ _SALTS[3])
    return _folded_product(one, _SALTS[2]) ^ wrapping_add(one, _folded_product(other, _SALTS[0]))
