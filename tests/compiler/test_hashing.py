from itertools import product

import numpy as np

from ntuple.compiler.hashing import hash_of


def test_inputs_that_differ_in_a_bit_or_two_get_their_own_hashes_and_spread_over_the_slots():
    bits = [0, *(1 << np.arange(64)).tolist()]
    inputs = {
        tuple(np.roll([one, 0, other, 0] if apart else [one, other, 0, 0], shift).tolist())
        for one, other, apart, shift in product(bits, bits, (False, True), range(4))
    }
    hashes = np.array([hash_of(*each) for each in inputs])
    assert len(set(hashes)) == len(inputs)
    for slots in (hashes & 63, hashes >> 58 & 63):
        assert np.bincount(slots).max() < 1.25 * len(inputs) / 64
