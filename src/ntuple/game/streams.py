"""Counter-based random numbers: a draw depends on its key and its number, and on nothing before."""

from ntuple.compiler.intrinsics import unsigned_shift, wrapping_add, wrapping_mul
from ntuple.compiler.jit import Code, jit


class Stream(Code):
    """What a game's seed is split into."""

    BOARD = 0
    CHANCE = 1
    PLAYERS = 2
    DICE = 3
    DECK = 4
    STEALS = 5


# The constants of SplitMix64 (Steele, Lea and Flood, 2014), as signed integers.
_GOLDEN = 0x9E3779B97F4A7C15 - 2**64
_FIRST = 0xBF58476D1CE4E5B9 - 2**64
_SECOND = 0x94D049BB133111EB - 2**64


@jit
def draw(key: int, number: int) -> int:
    """64 random bits, which also serve as the key of a stream of their own."""
    bits = wrapping_add(key, wrapping_mul(wrapping_add(number, 1), _GOLDEN))
    bits = wrapping_mul(bits ^ unsigned_shift(bits, 30), _FIRST)
    bits = wrapping_mul(bits ^ unsigned_shift(bits, 27), _SECOND)
    return bits ^ unsigned_shift(bits, 31)


@jit
def below(bits: int, limit: int) -> int:
    """Random bits as an integer from 0 to limit - 1, for a limit under 2**23."""
    return unsigned_shift(bits, 24) * limit >> 40


@jit
def fraction(bits: int) -> float:
    """Random bits as a number from 0 up to, but not including, 1."""
    return unsigned_shift(bits, 11) * 2.0**-53
