"""Duels: two players take alternate seats, and play each seed twice, with the seats swapped."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ntuple.arena.loop import RESULT, move_room, play_batch
from ntuple.arena.play import seat_players
from ntuple.game.board import blank_board
from ntuple.game.records import TILE_BYTES
from ntuple.game.rules import Rules
from ntuple.players.interface import Player, clock_for


@dataclass(frozen=True)
class Duel:
    """What the games showed. Each player has had every seat of every seed once."""

    winners: np.ndarray  # by seed and seating: a seat, or -1 at the turn cap
    wins: np.ndarray  # by player
    evaluations: np.ndarray  # of the leaf, by player
    turns: int
    cpu_seconds: float


def seatings(seats: int, players: int = 2) -> np.ndarray:
    """Which player has each seat, in each game of a seed."""
    return np.add.outer(np.arange(players), np.arange(seats)) % players


def play_duel(rules: Rules, players: Sequence[Player], seeds: Sequence[int]) -> Duel:
    """One player alone takes every seat, and plays each seed once."""
    sides, clock = len(players), clock_for(players)
    board, numbers = blank_board(rules), np.array(seeds, np.int64)
    results, tiles = np.zeros((sides, len(seeds)), RESULT), np.zeros((1, TILE_BYTES), np.int8)
    moves = np.empty(move_room(board), np.int64)
    wins, evaluations, seconds = np.zeros(sides, np.int64), np.zeros(sides, np.int64), 0.0
    for seating, result in zip(seatings(rules.players, sides), results, strict=True):
        table, _kept_alive = seat_players(rules, [players[each] for each in seating])
        play_batch(table, board, numbers[:0], result, tiles, moves)  # compiles
        started = clock()
        # A game at a time, since a seat's count of evaluations starts anew with each.
        for game in range(len(seeds)):
            play_batch(table, board, numbers[game : game + 1], result[game:], tiles, moves)
            np.add.at(evaluations, seating, table["agents"]["leaf"]["evaluations"][: len(seating)])
        seconds += clock() - started
        np.add.at(wins, seating[result["winner"][result["winner"] >= 0]], 1)
    return Duel(results["winner"].T.copy(), wins, evaluations, int(results["turns"].sum()), seconds)


def seat_cost(rules: Rules, player: Player, seeds: Sequence[int]) -> tuple[float, float]:
    """The leaf evaluations and CPU seconds of one seat in one game, among copies of itself."""
    duel = play_duel(rules, [player], seeds)
    seats = len(seeds) * rules.players
    return float(duel.evaluations.sum() / seats), duel.cpu_seconds / seats
