"""The engine's speed."""

import time
from collections.abc import Callable

from ntuple.arena.loop import TABLE, play_randomly
from ntuple.arena.play import play_games
from ntuple.compiler.jit import new_record
from ntuple.game.board import blank_board
from ntuple.game.rules import Rules
from ntuple.players.interface import Player


def random_actions_per_s(seconds: float) -> float:
    """Per CPU-second, without player trades. Every legal action is listed at every step."""
    table, board = new_record(TABLE), blank_board(Rules(trading=False, turn_cap=1000))
    games = 200
    return _rate(lambda batch: play_randomly(table, board, batch * games, games), seconds)


def games_per_s(player: Player, trading: bool, seconds: float) -> float:
    """Per CPU-second, with the player in all four seats, and the games recorded."""
    rules, games = Rules(trading=trading), 100
    players = [player] * rules.players

    def play(batch: int) -> int:
        return len(play_games(rules, players, range(batch * games, (batch + 1) * games)))

    return _rate(play, seconds)


def _rate(work: Callable[[int], int], seconds: float) -> float:
    work(0)  # compiles
    start, done, batch = time.process_time(), 0, 0
    while not done or time.process_time() - start < seconds:
        batch += 1
        done += work(batch)
    return done / (time.process_time() - start)
