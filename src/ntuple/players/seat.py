"""One player driven move by move from Python, as in another engine's game."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ntuple.belief.keeping import allows
from ntuple.compiler.jit import Record, new_record
from ntuple.errors import UserError
from ntuple.game.actions import (
    Action,
    Kind,
    cards_in,
    first_of,
    kind_of,
    second_of,
    without_outcome,
)
from ntuple.game.board import Board
from ntuple.game.cards import total
from ntuple.game.legal import MAX_ACTIONS, is_legal, legal_actions
from ntuple.game.soundness import Inspector
from ntuple.game.state import STATE, Phase, State, observe
from ntuple.players.acting import act, sit_down, watch
from ntuple.players.agent import AGENT, MAX_FORBIDDEN
from ntuple.players.interface import Player, install_player
from ntuple.players.recollection import Recollection

_ATTEMPTS = 16
_PROGRESS = ("_step", "_choice", "_before_choice", "fallbacks")


class SeatedPlayer:
    """It can be copied and pickled at any point, and then makes the same moves as its original.

    Whatever it is shown is checked first. What cannot be is refused with a `UserError`, which
    leaves the player as it was.
    """

    def __init__(
        self, player: Player, board: Board, seat: int, seed: int, endless_bank: bool = False
    ) -> None:
        self._inspector = Inspector(board, endless_bank)
        if not 0 <= seat < board["players"]:
            raise UserError(f"Seat {seat} is not one of this game's {board['players']}.")
        self._arguments = player, board, seat, seed, endless_bank
        self._board, self._seat, self._seed = board, seat, seed
        self._agent, self._seen = new_record(AGENT), new_record(STATE)
        self._legal = np.zeros(MAX_ACTIONS, np.int64)
        self._kept_alive = install_player(player, self._agent, seat)
        # A host without our trades may still bring it offers, to accept or decline.
        self._agent["settings"]["counters"] &= board["trading"]
        self._step = 0
        # The last answer until a move is seen, with its state and the memory that it started from
        self._choice: Action | None = None
        self._before_choice: tuple[State, Record] | None = None
        self.fallbacks = 0  # decisions in which the player named no allowed action
        sit_down(self._agent, board)

    def witness(self, before: State, move: Action, after: State) -> None:
        """Tell the player of a move. It keeps only what its seat sees."""
        self._inspector.check_move(before, move, after)
        self._check_hands(before)
        own = before["actor"] == self._seat and without_outcome(move) == self._choice
        if not own:
            self._agent["memory"]["planned"] = 0
        self._choice = self._before_choice = None
        watch(self._agent, self._board, before, move, after)
        self._step = self._step + 1 if before["turn"] == after["turn"] else 0

    def decide(self, state: State, forbidden: Sequence[Action] = ()) -> Action:
        """A legal action that is not among `forbidden`, chosen from the seat's observation.

        Asked again in the same position, it starts from the same thoughts.
        """
        self._inspector.check_state(state)
        self._check_hands(state)
        if state["actor"] != self._seat or state["phase"] == Phase.OVER:
            raise UserError(f"It is not for seat {self._seat} to act.")
        self._think_afresh(state)
        self._choice = self._choose(state, forbidden)
        return self._choice

    def rank_partners(self, state: State, offer: Action) -> list[int]:
        """Whom it would trade with if all took the offer that it has just chosen, best first.

        It is for a host whose offers bind. Asking changes nothing.
        """
        if offer != self._choice or kind_of(offer) != Kind.OFFER:
            raise UserError("Only the offer that the player has just chosen has partners.")
        self._inspector.check_state(state)
        self._check_hands(state)
        closing, memory = state.copy(), self._agent["memory"].copy()
        closing["offered"], closing["wanted"] = map(cards_in, (first_of(offer), second_of(offer)))
        closing["phase"], closing["offers"] = Phase.CHOOSE_PARTNER, state["offers"] + 1
        for rival in range(self._board["players"]):
            able = rival != self._seat and total(state["hand"][rival]) >= total(closing["wanted"])
            closing["willing"] |= able << rival
        ranked = []
        while closing["willing"] and (chosen := self._choose(closing, ())) != Kind.WITHDRAW:
            ranked.append(first_of(chosen))
            closing["willing"] &= ~(1 << ranked[-1])
        self._agent["memory"] = memory
        return ranked

    def __getstate__(self) -> tuple[Any, ...]:
        progress = {name: getattr(self, name) for name in _PROGRESS}
        return self._arguments, progress, Recollection.of(self._agent)

    def __setstate__(self, saved: tuple[Any, ...]) -> None:
        arguments, progress, recollection = saved
        SeatedPlayer.__init__(self, *arguments)
        vars(self).update(progress)
        recollection.restore(self._agent)

    def _check_hands(self, state: State) -> None:
        if not allows(self._agent["belief"], state):
            raise UserError("These hands do not follow from the moves that the player has seen.")

    def _think_afresh(self, state: State) -> None:
        observe(self._board, state, self._seat, self._seen)
        if self._before_choice and self._before_choice[0] == self._seen:
            self._agent["memory"] = self._before_choice[1]
        else:
            self._before_choice = self._seen.copy(), self._agent["memory"].copy()

    def _choose(self, state: State, forbidden: Sequence[Action]) -> Action:
        barred = [option for option in forbidden if option][:MAX_FORBIDDEN]
        self._agent["forbidden"][: len(barred) + 1] = [*barred, 0]
        for attempt in range(_ATTEMPTS):
            step = self._step * _ATTEMPTS + attempt  # so that each attempt samples anew
            chosen = act(self._agent, self._board, state, self._seed, step, self._seen)
            if chosen not in forbidden and is_legal(self._board, self._seen, chosen, self._legal):
                return chosen
            self._agent["memory"]["planned"] = 0
        options = self._legal[: legal_actions(self._board, self._seen, self._legal)].tolist()
        if not (allowed := [option for option in options if option not in forbidden]):
            raise UserError("Every legal action is forbidden.")
        self.fallbacks += 1
        return allowed[0]
