"""Who leads, who has a grudge against whom, and whom the table is called to block. All public."""

from ntuple.compiler.jit import Record, jit
from ntuple.game.actions import Action, Kind, first_of, kind_of, second_of
from ntuple.game.board import Board
from ntuple.game.state import NOBODY, State, seat_after

BLOCKING_GRUDGE = 0.5  # for a robber on one's hex; a stolen card adds 1
GRUDGE_KEPT = 0.7  # after each own turn


@jit
def leader_of(board: Board, state: State, seat: int) -> int:
    """The rival with the most public points; of equals, the one who moves soonest after `seat`."""
    leader = seat_after(board, seat, 1)
    for places in range(2, board.players):
        rival = seat_after(board, seat, places)
        if state.points[rival] > state.points[leader]:
            leader = rival
    return leader


@jit
def call_of(board: Board, state: State, caller: int) -> int:
    """Whom a caller names as its turn ends: a leader who is ahead of it and halfway to winning."""
    leader = leader_of(board, state, caller)
    points = state.points[leader]
    return leader if points > state.points[caller] and 2 * points >= board.points_to_win else NOBODY


@jit
def bear_grudges(relations: Record, seat: int, before: State, move: Action) -> None:
    if before.actor == seat:
        if move == Kind.END_TURN:
            for rival in range(len(relations.grudge)):
                relations.grudge[rival] *= GRUDGE_KEPT
    elif kind_of(move) == Kind.ROBBER:
        blocked = before.stake[first_of(move), seat] > 0
        relations.grudge[before.actor] += BLOCKING_GRUDGE * blocked + (second_of(move) == seat)
