"""A spot check of a bot that says that it is pure."""

import hashlib

import numpy as np

from ntuple.arena.branching import play_on
from ntuple.arena.lineups import rotated
from ntuple.arena.loop import RESULT, move_room
from ntuple.arena.play import play_games, seat_players
from ntuple.errors import UserError
from ntuple.game.actions import Kind
from ntuple.game.board import blank_board
from ntuple.game.rules import Rules
from ntuple.players.builders import Builder
from ntuple.players.interface import Player

_SEEDS = (0, 1)


def checked_play(bot: Player, name: str, rules: Rules) -> str:
    """A digest of a few of its games. Each must repeat, from its start and from its middle."""
    digest, board, result = hashlib.sha256(), blank_board(rules), np.zeros(1, RESULT)
    for seed in _SEEDS:
        players = rotated([bot, *[Builder("eta")] * (rules.players - 1)], seed)
        game = play_games(rules, players, [seed])
        game.update_digest(digest)
        starts = [0, *np.flatnonzero(game.moves[:-1] == Kind.END_TURN) + 1]
        for turn in (len(starts) // 2, 0):
            table, _kept_alive = seat_players(rules, players)
            moves = np.resize(game.moves, move_room(board))
            play_on(table, board, seed, seed, moves, int(starts[turn]), result[0])
            if not np.array_equal(moves[: result["length"][0]], game.moves):
                raise UserError(
                    f"The bot {name} says pure: true, but it played the game with seed {seed} "
                    f"otherwise when that was played again from turn {turn}. Remove that line, or "
                    "let its answers follow from what it is shown alone."
                )
    return digest.hexdigest()
