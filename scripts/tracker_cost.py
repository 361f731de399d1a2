"""The card tracker's share of a depth-2 search's time.

The share is too small to see by switching the tracker off, which also changes the games. So the
same games are played again with every tracker call made on many trackers at once.
"""

import time
from dataclasses import dataclass

import numpy as np

from ntuple.arena.play import play_games
from ntuple.belief.engine import TRACKER
from ntuple.belief.interface import (
    BELIEF,
    Belief,
    BeliefMethod,
    expect_hands,
    reset_belief,
    sample_hands,
    witness,
)
from ntuple.compiler.jit import Record, jit, record_type
from ntuple.compiler.pointers import record_reader
from ntuple.game.board import Board
from ntuple.game.rules import Rules
from ntuple.game.state import State
from ntuple.leaves.file import shipped_leaf
from ntuple.players.builders import Builder
from ntuple.players.interface import Player
from ntuple.players.search.player import BELIEFS, Search

COPIES = 65
GAMES = 300
CROWD = record_type(copies=(BELIEF, COPIES))
crowd_at = record_reader(CROWD)


@jit
def reset_all(belief: Belief, board: Board) -> None:
    for each in crowd_at(belief.memory).copies:
        reset_belief(each.reset, (each, board))


@jit
def witness_all(belief: Belief, board: Board, before: State, move: int, after: State) -> None:
    for each in crowd_at(belief.memory).copies:
        witness(each.witness, (each, board, before, move, after))


@jit
def sample_all(belief: Belief, board: Board, world: State, key: int) -> None:
    for each in crowd_at(belief.memory).copies:
        sample_hands(each.sample, (each, board, world, key))


@jit
def expect_all(belief: Belief, board: Board, seen: State, expectation: Record) -> None:
    for each in crowd_at(belief.memory).copies:
        expect_hands(each.expect, (each, board, seen, expectation))


@dataclass(frozen=True)
class Crowd(BeliefMethod):
    def install(self, belief: Belief, seat: int) -> Record:
        memory = super().install(belief, seat)
        return memory, [TRACKER.install(each, seat) for each in memory[0]["copies"]]


def timed(players: list[Player]) -> tuple[float, np.ndarray]:
    play_games(Rules(), players, [0])  # compiles
    started = time.process_time()
    games = play_games(Rules(), players, range(GAMES))
    return time.process_time() - started, games.moves


def main() -> None:
    players: list[Player] = [
        Search(shipped_leaf("v1")),
        Builder("eta"),
        Builder("fast"),
        Builder("eta"),
    ]
    once, moves = timed(players)
    BELIEFS["tracker"] = Crowd(sample_all, expect_all, CROWD, reset_all, witness_all)
    crowded, same_moves = timed(players)
    if not np.array_equal(moves, same_moves):
        raise RuntimeError("The games differ, so their times cannot be compared.")
    each = (crowded - once) / (COPIES - 1)
    print(f"{GAMES} games of one depth-2 seat among builders, trades on")
    print(f"A game: {1000 * once / GAMES:.2f} ms. The tracker: {1000 * each / GAMES:.3f} ms")
    print(f"Its share: {each / once:.2%}")


if __name__ == "__main__":
    main()
