"""What the robber did in a finished game, and whether the win could have been put off."""

from typing import NamedTuple

import numpy as np

from ntuple.compiler.jit import Array, Record, jit, new_record, record_type
from ntuple.game.actions import Action, Kind, first_of, kind_of, outcome_of, second_of
from ntuple.game.board import NO_HEX, Board
from ntuple.game.cards import count
from ntuple.game.geometry import HEXES
from ntuple.game.legal import MAX_ACTIONS
from ntuple.game.records import Games
from ntuple.game.replay import board_of, impossible_game, replay_move
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import NOBODY, STATE, State, all_points, reset_state
from ntuple.players.relations import leader_of

TALLY = record_type(
    robber_moves=np.int64,
    best_hex_blocks=np.int64,  # of those, the ones onto the leader's best hex
    leader_robberies=np.int64,  # and the ones that robbed the leader
    cards_lost=np.int64,  # that the robber kept the seat's hexes from paying
    cards_denied=np.int64,  # to rivals, while the robber stood where this seat put it
    avoidable_wins=np.int64,  # 1 if a rival won, and the seat could have put that off
)
"""Of one seat in one game."""

_WORK = record_type(
    tallies=(TALLY, MAX_SEATS),
    state=STATE,
    legal=(np.int64, MAX_ACTIONS),
    # The last robber move
    robbing_seat=np.int64,
    robbing_turn=np.int64,
    vacated=np.int64,
    paid=(np.int64, (HEXES, MAX_SEATS)),  # cards since then
)


class Tallied(NamedTuple):
    tallies: np.ndarray  # a TALLY for each seat
    points: np.ndarray  # public, by move and seat, before that move
    most_points: np.ndarray  # of any seat, with point cards, before each move
    winner: int
    turns: int


def tally_game(games: Games, index: int) -> Tallied:
    work, moves, players = new_record(_WORK), games.moves_of(index), games.rules.players
    points, most = np.empty((len(moves), players), np.int8), np.zeros(len(moves), np.int8)
    if not _tally(work, board_of(games, index), moves, points, most):
        raise impossible_game(games, index)
    tallies = work["tallies"][:players].copy()
    return Tallied(tallies, points, most, int(games.winner[index]), int(games.turns[index]))


@jit
def _tally(work: Record, board: Board, moves: Array, points: Array, most: Array) -> bool:
    state = work.state
    reset_state(board, state)
    work.robbing_seat = NOBODY
    for index in range(len(moves)):
        move, vacated = moves[index], state.robber
        for seat in range(board.players):
            points[index, seat] = state.points[seat]
            most[index] = max(most[index], all_points(state, seat))
        if not replay_move(board, state, move, work.legal):
            return False
        if kind_of(move) == Kind.ROBBER:
            _note_robber(work, board, state, move, vacated)
        elif kind_of(move) == Kind.ROLL:
            _note_roll(work, board, state, outcome_of(move))
    if _was_avoidable(work, board, state):
        work.tallies[work.robbing_seat].avoidable_wins = 1
    return True


@jit
def _note_robber(work: Record, board: Board, state: State, move: Action, vacated: int) -> None:
    leader, tile = leader_of(board, state, state.mover), first_of(move)
    best = 0
    for other in range(HEXES):
        best = max(best, (other != vacated) * state.stake[other, leader] * board.hex_pips[other])
    tally = work.tallies[state.mover]
    tally.robber_moves += 1
    tally.best_hex_blocks += state.stake[tile, leader] * board.hex_pips[tile] == best
    tally.leader_robberies += second_of(move) == leader
    work.robbing_seat, work.robbing_turn, work.vacated = state.mover, state.turn, vacated
    work.paid.fill(0)


@jit
def _note_roll(work: Record, board: Board, state: State, rolled: int) -> None:
    for tile in board.hexes_with[rolled]:
        for seat in range(board.players if tile != NO_HEX else 0):
            cards = state.stake[tile, seat]
            if tile != state.robber:
                work.paid[tile, seat] += cards
            else:
                work.tallies[seat].cards_lost += cards
                if seat != work.robbing_seat:
                    work.tallies[work.robbing_seat].cards_denied += cards


@jit
def _was_avoidable(work: Record, board: Board, end: State) -> bool:
    """Whether the last robber move, made in the last round, passed over a hex that the win needed.

    The win needed a hex if the winner ends with fewer cards of its kind than it paid since then.
    """
    if min(end.winner, work.robbing_seat) == NOBODY or work.robbing_seat == end.winner:
        return False
    if end.turn - work.robbing_turn >= board.players:
        return False
    for tile in range(HEXES):
        paid = work.paid[tile, end.winner]
        if (
            paid
            and tile != work.vacated
            and paid > count(end.hand[end.winner], board.terrain[tile])
        ):
            return True
    return False
