"""The choices of depth 2 as a race: one that falls clearly behind gets no more samples."""

import math

import numpy as np

from ntuple.compiler.jit import Record, jit, record_type
from ntuple.players.settings import MAX_CHOICES, MAX_SAMPLES

_TRIFLE = 0.002  # a share of the best value that is not worth another sample

RACE = record_type(
    size=np.int64,
    leader=np.int64,
    # By choice
    priors=(np.float64, MAX_CHOICES),  # the values at depth 1
    changes=(np.float64, (MAX_CHOICES, MAX_SAMPLES)),  # of the value, in each sample
    values=(np.float64, MAX_CHOICES),
    gaps=(np.float64, MAX_CHOICES),  # to the leader, when last judged
    running=(np.int8, MAX_CHOICES),
)


@jit
def start_race(race: Record, size: int) -> None:
    race.size = size
    for index in range(size):
        race.running[index] = True


@jit
def judge_race(race: Record, samples: int, blend: float, sureness: float) -> int:
    """Value the running choices by their first samples. Returns how many run on."""
    values, leader, left = race.values, -1, 0
    for index in range(race.size):
        if race.running[index]:
            change = 0.0
            for sample in range(samples):
                change += race.changes[index, sample]
            values[index] = race.priors[index] + blend * change / samples
            leader = index if leader < 0 or values[index] > values[leader] else leader
    race.leader = leader
    for index in range(race.size):
        if sureness and race.running[index] and index != leader:
            race.gaps[index] = values[leader] - values[index]
            doubt = sureness * blend * _error_of_gap(race, index, samples)
            race.running[index] = race.gaps[index] + _TRIFLE * abs(values[leader]) < doubt
        left += race.running[index]
    return left


@jit
def settle_race(race: Record) -> None:
    """A dropped choice missed the later samples, so only its gap compares it with the others."""
    for index in range(race.size):
        if not race.running[index]:
            race.values[index] = race.values[race.leader] - race.gaps[index]


@jit
def _error_of_gap(race: Record, index: int, samples: int) -> float:
    total = squares = 0.0
    for sample in range(samples):
        apart = race.changes[race.leader, sample] - race.changes[index, sample]
        total += apart
        squares += apart * apart
    return math.sqrt(max(squares - total * total / samples, 0.0)) / samples
