import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from ntuple.compiler import intrinsics
from ntuple.compiler.jit import jit, record_type

words = st.integers(-(2**63), 2**63 - 1)


@jit
def operations(left, right, shift):
    return (
        intrinsics.bit_count(left),
        intrinsics.lowest_bit(left),
        intrinsics.wrapping_add(left, right),
        intrinsics.wrapping_mul(left, right),
        intrinsics.unsigned_shift(left, shift),
    )


@jit
def move_first_to_second(records):
    intrinsics.assign(records[1], records[0])
    intrinsics.clear(records[0])


@jit
def difference(left, right, start):
    return intrinsics.differing_bytes(left, right, start)


@settings(deadline=None)
@given(words, words, st.integers(0, 63))
def test_integer_operations_equal_pythons_on_64_bits(left, right, shift):
    bits = left % 2**64
    lowest = (bits & -bits).bit_length() - 1 if bits else 64
    expected = [bits.bit_count(), lowest, left + right, left * right, bits >> shift]
    assert [x % 2**64 for x in operations(left, right, shift)] == [x % 2**64 for x in expected]


def test_records_are_copied_and_cleared_whole_and_alone():
    records = np.array([(1, 2), (3, 4), (5, 6)], record_type(small=np.int8, large=np.int64))
    move_first_to_second(records)
    assert records.tolist() == [(0, 0), (1, 2), (5, 6)]


def test_differing_bytes_looks_at_64_from_the_start():
    left, right = np.zeros((2, 80), np.uint8)
    right[[2, 3, 10, 66, 67]] = 1
    assert difference(left, right, 3) % 2**64 == 1 | 1 << 7 | 1 << 63
