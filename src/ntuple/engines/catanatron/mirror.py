"""A game of Catanatron's, followed in our engine one step at a time."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ntuple.engines.catanatron.engine import Game, Step
from ntuple.engines.catanatron.translation import Translator, is_random_discard, is_trade
from ntuple.engines.offers import talk
from ntuple.game.actions import Action, Kind, kind_of
from ntuple.game.cards import FULL_BANK, KINDS, covers, excess, pack, total, unpack
from ntuple.game.legal import MAX_ACTIONS, legal_actions
from ntuple.game.moves import apply_move
from ntuple.game.state import Phase, State, new_state
from ntuple.game.trades import MAX_OFFERS

_ANSWERS = ("ACCEPT_TRADE", "REJECT_TRADE")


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

    def awaits(self, colour: Any) -> bool:
        """Whether an offer is open that this seat can answer in earnest."""
        return self.state.phase == Phase.ANSWER and self.state.actor == self.translator.seat[colour]

    def follow(self, step: Step, game: Game) -> list[Transition]:
        """Play the step that `game` has just played, and end in the position that it is in."""
        if is_trade(step.action):
            return self._follow_trade(step, game)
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
                self._adopt(game)
                if is_random_discard(step.action) and state.phase == Phase.DISCARD:
                    state.to_discard[state.actor] = total(state.hand[state.actor]) // 2
            transitions.append(Transition(before, move, by_our_rules, state.copy()))
        return transitions

    def _adopt(self, game: Game) -> None:
        for name, value in self.translator.fields(game).items():
            self.state[name] = value

    def _follow_trade(self, step: Step, game: Game) -> list[Transition]:
        """Catanatron asks in seat order, at times the mover too, and checks no offer's cards."""
        state, before = self.state, self.state.copy()
        seat, value = self.translator.seat[step.action.color], step.action.value
        if step.action.action_type.name == "OFFER_TRADE":
            possible = all(0 <= n <= unpack(FULL_BANK)[0] for n in value)
            if not (possible and covers(state.hand[seat], pack(value[:KINDS]))):
                return []
            state.offers = min(state.offers, MAX_OFFERS - 1)
        elif state.phase == Phase.MAIN:  # of an offer that was passed over, or has ended here
            self._adopt(game)
            return []
        elif seat == state.mover and step.action.action_type.name in _ANSWERS:
            return []

        move = self.translator.action(step.action)
        if kind_of(move) in (Kind.CONFIRM, Kind.WITHDRAW):
            apply_move(self.board, state, move)
            by_our_rules = state.copy()
            self._adopt(game)
            return [Transition(before, move, by_our_rules, state.copy())]
        first = 0 if kind_of(move) == Kind.OFFER else seat + 1
        waiting = [rival for rival in range(first, self.board.players) if rival != state.mover]
        talk(state, move, waiting[0] if waiting else None)
        return [Transition(before, move, state.copy(), state.copy())]
