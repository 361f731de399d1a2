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

ENTRANT = record_type(choice=CHOICE, rollouts=np.int64, total=np.float64, dropped=np.bool_)
TERMS = record_type(
    key=np.int64,
    batch=np.int64,  # rollouts between two looks at who is behind
    sureness=np.float64,  # the standard errors by which a choice must trail; 0 drops none
    trifle=np.float64,  # a lead, in wins, that is not worth finding
    prior_rollouts=np.float64,  # a choice's own `value` counts as so many
    drops_first=np.bool_,  # False where the others are measured against the first
    leader=np.int64,  # so far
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
    for number in range(entrants[terms.leader].rollouts, most):
        if work.turns >= limit:
            return False
        for index in range(len(entrants)):
            if not entrants[index].dropped:
                choice, key = entrants[index].choice, draw(terms.key, number)
                values[index, number] = roll_out(work, belief, board, state, choice, key)
                entrants[index].rollouts += 1
                entrants[index].total += values[index, number]
        terms.leader = _leader(terms, entrants)
        looks = terms.sureness > 0 and (number + 1) % terms.batch == 0 and number + 1 < most
        if looks and _drop_losers(terms, entrants, values) == 1:
            break
    return True


@jit
def _leader(terms: Record, entrants: Array) -> int:
    leader, highest = 0, -math.inf
    for index in range(len(entrants)):
        total = entrants[index].total + terms.prior_rollouts * entrants[index].choice.value
        if total > highest and not entrants[index].dropped:
            leader, highest = index, total
    return leader


@jit
def _drop_losers(terms: Record, entrants: Array, values: Array) -> int:
    """Returns how many run on."""
    running = 0
    for index in range(len(entrants)):
        spared = index == terms.leader or (index == 0 and not terms.drops_first)
        if not (spared or entrants[index].dropped):
            gap, error = lead_of(terms, entrants, values, terms.leader, index)
            entrants[index].dropped = gap + terms.trifle > terms.sureness * error
        running += not entrants[index].dropped
    return running


@jit
def lead_of(
    terms: Record, entrants: Array, values: Array, one: int, other: int
) -> tuple[float, float]:
    """The mean by which one entrant leads another in the rollouts that both had, and its error."""
    rollouts, total, squares = min(entrants[one].rollouts, entrants[other].rollouts), 0.0, 0.0
    for number in range(rollouts):
        apart = values[one, number] - values[other, number]
        total += apart
        squares += apart * apart
    variance = max(squares - total * total / rollouts, 0.0) / max(rollouts - 1, 1)
    total += terms.prior_rollouts * (entrants[one].choice.value - entrants[other].choice.value)
    weight = rollouts + terms.prior_rollouts
    return total / weight, math.sqrt(variance / weight)
