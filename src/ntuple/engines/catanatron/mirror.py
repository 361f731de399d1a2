"""A game of Catanatron's, followed in our engine one step at a time."""

from dataclasses import dataclass

import numpy as np

from ntuple.engines.catanatron.engine import Game, Step
from ntuple.engines.catanatron.translation import Translator
from ntuple.game.actions import Action
from ntuple.game.cards import excess
from ntuple.game.legal import MAX_ACTIONS, legal_actions
from ntuple.game.moves import apply_move
from ntuple.game.state import State, new_state


@dataclass(frozen=True)
class Transition:
    before: State
    move: Action
    by_our_rules: State
    after: State  # as Catanatron has it


class Mirror:
    def __init__(self, game: Game) -> None:
        """`game` must be before its first move."""
        self.translator = Translator(game)
        self.board = self.translator.board
        self.state = new_state(self.board)
        self._found = np.zeros(MAX_ACTIONS, np.int64)

    def legal(self) -> list[Action]:
        """By our rules."""
        return self._found[: legal_actions(self.board, self.state, self._found)].tolist()

    def follow(self, step: Step, game: Game) -> list[Transition]:
        """Play the step that `game` has just played, and end in the position that it is in."""
        state, moves, transitions = self.state, self.translator.moves(step), []
        for number, move in enumerate(moves, 1):
            before = state.copy()
            apply_move(self.board, state, move)
            # Release 3.2.1 lets a card be played in the turn in which it was bought.
            state["fresh"] -= excess(state["fresh"], state["dev"][state["mover"]])
            if number < len(moves):
                state["actor"] = before["actor"]  # it is still discarding
            by_our_rules = state.copy()
            if number == len(moves):
                for name, value in self.translator.fields(game).items():
                    state[name] = value
            transitions.append(Transition(before, move, by_our_rules, state.copy()))
        return transitions
