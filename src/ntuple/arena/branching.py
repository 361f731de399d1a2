"""An arm's game from its baseline's: the two are the same until the arm first moves otherwise.

The baseline's moves are replayed, and the arm is asked only where it could choose differently.
If it does, the game is played on from the start of that turn. A player's state at the start of a
turn follows from the moves alone, so the result is the game that playing from the start gives.
"""

from collections.abc import Sequence

import numpy as np

from ntuple.arena.loop import RESULT, finish_game, make_move, move_room, start_game
from ntuple.arena.play import seat_players
from ntuple.compiler.jit import Array, Record, jit
from ntuple.game.actions import Kind, without_outcome
from ntuple.game.board import Board, blank_board
from ntuple.game.cards import Dev, count
from ntuple.game.legal import playable_devs
from ntuple.game.records import Games
from ntuple.game.state import Phase, State
from ntuple.players.acting import act
from ntuple.players.interface import Player, Scope


def branch_games(baseline: Games, players: Sequence[Player], seat: int, control: Player) -> Games:
    """The games of `players`, given those with `control` in that seat and all else the same."""
    scope, first_turn = players[seat].scope_against(control)
    if scope == Scope.NONE:
        return baseline
    table, _kept_alive = seat_players(baseline.rules, players)
    board, results = blank_board(baseline.rules), np.zeros(len(baseline), RESULT)
    buffer, moves = np.empty(move_room(board), np.int64), []
    for game, seed in enumerate(baseline.seed):
        known = baseline.moves_of(game)
        kept = _shared_moves(table, board, seed, known, seat, int(scope), first_turn)
        buffer[:kept] = known[:kept]
        play_on(table, board, seed, seed, buffer, kept, results[game])
        moves.append(buffer[: results["length"][game]].copy())
    winner, turns, length = (results[name].copy() for name in ("winner", "turns", "length"))
    return Games(
        baseline.rules, baseline.seed, winner, turns, baseline.tiles, length, np.concatenate(moves)
    )


@jit
def _may_differ(state: State, scope: int, first_turn: int) -> bool:
    if state.turn < first_turn:
        return False
    if scope == Scope.ROBBER:
        # In a turn these come before any decision that reads what an earlier one left in memory.
        has_knight = state.actor == state.mover and count(playable_devs(state), Dev.KNIGHT) > 0
        return state.phase == Phase.ROBBER or has_knight
    return scope == Scope.ALL or state.actor == state.mover


@jit
def _shared_moves(
    table: Record, board: Board, seed: int, moves: Array, seat: int, scope: int, first_turn: int
) -> int:
    """How many moves come before the turn in which the seat first chooses another; or all."""
    if scope == Scope.TABLE:
        return 0
    start_game(table, board, seed)
    state, agent, turn_start = table.state, table.agents[seat], 0
    for index in range(len(moves)):
        if state.actor == seat and (agent.memory.planned or _may_differ(state, scope, first_turn)):
            chosen = act(agent, board, state, seed, table.step, table.seen)
            if chosen != without_outcome(moves[index]):
                return turn_start
        make_move(table, board, moves[index])
        if moves[index] == Kind.END_TURN:
            turn_start = index + 1
    return len(moves)


@jit
def play_on(
    table: Record, board: Board, seed: int, later_seed: int, moves: Array, kept: int, result: Record
) -> None:
    """Replay the first moves. The later seed gives the dice and the players' samples after them."""
    start_game(table, board, seed)
    for index in range(kept):
        make_move(table, board, moves[index])
    table.seed = later_seed
    finish_game(table, board, moves, kept, result)
