"""What a player's decisions cost, on the positions of games that others played."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from ntuple.arena.loop import make_move, start_game
from ntuple.arena.play import seat_players
from ntuple.compiler.jit import Array, Record, jit
from ntuple.game.actions import without_outcome
from ntuple.game.board import Board, blank_board
from ntuple.game.records import Games
from ntuple.players.acting import act
from ntuple.players.builders import Builder
from ntuple.players.interface import Player


@dataclass(frozen=True)
class Cost:
    evaluations: int  # of the leaf, which repeats exactly
    seconds: float  # of CPU time

    @staticmethod
    def total(parts: Sequence["Cost"]) -> "Cost":
        return Cost(sum(part.evaluations for part in parts), sum(part.seconds for part in parts))


def decision_cost(player: Player, games: Games, seat: int) -> Cost:
    """The player decides wherever the seat acted, and the game goes on as it did."""
    players = [player if each == seat else Builder() for each in range(games.rules.players)]
    table, _kept_alive = seat_players(games.rules, players)
    board = blank_board(games.rules)
    _shadow(table, board, 0, games.moves[:0], seat)  # compiles
    started = time.thread_time()
    evaluations = sum(
        _shadow(table, board, seed, games.moves_of(game), seat)
        for game, seed in enumerate(games.seed)
    )
    return Cost(evaluations, time.thread_time() - started)


@jit
def _shadow(table: Record, board: Board, seed: int, moves: Array, seat: int) -> int:
    start_game(table, board, seed)
    state, agent = table.state, table.agents[seat]
    for move in moves:
        if state.actor == seat:
            chosen = act(agent, board, state, seed, table.step, table.seen)
            if chosen != without_outcome(move):
                agent.memory.planned = 0
        make_move(table, board, move)
    return agent.leaf.evaluations
