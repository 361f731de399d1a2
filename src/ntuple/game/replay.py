"""Stepping through a stored game, with every move checked."""

from collections.abc import Iterator

import numpy as np

from ntuple.compiler.jit import Array, jit
from ntuple.errors import UserError
from ntuple.game.actions import Action, without_outcome
from ntuple.game.board import Board, blank_board, index_board
from ntuple.game.chance import is_possible
from ntuple.game.geometry import HEXES
from ntuple.game.legal import MAX_ACTIONS, is_legal
from ntuple.game.moves import apply_move
from ntuple.game.records import Games
from ntuple.game.refusals import name_of, why_impossible
from ntuple.game.state import State, new_state


@jit
def load_tiles(board: Board, tiles: Array) -> None:
    """Lay out a board from one row of `Games.tiles`."""
    for tile in range(HEXES):
        board.terrain[tile], board.token[tile] = tiles[tile], tiles[HEXES + tile]
    for place in range(len(board.harbour)):
        board.harbour[place] = tiles[2 * HEXES + place]
    index_board(board)


@jit
def store_tiles(board: Board, tiles: Array) -> None:
    for tile in range(HEXES):
        tiles[tile], tiles[HEXES + tile] = board.terrain[tile], board.token[tile]
    for place in range(len(board.harbour)):
        tiles[2 * HEXES + place] = board.harbour[place]


@jit
def replay_move(board: Board, state: State, move: Action, scratch: Array) -> bool:
    """Play a move from a file, unless it cannot have happened. Returns whether it was played."""
    if not (is_legal(board, state, without_outcome(move), scratch) and is_possible(state, move)):
        return False
    apply_move(board, state, move)
    return True


def impossible_game(games: Games, index: int) -> UserError:
    """The error for a game that does not replay. It names the first move that is at fault."""
    board, text = board_of(games, index), f"The stored game with seed {games.seed[index]}"
    state, scratch = new_state(board), np.zeros(MAX_ACTIONS, np.int64)
    for number, move in enumerate(games.moves_of(index).tolist()):
        if not replay_move(board, state, move, scratch):
            return UserError(
                f"{text} holds an impossible move: move {number}, in turn {state.turn}, is "
                f"{name_of(move)}, but {why_impossible(board, state, move)}."
            )
    return UserError(f"{text} holds an impossible move: its moves do not lead to its result.")


def board_of(games: Games, index: int) -> Board:
    board = blank_board(games.rules)
    load_tiles(board, games.tiles[index])
    return board


def replay(games: Games, index: int) -> Iterator[tuple[State, Action, State]]:
    """Each move of one game, between copies of the states before and after it."""
    board = board_of(games, index)
    state, scratch = new_state(board), np.zeros(MAX_ACTIONS, np.int64)
    for move in games.moves_of(index):
        before = state.copy()
        if not replay_move(board, state, move, scratch):
            raise impossible_game(games, index)
        yield before, int(move), state.copy()
