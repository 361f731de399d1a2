"""What slow features have worked out lately, by a 64-bit hash of all that it depends on.

A search asks about thousands of positions in which most seats' plans are the same.
"""

import numpy as np

from ntuple.compiler.jit import Record, jit, record_type

_ENTRIES = 256
MEMO = record_type(
    entries=(record_type(key=np.int64, first=np.int64, second=np.int64), _ENTRIES),
    times=(record_type(key=np.int64, rolls=np.float64), _ENTRIES),
)


@jit
def entry_for(memo: Record, key: int) -> Record:
    """It holds this key's two numbers only if its `key` is this one."""
    return memo.entries[key & _ENTRIES - 1]


@jit
def time_for(memo: Record, key: int) -> Record:
    """The same for a number of rolls."""
    return memo.times[key & _ENTRIES - 1]
