"""With the same public history, what a seat cannot see never changes its move."""

from collections import Counter
from functools import cache
from itertools import islice

import numpy as np
import pytest
from positions import fields_of
from shipped import LEAVES, PLAYERS, player_of, table_of
from yardstick import v1_tables

from ntuple.arena.play import play_games
from ntuple.belief.interface import BeliefMethod
from ntuple.compiler.jit import jit, record_type
from ntuple.compiler.pointers import record_reader
from ntuple.game.actions import (
    NO_VICTIM,
    Kind,
    action,
    kind_of,
    second_of,
    with_outcome,
    without_outcome,
)
from ntuple.game.legal import MAX_ACTIONS
from ntuple.game.replay import board_of, replay, replay_move
from ntuple.game.rules import Rules
from ntuple.game.state import Phase, observe
from ntuple.leaves.hand import HandLeaf
from ntuple.players.builders import Builder
from ntuple.players.search.player import BELIEFS, Search
from ntuple.players.seat import SeatedPlayer
from ntuple.players.settings import SearchSettings

SEAT = 1
ALL_SWITCHES = ("leader", "need", "threat", "block_leader", "wary", "grudge")


def seen(board, state):
    view = state.copy()
    observe(board, state, SEAT, view)
    return fields_of(view)


def is_secret(before, move):
    robs_a_third = kind_of(move) == Kind.ROBBER and second_of(move) not in (SEAT, NO_VICTIM)
    return before.actor != SEAT and (kind_of(move) == Kind.BUY_DEV or robs_a_third)


def with_another_secret(board, history, start, secret):
    """The history from `start` on, had that move been another, for as long as it looks the same."""
    state, scratch = history[start][0].copy(), np.zeros(MAX_ACTIONS, np.int64)
    for index, (_, move, after) in enumerate(history[start:]):
        before = state.copy()
        move = move if index else secret
        if not replay_move(board, state, move, scratch) or seen(board, state) != seen(board, after):
            return
        yield before, move, state.copy()


@cache
def twins_at(rules, of_each_kind):
    """Pairs of legal histories that the seat cannot tell apart, each with where they part."""
    trader = Search(HandLeaf(), SearchSettings(depth=1, offers=3, collectors=0.25))
    games = play_games(rules, [trader, trader, Builder("eta"), trader][: rules.players], range(4))
    pairs = {Kind.BUY_DEV: [], Kind.ROBBER: []}
    for game in range(len(games)):
        board, history = board_of(games, game), list(replay(games, game))
        for start, (before, move, _) in enumerate(history):
            for outcome in range(5) if is_secret(before, move) else ():
                found = pairs[kind_of(move)]
                secret = with_outcome(without_outcome(move), outcome)
                if len(found) < of_each_kind and move != secret:
                    ending = list(islice(with_another_secret(board, history, start, secret), 90))
                    if len(ending) > 45:
                        found.append((board, history, history[:start] + ending, start))
                        break
    assert pairs[Kind.BUY_DEV]
    assert pairs[Kind.ROBBER] or rules.players == 2  # both of two players see every steal
    return pairs[Kind.BUY_DEV] + pairs[Kind.ROBBER]


@pytest.fixture
def twins():
    return twins_at(Rules(), 8)


def changed_moves(player, twins):
    """How many decisions of each kind were made, and how many of them or of the models differed.

    The player never gets the seed of dice and deck.
    """
    differences, decisions = Counter(), Counter()
    for board, history, other, start in twins:
        first, twin = (SeatedPlayer(player, board, SEAT, seed=999) for _ in range(2))
        for index, (step, other_step) in enumerate(zip(history, other, strict=False)):
            if index > start and step[0]["actor"] == SEAT:
                chosen = first.decide(step[0])
                decisions[kind_of(chosen)] += 1
                differences[Phase(step[0]["phase"])] += chosen != twin.decide(other_step[0])
            first.witness(*step)
            twin.witness(*other_step)
        differences["model"] += partner_model(first) != partner_model(twin)
    return +differences, decisions


def partner_model(seated):
    return seated._agent["relations"]["partners"]["weights"].tolist()


@pytest.mark.parametrize("belief", ["tracker", "counts"])
@pytest.mark.parametrize("depth", [1, 2])
@pytest.mark.parametrize("leaf", [HandLeaf, v1_tables])
def test_the_search_ignores_what_it_cannot_see(twins, leaf, depth, belief):
    player = Search(leaf(), SearchSettings(depth=depth, belief=belief), ALL_SWITCHES)
    differences, decisions = changed_moves(player, twins)
    assert decisions.total() > 150
    assert all(decisions[kind] for kind in (Kind.OFFER, Kind.ACCEPT, Kind.COUNTER, Kind.CONFIRM))
    assert not differences


@pytest.mark.parametrize("name", PLAYERS)
def test_a_shipped_player_ignores_what_it_cannot_see(name):
    differences, decisions = changed_moves(player_of(Rules(), player=name), twins_at(Rules(), 3))
    assert decisions.total() > 50
    assert not differences


@pytest.mark.parametrize("name", LEAVES)
def test_a_shipped_leaf_ignores_what_its_player_cannot_see(name):
    rules = table_of(name)
    differences, decisions = changed_moves(player_of(rules, leaf=name), twins_at(rules, 2))
    assert decisions.total() > 25
    assert not differences


@pytest.fixture(scope="module")
def discard_twins():
    """The same, for histories that part at a card that a rival discards face down."""
    trader, found = Search(HandLeaf(), SearchSettings(depth=1, offers=1)), []
    games = play_games(Rules(face_down_discards=True), [trader] * 4, range(6))
    for game in range(len(games)):
        board, history = board_of(games, game), list(replay(games, game))
        for start, (before, move, _) in enumerate(history):
            if kind_of(move) == Kind.DISCARD and before.actor != SEAT and len(found) < 10:
                for secret in {action(int(Kind.DISCARD), card, 0) for card in range(5)} - {move}:
                    ending = list(islice(with_another_secret(board, history, start, secret), 60))
                    if len(ending) > 30:
                        found.append((board, history, history[:start] + ending, start))
                        break
    return found


@pytest.mark.parametrize("belief", ["tracker", "counts"])
def test_the_search_ignores_face_down_discards(discard_twins, belief):
    player = Search(HandLeaf(), SearchSettings(belief=belief), ALL_SWITCHES)
    differences, decisions = changed_moves(player, discard_twins)
    assert decisions.total() > 50
    assert not differences


@pytest.mark.parametrize("name", PLAYERS)
def test_a_shipped_player_ignores_face_down_discards(discard_twins, name):
    differences, decisions = changed_moves(player_of(Rules(), player=name), discard_twins[:3])
    assert decisions.total() > 15
    assert not differences


_PEEKED = record_type(hands=(np.int64, 4))
_peeked_at = record_reader(_PEEKED)


@jit
def _note_true_hands(belief, board, before, move, after):
    for seat in range(4):
        _peeked_at(belief.memory).hands[seat] = after.hand[seat]


@jit
def _sample_true_hands(belief, board, world, key):
    for seat in range(4):
        world.hand[seat] = _peeked_at(belief.memory).hands[seat]


def test_a_peeking_search_is_caught(twins, monkeypatch):
    honest = BELIEFS["counts"]
    peeking = BeliefMethod(_sample_true_hands, honest.expect, _PEEKED, witness=_note_true_hands)
    monkeypatch.setitem(BELIEFS, "counts", peeking)
    player = Search(HandLeaf(), SearchSettings(depth=1, belief="counts"), ALL_SWITCHES)
    assert {Phase.MAIN, Phase.ANSWER, "model"} <= set(changed_moves(player, twins)[0])
