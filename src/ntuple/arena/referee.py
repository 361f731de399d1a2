"""The luck of whole games, with the mover's turn planned after every outcome.

`luck` judges an outcome by the hands alone, which is cheap enough for training. Planning the turn
first also sees the card that completes a build or wins the game, and so removes more noise.
"""

from collections.abc import Sequence

import numpy as np

from ntuple.compiler.intrinsics import assign
from ntuple.compiler.jit import Array, Record, jit, new_record, record_type
from ntuple.compiler.pointers import record_reader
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
from ntuple.game.cards import KINDS, count, total
from ntuple.game.chance import resolve
from ntuple.game.moves import apply_move
from ntuple.game.records import Games
from ntuple.game.replay import board_of
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import STATE, Phase, State, reset_state
from ntuple.leaves.leaf import Leaf
from ntuple.leaves.seam import UNIT, odds_of
from ntuple.players.builders import builder_action
from ntuple.players.seam import AGENT
from ntuple.players.search.decide import SEARCH_WORKSPACE
from ntuple.players.search.desk import Desk, clear_desk
from ntuple.players.search.planner import plan_from, rivals_odds
from ntuple.players.search.rivals import score_change, study_rivals
from ntuple.players.search.tree import judge, new_root
from ntuple.players.search.turn import PLAIN_ROOT
from ntuple.players.settings import SearchSettings
from ntuple.players.spec import Player, Search, install_player

BUILDER_HANDICAP = 3.0
"""In log-odds at the start. A leaf takes every seat for a search, and a builder is far weaker."""

_WORK = record_type(
    agent=AGENT,
    handicap=(np.float64, MAX_SEATS),
    fade=np.float64,
    state=STATE,
    after=STATE,
    odds=(np.float64, MAX_SEATS),
    plain_odds=(np.float64, MAX_SEATS),  # of the last plan, before any rival's new cards
    planned_hand=np.int64,  # that plan's, or _STALE
)
_workspace_at = record_reader(SEARCH_WORKSPACE)
_STALE = -1
_CERTAIN = 1e-9  # the least share that a plan leaves to the rivals


class Referee:
    """For one thread. It reads the true state, and no player uses it."""

    def __init__(self, leaf: Leaf, players: Sequence[Player]) -> None:
        self._work = new_record(_WORK)
        planner = Search(leaf, SearchSettings(depth=1, belief="counts", roads=2))
        self._kept_alive = install_player(planner, self._work["agent"], 0)
        self._work["fade"] = 1.0
        for seat, player in enumerate(players):
            self._work["handicap"][seat] = 0 if isinstance(player, Search) else BUILDER_HANDICAP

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
    after, desk = work.after, _workspace_at(work.agent.workspace).desk
    assign(after, work.state)
    apply_move(board, after, with_outcome(without_outcome(move), outcome))
    while after.phase == Phase.DISCARD or after.phase == Phase.ROBBER:
        chosen = builder_action(board, after, False, desk.shortlist)
        apply_move(board, after, resolve(after, chosen, after.turn))
    if fresh:
        _set_desk(work, desk, board, after)
    _judge_hands(work, desk, board, after)

    together = 0.0
    for seat in range(board.players):
        ahead = min(after.points[seat] / board.points_to_win, 1.0)
        work.odds[seat] *= odds_of(int(-UNIT * work.handicap[seat] * (1 - work.fade * ahead)))
        together += work.odds[seat]
    surprise = (outcome == outcome_of(move)) - chance
    for seat in range(board.players):
        luck[seat] += surprise * work.odds[seat] / together


@jit
def _set_desk(work: Record, desk: Desk, board: Board, state: State) -> None:
    clear_desk(desk, state.mover, 1)
    desk.world_count, work.planned_hand = 1, _STALE
    assign(desk.worlds[0], state)
    study_rivals(work.agent, desk, board)
    judge(work.agent, desk, board, desk.nodes[new_root(desk, board, state)])


@jit
def _judge_hands(work: Record, desk: Desk, board: Board, state: State) -> None:
    """Each seat's odds, once the mover has spent its hand as well as it can."""
    mover = desk.seat
    if state.hand[mover] != work.planned_hand:
        work.planned_hand = state.hand[mover]
        value = plan_from(work.agent, desk, board, PLAIN_ROOT, state.hand[mover])
        node = desk.nodes[desk.best_node]
        for seat in range(board.players):
            work.plain_odds[seat] = node.odds[seat]
        work.plain_odds[mover] = rivals_odds(desk, node) * value / max(1 - value, _CERTAIN)
    for seat in range(board.players):
        work.odds[seat] = work.plain_odds[seat]
        change = state.hand[seat] - desk.worlds[0].hand[seat]
        if seat != mover and change:
            work.odds[seat] *= odds_of(score_change(work.agent, desk, seat, 0, change))
