import numpy as np
import pytest

from ntuple.compiler.jit import jit, new_record, record_type
from ntuple.compiler.pointers import Slot, address_of, array_reader, record_reader

PAIR = record_type(count=np.int64, weight=np.float64)
SCORE = Slot(float, PAIR, int)
score, read_pair, read_counts = SCORE.call, record_reader(PAIR), array_reader(np.int16)


@jit
def weighted(pair, bonus):
    return pair.count * pair.weight + bonus


@jit
def refusing(pair, bonus):
    if bonus:
        raise ValueError("no bonus")
    return pair.weight


@jit
def whole(pair, bonus):
    return bonus


@jit
def through_addresses(function, pair, counts):
    return score(function, (read_pair(pair), read_counts(counts)[1]))


def call(function, bonus):
    pair, counts = new_record(PAIR), np.array([0, bonus], np.int16)
    pair.count, pair.weight = 3, 0.5
    return through_addresses(SCORE.address(function), address_of(pair), address_of(counts))


def test_one_compiled_caller_runs_any_function_of_its_slot():
    assert (call(weighted, -7), call(refusing, 0)) == (-5.5, 0.5)
    assert len(through_addresses.signatures) == 1


def test_an_error_comes_back_through_the_pointer():
    with pytest.raises(ValueError, match="no bonus"):
        call(refusing, 1)


def test_a_result_is_converted_to_the_slots_type():
    assert repr(call(whole, 2)) == "2.0"
