"""A recorded game, made ready to go on."""

from array import array
from collections.abc import Sequence
from typing import Self

import numpy as np

from ntuple.analysis.game import Game
from ntuple.analysis.setting_up import set_up
from ntuple.arena.hindsight import Hindsight
from ntuple.arena.minds import Minds, Origin
from ntuple.arena.rollouts.roller import Standpoint
from ntuple.errors import UserError
from ntuple.game.actions import without_outcome
from ntuple.game.board import Board, new_board
from ntuple.game.moves import apply_move
from ntuple.game.named_actions import Action
from ntuple.game.state import State, new_state
from ntuple.players.interface import Player
from ntuple.table.saved import Record


def beginning(record: Record) -> tuple[Board, State]:
    if record.position is None:
        board = new_board(record.rules, record.seed)
        return board, new_state(board)
    found = set_up(record.position)
    if found.rules != record.rules:
        raise UserError("The record of this game has other rules than its position.")
    return found.board, found.state


def course_of(record: Record) -> Hindsight:
    """Every move is checked."""
    course = Hindsight.from_moves(*beginning(record), np.array(record.moves, np.int64))
    if course is None or record.seat >= record.rules.players:
        raise UserError("The record of this game holds an impossible move or seat.")
    return course


class TableGame(Game):
    """A game that tells its moves, and can be told them."""

    @classmethod
    def after(
        cls, record: Record, moves: Sequence[int], player: Player, seed: int, spare: list[Minds]
    ) -> Self:
        """`moves` have been checked. `seed` decides what is still to come."""
        board, state = beginning(record)
        game = cls._joined(record.rules, seed, board, state, player, spare)
        game._origin = Origin(state.tobytes(), joined=record.position is not None)
        game._moves = array("q", moves)
        for move in moves:
            apply_move(game._board, game._state, move)
        return game

    @property
    def state(self) -> State:
        return self._state

    @property
    def board(self) -> Board:
        return self._board

    @property
    def moves(self) -> Sequence[int]:
        return self._moves

    def standpoint(self) -> Standpoint:
        return Standpoint(self._table.agents[self.seat].belief, self._board, self._state)

    def follow(self, move: int) -> None:
        """Make a move whose outcome is known."""
        self._remember(without_outcome(move))
        apply_move(self._board, self._state, move)
        self._moves.append(move)

    def line_of(self, actions: Sequence[Action]) -> list[int]:
        """Their codes, if the seat to act may make them all in a row."""
        trial, codes = self.copy(), list[int]()
        for action in actions:
            if trial.over or trial.seat != self.seat:
                raise UserError(f"{action} comes too late: it is no longer your move.")
            for code in trial._codes(action):
                trial._make(code)
                codes.append(code)
        return codes
