"""One player driven move by move from Python, as in another engine's game."""

from collections.abc import Sequence

import numpy as np

from ntuple.compiler.jit import new_record
from ntuple.game.actions import Action
from ntuple.game.board import Board
from ntuple.game.legal import MAX_ACTIONS, is_legal, legal_actions
from ntuple.game.state import STATE, State
from ntuple.players.acting import act, sit_down, watch
from ntuple.players.agent import AGENT, MAX_FORBIDDEN
from ntuple.players.interface import Player, install_player

_ATTEMPTS = 16


class SeatedPlayer:
    def __init__(self, player: Player, board: Board, seat: int, seed: int) -> None:
        self._board, self._seed = board, seed
        self._agent, self._seen = new_record(AGENT), new_record(STATE)
        self._legal = np.zeros(MAX_ACTIONS, np.int64)
        self._kept_alive = install_player(player, self._agent, seat)
        self._step = 0
        self.fallbacks = 0  # decisions in which the player named no allowed action
        sit_down(self._agent, board)

    def witness(self, before: State, move: Action, after: State) -> None:
        """Tell the player of a move. It keeps only what its seat sees."""
        watch(self._agent, self._board, before, move, after)
        self._step = self._step + 1 if before["turn"] == after["turn"] else 0

    def decide(self, state: State, forbidden: Sequence[Action] = ()) -> Action:
        """A legal action that is not among `forbidden`, chosen from the seat's observation."""
        barred = [option for option in forbidden if option][:MAX_FORBIDDEN]
        self._agent["forbidden"][: len(barred) + 1] = [*barred, 0]
        for attempt in range(_ATTEMPTS):
            step = self._step * _ATTEMPTS + attempt  # so that each attempt samples anew
            chosen = act(self._agent, self._board, state, self._seed, step, self._seen)
            if chosen not in forbidden and is_legal(self._board, self._seen, chosen, self._legal):
                return chosen
            self._agent["memory"]["planned"] = 0
        self.fallbacks += 1
        options = self._legal[: legal_actions(self._board, self._seen, self._legal)]
        return next(int(option) for option in options if option not in forbidden)
