"""What slow features have worked out lately, by a 64-bit hash of all that it depends on.

A search asks about thousands of positions in which most seats' plans are the same.
"""

import numpy as np

from ntuple.compiler.jit import Array, Record, inlined, record_type
from ntuple.compiler.vectors import LANES
from ntuple.game.cards import KINDS
from ntuple.game.geometry import VERTEX_SLOTS
from ntuple.game.rules import MAX_SEATS

SETUP_GUESSES = 8

_WORTHS = record_type(
    key=np.int64,
    known=np.int64,  # a mask of the sites
    of_pip=(np.float64, KINDS),
    of_site=(np.float64, VERTEX_SLOTS),
)
_GUESS = record_type(
    open_sites=np.int64, pips=(np.int64, MAX_SEATS), settlements=(np.int64, MAX_SEATS)
)
_MOST_WAYS = 3 * LANES  # four mixes of awards, each with none to eight new settlements
MEMO = record_type(
    # Scratch: the ways that are being compared
    spare=(np.float64, (KINDS, _MOST_WAYS)),
    rolls=(np.float64, _MOST_WAYS),
    costs=(np.int64, _MOST_WAYS),
    ways=(record_type(key=np.int64, quickest=np.int64, shortest=np.int64), 1024),
    times=(record_type(key=np.int64, rolls=np.float64), 2048),
    prospects=(record_type(key=np.int64, best=np.int32, together=np.int32), 512),
    worths=(_WORTHS, 32),
    trails=(record_type(key=np.int64, by_one=np.int32, by_two=np.int32), 512),
    setups=(record_type(key=np.int64, guesses=(_GUESS, SETUP_GUESSES)), 4),
    pairs=(record_type(key=np.int64, of_site=(np.int16, VERTEX_SLOTS)), 128),
)


@inlined
def entry_for(entries: Array, key: int) -> Record:
    """It is about this key only if its `key` is this one."""
    return entries[key & len(entries) - 1]
