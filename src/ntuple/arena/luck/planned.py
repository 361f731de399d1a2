"""The luck of whole games, with the mover's turn planned after every outcome.

`luck` judges an outcome by the hands alone, which is cheap enough for training. Planning the turn
first also sees the card that completes a build or wins the game, and so removes more noise.
"""

from dataclasses import replace

import numpy as np

from ntuple.compiler.intrinsics import assign
from ntuple.compiler.jit import Array, Record, jit, new_record, record_type
from ntuple.compiler.pointers import record_reader
from ntuple.defaults import shipped_config
from ntuple.game.actions import (
    NO_VICTIM,
    Action,
    Kind,
    kind_of,
    outcome_of,
    second_of,
    with_outcome,
    without_outcome,
)
from ntuple.game.board import PIPS, Board
from ntuple.game.cards import FULL_BANK, KINDS, Dev, count, nth_card, one, total
from ntuple.game.chance import resolve
from ntuple.game.legal import playable_devs
from ntuple.game.moves import apply_move
from ntuple.game.pieces import add_knight
from ntuple.game.records import Games
from ntuple.game.replay import board_of
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import MIN_LARGEST_ARMY, NOBODY, STATE, Phase, State, reset_state
from ntuple.leaves.evaluator import odds_of
from ntuple.leaves.interface import Leaf
from ntuple.players.agent import AGENT
from ntuple.players.interface import install_player
from ntuple.players.policies import builder_action
from ntuple.players.search.decide import SEARCH_WORKSPACE
from ntuple.players.search.decision import NONE, Decision, clear_decision
from ntuple.players.search.planner import begin_plan, finish_plan, rivals_odds, start_at
from ntuple.players.search.player import Search
from ntuple.players.search.rivals import score_change, study_rivals
from ntuple.players.search.tree import judge, new_root
from ntuple.players.search.turn import PLAIN_ROOT
from ntuple.players.settings import SearchSettings

TRUST = 0.85
"""The share of an outcome's value that counts. A leaf overrates single cards, which players trade.

Any constant keeps the mean at zero; this one left the least variance on tuning seeds.
"""

_WORK = record_type(
    agent=AGENT,
    state=STATE,
    after=STATE,
    odds=(np.float64, MAX_SEATS),
    plain_odds=(np.float64, MAX_SEATS),  # of the last plan, before any rival's new cards
    card=np.int64,  # the development card that every plan starts with
    planned_hand=np.int64,  # that plan's, or _STALE
)
_workspace_at = record_reader(SEARCH_WORKSPACE)
_STALE = _NO_CARD = -1
_CERTAIN = 1e-9  # the least share that a plan leaves to the rivals


class PlannedLuck:
    """For one thread. It reads the true state, and no player uses it."""

    def __init__(self, leaf: Leaf) -> None:
        self._work = new_record(_WORK)
        # Frozen settings, so that no new default changes the figures of a stored evaluation.
        frozen = SearchSettings(depth=1, **shipped_config("search", "v2"))
        planner = Search(leaf, replace(frozen, belief="counts", roads=2))
        self._kept_alive = install_player(planner, self._work["agent"], 0)

    def luck(self, games: Games, index: int, first_move: int = 0) -> np.ndarray:
        """By move and seat, in wins. Moves before `first_move` are left at 0."""
        moves = games.moves_of(index)
        luck = np.zeros((len(moves), games.rules.players))
        _add_up(self._work, board_of(games, index), moves, first_move, luck)
        return luck


@jit
def _add_up(work: Record, board: Board, moves: Array, first_move: int, luck: Array) -> None:
    state = work.state
    reset_state(board, state)
    for index in range(len(moves)):
        move = moves[index]
        kind = kind_of(move)
        if index >= first_move:
            if kind == Kind.ROLL:
                _roll(work, board, move, luck[index])
            elif kind == Kind.BUY_DEV:
                _draw(work, board, move, state.deck, luck[index])
            elif kind == Kind.ROBBER and second_of(move) != NO_VICTIM:
                _draw(work, board, move, state.hand[second_of(move)], luck[index])
        apply_move(board, state, move)


@jit
def _roll(work: Record, board: Board, move: Action, luck: Array) -> None:
    fresh = True
    for step in range(2, len(PIPS)):
        outcome = step if step < 7 else step + 1 if step < 12 else 7  # the seven comes last
        _weigh(work, board, move, outcome, PIPS[outcome] / 36, fresh or outcome == 7, luck)
        fresh = False


@jit
def _draw(work: Record, board: Board, move: Action, pile: int, luck: Array) -> None:
    """A card from the deck, or from a victim's hand."""
    fresh = True
    for card in range(KINDS):
        if 0 < count(pile, card) < total(pile):
            _weigh(work, board, move, card, count(pile, card) / total(pile), fresh, luck)
            fresh = kind_of(move) == Kind.BUY_DEV


@jit
def _weigh(
    work: Record, board: Board, move: Action, outcome: int, chance: float, fresh: bool, luck: Array
) -> None:
    """Count one outcome. Unless `fresh`, it differs from the one before in the hands alone."""
    after, decision = work.after, _workspace_at(work.agent.workspace).decision
    assign(after, work.state)
    apply_move(board, after, with_outcome(without_outcome(move), outcome))
    while after.phase == Phase.DISCARD or after.phase == Phase.ROBBER:
        chosen = builder_action(board, after, False, decision.shortlist)
        apply_move(board, after, resolve(after, chosen, after.turn))
    if fresh:
        _begin_decision(work, decision, board, after)
    _judge_hands(work, decision, board, after)

    together = 0.0
    for seat in range(board.players):
        together += work.odds[seat]
    surprise = TRUST * ((outcome == outcome_of(move)) - chance)
    for seat in range(board.players):
        luck[seat] += surprise * work.odds[seat] / together


@jit
def _begin_decision(work: Record, decision: Decision, board: Board, state: State) -> None:
    clear_decision(decision, state.mover, 1)
    decision.world_count, work.planned_hand = 1, _STALE
    assign(decision.worlds[0], state)
    study_rivals(work.agent, decision, board)
    root = decision.nodes[new_root(decision, board, state)]
    work.card = _card_to_play(state)
    if work.card != _NO_CARD:
        root.state.dev[state.mover] -= one(work.card)
    if work.card == Dev.KNIGHT:
        add_knight(root.state, state.mover)
    root.state.free_roads = 2 * (work.card == Dev.ROAD_BUILDING)
    judge(work.agent, decision, board, root)


@jit
def _card_to_play(state: State) -> int:
    """A knight that takes Largest Army, or else any other card."""
    playable, seat = playable_devs(state), state.mover
    most = MIN_LARGEST_ARMY - 1 if state.army_holder == NOBODY else state.knights[state.army_holder]
    if count(playable, Dev.KNIGHT) and state.army_holder != seat and state.knights[seat] == most:
        return Dev.KNIGHT
    others = playable - count(playable, Dev.KNIGHT) * one(Dev.KNIGHT)
    return nth_card(others, total(others) - 1) if others else _NO_CARD


@jit
def _plan(work: Record, decision: Decision, board: Board, state: State) -> float:
    hand = state.hand[decision.seat]
    begin_plan(decision)
    start_at(work.agent, decision, board, PLAIN_ROOT, hand, NONE)
    for first in range(KINDS):
        if work.card == Dev.MONOPOLY:
            haul = count(FULL_BANK - state.bank - hand, first) * one(first)
            start_at(work.agent, decision, board, PLAIN_ROOT, hand + haul, NONE)
        for second in range(first, KINDS if work.card == Dev.YEAR_OF_PLENTY else 0):
            start_at(work.agent, decision, board, PLAIN_ROOT, hand + one(first) + one(second), NONE)
    return finish_plan(work.agent, decision, board)


@jit
def _judge_hands(work: Record, decision: Decision, board: Board, state: State) -> None:
    """Each seat's odds, once the mover has spent its hand as well as it can."""
    mover = decision.seat
    if state.hand[mover] != work.planned_hand:
        work.planned_hand = state.hand[mover]
        value = _plan(work, decision, board, state)
        node = decision.nodes[decision.best_node]
        for seat in range(board.players):
            work.plain_odds[seat] = node.odds[seat]
        work.plain_odds[mover] = rivals_odds(decision, node) * value / max(1 - value, _CERTAIN)
    for seat in range(board.players):
        work.odds[seat] = work.plain_odds[seat]
        change = state.hand[seat] - decision.worlds[0].hand[seat]
        if seat != mover and change:
            work.odds[seat] *= odds_of(score_change(work.agent, decision, board, seat, 0, change))
