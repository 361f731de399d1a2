"""With the same public history, what a seat cannot see never changes its move."""

import numpy as np
import pytest
from positions import redealt

from ntuple.arena.play import play_games
from ntuple.belief.seam import BeliefMethod
from ntuple.compiler.jit import jit, record_type
from ntuple.compiler.pointers import record_reader
from ntuple.game.actions import NO_VICTIM, Kind, kind_of, second_of, with_outcome, without_outcome
from ntuple.game.cards import covers
from ntuple.game.replay import board_of, replay
from ntuple.game.rules import Rules
from ntuple.leaves.file import default_leaf
from ntuple.leaves.hand import HandLeaf
from ntuple.players import spec
from ntuple.players.seat import SeatedPlayer
from ntuple.players.settings import SearchSettings
from ntuple.players.spec import Builder, Search

SEAT = 1
ALL_SWITCHES = ("leader", "need", "threat", "block_leader")


def disguised(state, seed):
    """Other hidden cards, which still honour the open offer."""
    for attempt in range(50):
        other = redealt(state, SEAT, (seed, attempt))
        shown = [(state.mover, state.offered)]
        shown += [(seat, state.wanted) for seat in range(4) if state.accepted >> seat & 1]
        if all(covers(other.hand[seat], cards) for seat, cards in shown):
            return other
    return state


def as_witnessed(move, actor, seed):
    """Another outcome for a draw or steal that the seat does not see."""
    robs_a_third = kind_of(move) == Kind.ROBBER and second_of(move) not in (SEAT, NO_VICTIM)
    if actor != SEAT and (kind_of(move) == Kind.BUY_DEV or robs_a_third):
        return with_outcome(without_outcome(move), seed % 5)
    return move


def changed_moves(player, games=2):
    """Show twins one public history with different secrets. Returns (differences, decisions).

    Neither twin is given the game's seed, from which the dice and the deck's order follow.
    """
    played = play_games(Rules(), [Builder("eta"), Builder("fast")] * 2, range(games))
    differences = decisions = 0
    for game in range(games):
        board = board_of(played, game)
        first, twin = (SeatedPlayer(player, board, SEAT, seed=999) for _ in range(2))
        for number, (before, move, after) in enumerate(replay(played, game)):
            hidden = disguised(before, number)
            if before.actor == SEAT:
                decisions += 1
                differences += first.decide(before) != twin.decide(hidden)
            first.witness(before, move, after)
            if kind_of(move) == Kind.MONOPOLY:  # which shows cards to all
                twin.witness(before, move, after)
            else:
                later = hidden.copy()
                later.hand[:] = hidden.hand + after.hand - before.hand
                if kind_of(move) == Kind.ROBBER:
                    later = disguised(after, number)
                for name in set(after.dtype.names) - {"hand", "dev", "deck", "fresh"}:
                    later[name] = after[name]
                twin.witness(hidden, as_witnessed(move, before.actor, number), later)
    return differences, decisions


@pytest.mark.parametrize("belief", ["tracker", "counts"])
@pytest.mark.parametrize("depth", [1, 2])
@pytest.mark.parametrize("leaf", [HandLeaf, default_leaf])
def test_the_search_ignores_what_it_cannot_see(leaf, depth, belief):
    player = Search(leaf(), SearchSettings(depth=depth, belief=belief), ALL_SWITCHES)
    differences, decisions = changed_moves(player)
    assert decisions > 150
    assert differences == 0


@pytest.mark.parametrize("name", ["fast", "eta"])
def test_builders_ignore_what_they_cannot_see(name):
    assert changed_moves(Builder(name))[0] == 0


_PEEKED = record_type(hands=(np.int64, 4))
_peeked_at = record_reader(_PEEKED)


@jit
def _note_true_hands(belief, board, before, move, after):
    for seat in range(4):
        _peeked_at(belief.memory).hands[seat] = before.hand[seat]


@jit
def _expect_true_hands(belief, board, seen, expectation):
    for seat in range(4):
        for resource in range(5):
            held = _peeked_at(belief.memory).hands[seat] >> 8 * resource & 0xFF
            expectation.cards[seat, resource] = held


def test_a_peeking_search_is_caught(monkeypatch):
    honest = spec.BELIEFS["counts"]
    peeking = BeliefMethod(honest.sample, _expect_true_hands, _PEEKED, witness=_note_true_hands)
    monkeypatch.setitem(spec.BELIEFS, "counts", peeking)
    player = Search(HandLeaf(), SearchSettings(depth=1, belief="counts"), ALL_SWITCHES)
    assert changed_moves(player, games=6)[0] > 0
