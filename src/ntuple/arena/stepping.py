"""One game, played an action at a time from Python."""

import copy
from itertools import takewhile
from typing import Any, Self

import numpy as np

from ntuple.arena.loop import make_move, start_game
from ntuple.arena.play import seat_players
from ntuple.belief.events import RESOURCE_NAMES
from ntuple.belief.midgame import join_game
from ntuple.compiler.jit import Record, new_record
from ntuple.errors import UserError
from ntuple.game.board import Board, blank_board
from ntuple.game.cards import unpack
from ntuple.game.chance import resolve
from ntuple.game.legal import legal_actions
from ntuple.game.lots import split_lots
from ntuple.game.named_actions import Action
from ntuple.game.records import Games
from ntuple.game.replay import load_tiles, replay
from ntuple.game.rules import Rules
from ntuple.game.state import NOBODY, Phase, State, observe, reset_state
from ntuple.game.streams import Stream, draw
from ntuple.game.trades import FAULTS, Fault, fault_of
from ntuple.leaves.evaluator import EVALUATOR, VIEW, win_chances
from ntuple.leaves.interface import Leaf
from ntuple.players.acting import act
from ntuple.players.interface import Player
from ntuple.players.recollection import Recollection


class SteppedGame:
    """The same player sits in every seat. Its members are public, as those of `ntuple.Game`."""

    def __init__(self, rules: Rules, player: Player, seed: int) -> None:
        self._rules, self._player, self._board = rules, player, blank_board(rules)
        self._table, self._kept_alive = seat_players(rules, [player] * rules.players)
        self._state = self._table.state
        self._thought: tuple[int, Record] | None = None  # a suggestion, and the memory it leaves
        start_game(self._table, self._board, seed)

    @classmethod
    def _stored(cls, games: Games, index: int, turn: int | None, player: Player) -> Self:
        """A stored game as `turn` begins, or at its end. Each seat knows what it saw on the way."""
        if turn is not None and not 0 <= turn <= games.turns[index]:
            raise UserError(f"turn is {turn}; this game has turns 0 to {games.turns[index]}.")
        game = cls(games.rules, player, int(games.seed[index]))
        load_tiles(game._board, games.tiles[index])
        reset_state(game._board, game._state)

        def is_earlier(step: tuple[Record, int, Record]) -> bool:
            return bool(step[0].turn != turn or step[0].phase != Phase.BEFORE_ROLL)

        for _, move, _ in takewhile(is_earlier, replay(games, index)):
            make_move(game._table, game._board, move)
        return game

    @classmethod
    def _joined(cls, rules: Rules, seed: int, board: Board, state: State, player: Player) -> Self:
        """From a sound position. Each seat knows only what it can see there."""
        game = cls(rules, player, seed)
        game._board, game._table["state"] = board, state
        for seat in range(rules.players):
            observe(board, state, seat, game._table.seen)
            join_game(game._table.agents[seat].belief, board, game._table.seen)
        return game

    def copy(self) -> Self:
        """It plays on exactly as this game would, and neither affects the other."""
        return copy.copy(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self.copy()  # only the player is shared, and that never changes

    def __getstate__(self) -> tuple[Any, ...]:
        table = self._table
        known = [Recollection.of(agent) for agent in table.agents[: self._rules.players]]
        course = self._board.copy(), self._state.copy(), int(table.step), self._thought
        return (self._rules, self._player, int(table.seed)), course, known

    def __setstate__(self, saved: tuple[Any, ...]) -> None:
        arguments, course, known = saved
        SteppedGame.__init__(self, *arguments)
        self._board, self._table["state"], self._table["step"], self._thought = course
        for agent, recollection in zip(self._table.agents, known, strict=False):
            recollection.restore(agent)

    @property
    def seat(self) -> int:
        """Who acts next."""
        return int(self._state.actor)

    @property
    def turn(self) -> int:
        """Turns ended since setup, of all seats together."""
        return int(self._state.turn)

    @property
    def over(self) -> bool:
        return bool(self._state.phase == Phase.OVER)

    @property
    def winner(self) -> int | None:
        """None until somebody has won, and at the turn cap."""
        return None if self._state.winner == NOBODY else int(self._state.winner)

    @property
    def points(self) -> list[int]:
        """By seat, without point cards."""
        return [int(points) for points in self._state.points[: self._rules.players]]

    @property
    def hands(self) -> list[dict[str, int]]:
        """Every seat's true resource cards. The search sees only its own."""
        hands = self._state.hand[: self._rules.players]
        return [dict(zip(RESOURCE_NAMES, unpack(hand), strict=True)) for hand in hands]

    def legal_actions(self) -> list[Action]:
        """All but offers and counter-offers, which are too many to list."""
        return list(self._legal())

    def suggest(self) -> Action:
        """What the search would do for the seat to act. Asking changes nothing."""
        if self.over:
            raise UserError("The game is over.")
        if self._thought is None:
            table = self._table
            agent = table.agents[self.seat]
            before = agent.memory.copy()
            code = act(agent, self._board, self._state, table.seed, table.step, table.seen)
            self._thought = code, agent.memory.copy()
            agent["memory"] = before
        return Action.from_code(self._thought[0])

    def play(self, action: Action | None = None) -> Action:
        """Make an action, by default the search's, and return it. The seed decides chance."""
        action = self.suggest() if action is None else action
        if not isinstance(action, Action):
            raise UserError(f"{action!r} is not an action. Give one such as Action('roll').")
        for code in self._codes(action):
            self._make(code)
        return action

    def play_turn(self) -> list[Action]:
        """Let the search finish this turn, or this settlement and road of the setup."""
        played = [self.play()]
        while not self._between_turns():
            played.append(self.play())
        return played

    def win_chances(self, leaf: Leaf | None = None) -> list[float]:
        """By seat, from every seat's true cards. The leaf is by default the search's own."""
        if not self._between_turns():
            raise UserError("A leaf judges only positions between turns. Call play_turn() first.")
        evaluator, chances = new_record(EVALUATOR), np.zeros(self._rules.players)
        _kept_alive = self._checked(leaf).install(evaluator)
        win_chances(evaluator, self._board, self._state, new_record(VIEW), chances)
        return chances.tolist()

    def _checked(self, leaf: Leaf | None) -> Leaf:
        leaf = getattr(self._player, "leaf", None) if leaf is None else leaf
        if leaf is None:
            raise UserError("This game's player has no leaf. Pass one.")
        if not isinstance(leaf, Leaf):
            raise UserError(f"{leaf!r} is not a leaf. Pass what ntuple.load_leaf returns.")
        leaf.check_rules(self._rules)
        return leaf

    def _make(self, code: int) -> None:
        agent = self._table.agents[self.seat]
        if self._thought and self._thought[0] == code:
            agent["memory"] = self._thought[1]
        else:
            agent.memory.planned = 0
        self._thought = None
        move = resolve(self._state, code, draw(self._table.seed, Stream.CHANCE))
        make_move(self._table, self._board, move)

    def _between_turns(self) -> bool:
        phase = self._state.phase
        turn_begins = phase == Phase.BEFORE_ROLL and not self._state.dev_played
        return bool(turn_begins or phase in (Phase.SETUP_SETTLEMENT, Phase.OVER))

    def _legal(self) -> dict[Action, int]:
        found = self._table.legal
        codes = found[: legal_actions(self._board, self._state, found)].tolist()
        return {Action.from_code(code): code for code in codes}

    def _codes(self, action: Action) -> list[int]:
        """A bank trade of several lots is a move for each."""
        several = action.kind == "bank_trade" and len(action.take) > 1
        if several and (lots := split_lots(self._board, self._state, *action.cards())):
            return lots
        refusal = f"{action} is not legal for seat {self.seat} now"
        if (code := action.proposal_code()) is not None:
            if fault := Fault(fault_of(self._board, self._state, code)):
                raise UserError(f"{refusal}: {FAULTS[fault]}.")
        elif (code := self._legal().get(action.in_order())) is None:
            raise UserError(f"{refusal}. See legal_actions().")
        return [code]
