"""Rollouts of several choices side by side, in which one that falls clearly behind gets no more."""

import math

import numpy as np

from ntuple.arena.rollouts.sample import roll_out
from ntuple.belief.interface import Belief
from ntuple.compiler.jit import Array, Record, jit, record_type
from ntuple.game.board import Board
from ntuple.game.state import State
from ntuple.game.streams import draw
from ntuple.players.search.decision import CHOICE

ENTRANT = record_type(choice=CHOICE, rollouts=np.int64, dropped=np.bool_)
"""The first is the one that the others are measured against, and is never dropped."""
TERMS = record_type(
    key=np.int64,
    batch=np.int64,  # rollouts between two looks at who is behind
    sureness=np.float64,  # the standard errors by which a choice must trail; 0 drops none
    trifle=np.float64,  # a lead, in wins, that is not worth finding
)


@jit
def run_race(
    work: Record,
    belief: Belief,
    board: Board,
    state: State,
    terms: Record,
    entrants: Array,
    values: Array,
    budget: int,
) -> bool:
    """Fill `values`, by entrant and rollout. Returns whether the race is over.

    It stops early once it has played `budget` turns, and a further call goes on from there.
    """
    limit, most = work.turns + budget, values.shape[1]
    while entrants[0].rollouts < most:
        if work.turns >= limit:
            return False
        number = entrants[0].rollouts
        for index in range(len(entrants)):
            if not entrants[index].dropped:
                choice, key = entrants[index].choice, draw(terms.key, number)
                values[index, number] = roll_out(work, belief, board, state, choice, key)
                entrants[index].rollouts += 1
        looks = terms.sureness > 0 and (number + 1) % terms.batch == 0 and number + 1 < most
        if looks and not _drop_losers(terms, entrants, values, number + 1):
            break
    return True


@jit
def _drop_losers(terms: Record, entrants: Array, values: Array, rollouts: int) -> bool:
    """Returns whether any but the first runs on."""
    leader, running = 0, False
    for index in range(1, len(entrants)):
        if not entrants[index].dropped and lead_of(values, index, leader, rollouts)[0] > 0:
            leader = index
    for index in range(1, len(entrants)):
        if not entrants[index].dropped and index != leader:
            gap, error = lead_of(values, leader, index, rollouts)
            entrants[index].dropped = gap + terms.trifle > terms.sureness * error
        running |= not entrants[index].dropped
    return running


@jit
def lead_of(values: Array, one: int, other: int, rollouts: int) -> tuple[float, float]:
    """The mean by which one entrant leads another in their first rollouts, and its error."""
    total = squares = 0.0
    for number in range(rollouts):
        apart = values[one, number] - values[other, number]
        total += apart
        squares += apart * apart
    variance = max(squares - total * total / rollouts, 0.0) / max(rollouts - 1, 1)
    return total / rollouts, math.sqrt(variance / rollouts)
