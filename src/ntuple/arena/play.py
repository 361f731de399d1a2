"""Playing a batch of games in one thread."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ntuple.arena.loop import RESULT, TABLE, move_room, play_batch
from ntuple.compiler.jit import Array, Record, new_record
from ntuple.compiler.pointers import address_of
from ntuple.errors import UserError
from ntuple.game.board import blank_board
from ntuple.game.records import TILE_BYTES, Games
from ntuple.game.rules import Rules
from ntuple.players.interface import Player, install_player

_BUFFERED_MOVES = 1 << 16


def seat_players(rules: Rules, players: Sequence[Player]) -> tuple[Record, object]:
    """A TABLE record with these players in seat order, and what to keep alive while it is used."""
    if len(players) != rules.players:
        raise UserError(f"rules.players is {rules.players}, but {len(players)} players are seated.")
    for player in players:
        player.check_rules(rules)
    table = new_record(TABLE)
    return table, install_players(table, players)


def install_players(table: Record, players: Sequence[Player]) -> object:
    """At a zeroed TABLE, which then serves any game with so many seats or fewer."""
    table["seed"], kept_alive = -1, []  # until a game of some seed begins
    for seat, player in enumerate(players):
        kept_alive.append(install_player(player, table["agents"][seat], seat))
        player.note_seed(kept_alive[-1], address_of(table.base["seed"]))
    _share_work(table["agents"])
    return kept_alive


def _share_work(agents: Array) -> None:
    """Searches with the same leaf take turns at one cache and one working memory of that leaf."""
    firsts: dict[int, Any] = {}
    for agent in agents:
        if agent["cache"]:
            first = firsts.setdefault(agent["leaf_key"], agent)
            agent["cache"], agent["leaf"]["memory"] = first["cache"], first["leaf"]["memory"]


def play_games(
    rules: Rules, players: Sequence[Player], seeds: Sequence[int], record: bool = True
) -> Games:
    """One game for each seed. It releases the GIL, and any number of threads may call it."""
    table, _kept_alive = seat_players(rules, players)
    board, seed = blank_board(rules), np.array(seeds, np.int64)
    results, tiles = np.zeros(len(seed), RESULT), np.zeros((len(seed), TILE_BYTES), np.int8)
    buffer = np.empty(move_room(board) + _BUFFERED_MOVES, np.int64)
    moves, done = [np.empty(0, np.int64)], 0
    while done < len(seed):
        played = play_batch(table, board, seed[done:], results[done:], tiles[done:], buffer)
        if record:
            moves.append(buffer[: results["length"][done : done + played].sum()].copy())
        done += played
    return Games(
        rules,
        seed,
        results["winner"].copy(),
        results["turns"].copy(),
        tiles,
        results["length"] * record,
        np.concatenate(moves),
    )
