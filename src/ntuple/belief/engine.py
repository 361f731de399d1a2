"""The card tracker as a belief of a seat in a compiled game."""

from ntuple.belief.evidence import (
    draws_unseen,
    exchanges,
    holds,
    monopolises,
    random_world,
    steals_seen,
)
from ntuple.belief.interface import Belief, BeliefMethod
from ntuple.belief.ledger import (
    PILE,
    World,
    ledger_at,
    live_world,
    memory_type,
    open_ledger,
)
from ntuple.compiler.jit import Record, jit
from ntuple.game.actions import NO_VICTIM, Action, Kind, first_of, kind_of, outcome_of, second_of
from ntuple.game.board import Board
from ntuple.game.cards import KINDS, count, excess, total
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import State
from ntuple.game.streams import draw
from ntuple.game.trades import terms_with

SEARCH_CAP = 2048
"""The most worlds that a searching seat keeps."""
_DEALS_IN_A_MEAN = 16


@jit
def _reset(belief: Belief, board: Board) -> None:
    open_ledger(belief.memory, SEARCH_CAP)


@jit
def _witness(belief: Belief, board: Board, before: State, move: Action, after: State) -> None:
    ledger, kind, actor = ledger_at(belief.memory), kind_of(move), before.actor
    if kind == Kind.ROBBER:
        victim = second_of(move)
        if victim == NO_VICTIM:
            return
        if (1 << actor | 1 << victim) >> belief.seat & 1:
            steals_seen(ledger, actor, victim, outcome_of(move))
        else:
            draws_unseen(ledger, actor, victim)
    elif kind == Kind.MONOPOLY:
        resource = first_of(move)
        for victim in range(board.players):
            if victim != actor:
                taken = total(before.hand[victim]) - total(after.hand[victim])
                monopolises(ledger, actor, 1 << victim, resource, taken)
    elif kind == Kind.DISCARD and board.face_down_discards and actor != belief.seat:
        draws_unseen(ledger, PILE, actor)
    elif kind == Kind.OFFER:
        holds(ledger, actor, after.offered)
    elif kind == Kind.ACCEPT or kind == Kind.COUNTER:
        holds(ledger, actor, terms_with(after, actor)[1])
    elif kind != Kind.DECLINE:
        # Every other move shifts cards face up, so how each hand changes is public.
        for seat in range(MAX_SEATS):
            old, new = before.hand[seat], after.hand[seat]
            if old != new:
                exchanges(ledger, seat, excess(old, new), excess(new, old))


@jit
def _sample(belief: Belief, board: Board, world: State, key: int) -> None:
    ledger = ledger_at(belief.memory)
    picked = random_world(ledger, draw(key, 0))
    for seat in range(board.players):
        world.hand[seat] = ledger.sure[seat] + picked.extra[seat]


@jit
def _expect(belief: Belief, board: Board, seen: State, expectation: Record) -> None:
    ledger = ledger_at(belief.memory)
    for seat in range(MAX_SEATS):
        for resource in range(KINDS):
            expectation.cards[seat, resource] = count(ledger.sure[seat], resource)
    for index in range(ledger.worlds):
        world = live_world(ledger, index)
        _add_extra(expectation, world, world.chance)
    if not ledger.worlds:
        for key in range(_DEALS_IN_A_MEAN):
            _add_extra(expectation, random_world(ledger, key), 1 / _DEALS_IN_A_MEAN)


@jit
def _add_extra(expectation: Record, world: World, chance: float) -> None:
    for seat in range(MAX_SEATS):
        if world.extra[seat]:
            for resource in range(KINDS):
                expectation.cards[seat, resource] += chance * count(world.extra[seat], resource)


TRACKER = BeliefMethod(
    sample=_sample,
    expect=_expect,
    memory=memory_type(SEARCH_CAP),
    reset=_reset,
    witness=_witness,
)
