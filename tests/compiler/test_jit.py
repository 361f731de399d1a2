import numpy as np
import pytest
from numba.core.errors import NumbaError

from ntuple.compiler import cache, linking
from ntuple.compiler.jit import Code, jit, new_record, record_type


class Suit(Code):
    CLUBS = 0
    HEARTS = 1


def test_codes_index_arrays_and_records_are_passed_by_reference():
    @jit
    def deal(record):
        record.cards[Suit.HEARTS] += 3

    record = new_record(record_type(cards=(np.int8, 2)))
    deal(record)
    assert record.cards.tolist() == [0, 3]


def test_a_callee_is_compiled_once_for_integers_of_any_width(monkeypatch):
    compiled, compile_part = [], linking._compile_part
    monkeypatch.setattr(cache, "cache_folder", lambda source: None)
    monkeypatch.setattr(
        linking, "_compile_part", lambda *given: compiled.append(given) or compile_part(*given)
    )

    @jit
    def double(value):
        return 2 * value

    @jit
    def caller(small):
        return double(small[0]) + double(1) + double(2)

    assert caller(np.array([100], np.int8)) == 206
    assert [kernel for kernel, _ in compiled] == [double]
    assert not double.signatures, "it needed no machine code of its own"
    assert double(4) == 8


def test_a_kernel_cannot_allocate():
    @jit
    def allocate():
        return np.zeros(3).sum()

    with pytest.raises(NumbaError, match="zeros"):
        allocate()
