"""What a leaf reads and predicts over a batch of games."""

from dataclasses import dataclass

import numpy as np

from ntuple.compiler.intrinsics import assign
from ntuple.compiler.jit import Array, Record, jit, new_record
from ntuple.game.board import Board
from ntuple.game.moves import apply_move
from ntuple.game.records import Games
from ntuple.game.replay import board_of, impossible_game
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import reset_state
from ntuple.leaves.evaluator import win_chances
from ntuple.leaves.interface import Leaf
from ntuple.leaves.tables.indexing import index_count, start_cursor
from ntuple.leaves.tables.layout import Layout
from ntuple.training.episode import IMPOSSIBLE, REPLAY, ends_turn, index_game


@dataclass(frozen=True)
class Survey:
    visits: np.ndarray  # for each weight, how often it was read
    chances: np.ndarray  # the leaf's, by position between turns and by seat
    won: np.ndarray  # of the same shape: whether that seat went on to win
    game: np.ndarray  # the seed of each position's game


def survey(leaf: Leaf, layout: Layout, games: Games) -> Survey:
    work, indexer, players = new_record(REPLAY), layout.indexer, games.rules.players
    _memory = leaf.install(work["luck"]["leaf"])
    for cursor in work["cursors"]:
        start_cursor(indexer, cursor)
    most = games.rules.turn_cap + 2 * MAX_SEATS
    indexes = np.zeros((most, MAX_SEATS, index_count(indexer)), np.uint32)
    visits, chances, lengths = np.zeros(layout.size, np.int64), [], []
    for game in range(len(games)):
        board, moves, found = (
            board_of(games, game),
            games.moves_of(game),
            np.zeros((most, MAX_SEATS)),
        )
        positions = index_game(work, indexer, board, moves, False, indexes, found)
        if positions == IMPOSSIBLE:
            raise impossible_game(games, game)
        np.add.at(visits, indexes[:positions, :players].ravel(), 1)
        _predict(work, board, moves, found)
        chances.append(found[:positions, :players].copy())
        lengths.append(positions)
    won = np.repeat(games.winner, lengths)[:, None] == np.arange(players)
    return Survey(visits, np.concatenate(chances), won, np.repeat(games.seed, lengths))


@jit
def _predict(work: Record, board: Board, moves: Array, chances: Array) -> None:
    state, position = work.state, 0
    reset_state(board, state)
    for move in moves:
        assign(work.before, state)
        apply_move(board, state, move)
        if ends_turn(work.before, move, state):
            win_chances(work.luck.leaf, board, state, work.luck.views[0], chances[position])
            position += 1
