import numpy as np
import pytest

from ntuple.belief.engine import SEARCH_CAP, TRACKER
from ntuple.belief.interface import (
    BELIEF,
    EXPECTATION,
    expect_hands,
    reset_belief,
    sample_hands,
    witness,
)
from ntuple.belief.ledger import ledger_at, live_world, open_ledger
from ntuple.compiler.intrinsics import assign
from ntuple.compiler.jit import jit, new_record
from ntuple.game.actions import Kind, action, offer, with_outcome
from ntuple.game.board import new_board
from ntuple.game.cards import FULL_BANK, KINDS, count, covers, nth_card, one, pack, total
from ntuple.game.chance import resolve
from ntuple.game.legal import MAX_ACTIONS, legal_actions
from ntuple.game.moves import apply_move
from ntuple.game.rules import Rules
from ntuple.game.state import STATE, Phase, new_state, observe
from ntuple.game.streams import below, draw
from ntuple.game.trades import terms_with


@jit
def random_move(board, state, key, found):
    hand = state.hand[state.mover]
    if state.phase == Phase.MAIN and hand and below(draw(key, 0), 8) == 0:
        given = nth_card(hand, below(draw(key, 1), total(hand)))
        return offer(one(given), one((given + 1 + below(draw(key, 2), KINDS - 1)) % KINDS))
    return resolve(state, found[below(draw(key, 3), legal_actions(board, state, found))], key)


@jit
def admits(ledger, state):
    for index in range(ledger.worlds):
        same = True
        for seat in range(4):
            same &= ledger.sure[seat] + live_world(ledger, index).extra[seat] == state.hand[seat]
        if same:
            return True
    within = ledger.worlds == 0
    for seat in range(4):
        for resource in range(KINDS):
            extra = count(state.hand[seat], resource) - count(ledger.sure[seat], resource)
            within &= 0 <= extra <= ledger.bounds.most[seat, resource]
    return within


@jit
def fits(board, world, state, observer):
    good = world.hand[observer] == state.hand[observer]
    good &= covers(world.hand[state.mover], state.offered)
    cards = state.bank
    for seat in range(4):
        cards += world.hand[seat]
        good &= total(world.hand[seat]) == total(state.hand[seat])
        good &= covers(world.hand[seat], terms_with(state, seat)[1] * (state.willing >> seat & 1))
    return good and (board.face_down_discards or cards == FULL_BANK)


@jit
def follow_game(board, belief, cap, seed, states, found):
    """Counts the moves with a wrong belief, with several worlds, and with bounds only."""
    state, before, world = states[0], states[1], states[2]
    open_ledger(belief.memory, cap)
    ledger = ledger_at(belief.memory)
    wrong = unsure = bounded = 0
    while state.phase != Phase.OVER:
        seed = draw(seed, 0)
        move = random_move(board, state, seed, found)
        assign(before, state)
        apply_move(board, state, move)
        witness(belief.witness, (belief, board, before, move, state))
        observe(board, state, belief.seat, world)
        sample_hands(belief.sample, (belief, board, world, seed))
        wrong += not (admits(ledger, state) and fits(board, world, state, belief.seat))
        unsure += ledger.worlds > 1
        bounded += ledger.worlds == 0
    return wrong, unsure, bounded


@jit
def start(belief, board):
    reset_belief(belief.reset, (belief, board))


@jit
def show(belief, board, before, move, after):
    witness(belief.witness, (belief, board, before, move, after))


@jit
def mean_hands(belief, board, seen, expectation):
    expect_hands(belief.expect, (belief, board, seen, expectation))


@jit
def wheat_in_samples(belief, board, world, seat, samples):
    cards = 0
    for key in range(samples):
        sample_hands(belief.sample, (belief, board, world, key))
        cards += count(world.hand[seat], 3)
    return cards / samples


def installed(seat):
    belief = new_record(BELIEF)
    return belief, TRACKER.install(belief, seat)


@pytest.mark.parametrize("face_down", [False, True])
@pytest.mark.parametrize("cap", [3, SEARCH_CAP])
@pytest.mark.parametrize("players", [2, 3, 4])
def test_no_seat_excludes_the_true_hands_and_samples_fit_the_table(players, cap, face_down):
    totals = np.zeros(3, int)
    for seed in range(4 if face_down else 12):
        board = new_board(Rules(players=players, turn_cap=200, face_down_discards=face_down), seed)
        for seat in range(players):
            belief, _memory = installed(seat)
            states = np.zeros(4, STATE)
            states[0] = new_state(board)
            found = np.zeros(MAX_ACTIONS, np.int64)
            totals += follow_game(board, belief, cap, seed, states, found)
    wrong, unsure, bounded = totals
    assert wrong == 0
    assert (unsure > 0) == (players > 2 or face_down)
    assert bounded > 0 or cap == SEARCH_CAP or players == 2


def after_a_steal(observer, stolen):
    """Seat 1 robs seat 2, who has a brick and three wheat."""
    board = new_board(Rules(), 0)
    belief, memory = installed(observer)
    start(belief, board)
    empty, before = new_state(board), new_state(board)
    before.hand[2] = pack([0, 1, 0, 3, 0])
    before.mover = before.actor = 1
    show(belief, board, empty, with_outcome(Kind.ROLL.value, 8), before)
    move = with_outcome(action(Kind.ROBBER.value, 0, 2), stolen)
    after = before.copy()
    apply_move(board, after, move)
    show(belief, board, before, move, after)
    expectation = new_record(EXPECTATION)
    mean_hands(belief, board, after, expectation)
    return expectation.cards[1].tolist(), wheat_in_samples(belief, board, after, 1, 4000), memory


@pytest.mark.parametrize("stolen", [1, 3])
def test_a_bystander_learns_nothing_of_the_stolen_card(stolen):
    mean, sampled, _ = after_a_steal(0, stolen)
    assert mean == [0, 0.25, 0, 0.75, 0]
    assert sampled == pytest.approx(0.75, abs=0.03)


@pytest.mark.parametrize("observer", [1, 2])
def test_thief_and_victim_see_the_card(observer):
    mean, sampled, _ = after_a_steal(observer, 1)
    assert (mean, sampled) == ([0, 1, 0, 0, 0], 0)
