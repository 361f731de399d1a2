"""One game, played an action at a time from Python. `Game` is public."""

from itertools import takewhile

import numpy as np

from ntuple.arena.loop import make_move, start_game
from ntuple.arena.play import seat_players
from ntuple.belief.events import RESOURCE_NAMES
from ntuple.compiler.jit import Record, new_record
from ntuple.errors import UserError
from ntuple.game.board import blank_board
from ntuple.game.cards import unpack
from ntuple.game.chance import resolve
from ntuple.game.legal import legal_actions
from ntuple.game.lots import split_lots
from ntuple.game.named_actions import Action
from ntuple.game.records import Games
from ntuple.game.replay import load_tiles, replay
from ntuple.game.rules import Rules
from ntuple.game.state import NOBODY, Phase, reset_state
from ntuple.game.streams import Stream, draw
from ntuple.game.trades import FAULTS, Fault, fault_of
from ntuple.leaves.evaluator import EVALUATOR, VIEW, win_chances
from ntuple.leaves.interface import Leaf
from ntuple.players.acting import act
from ntuple.players.interface import Player


class Game:
    """Made by `ntuple.new_game` or `ntuple.load_game`. The same player sits in every seat."""

    def __init__(self, rules: Rules, player: Player, seed: int) -> None:
        self._rules, self._board = rules, blank_board(rules)
        self._leaf: Leaf | None = getattr(player, "leaf", None)
        self._table, self._kept_alive = seat_players(rules, [player] * rules.players)
        self._state = self._table.state
        self._thought: tuple[int, Record] | None = None  # a suggestion, and the memory it leaves
        start_game(self._table, self._board, seed)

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
        if action.kind == "bank_trade" and len(action.take) > 1:
            lots = split_lots(self._board, self._state, *action.cards())
            for lot in lots:
                self.play(Action.from_code(lot))
            if lots:
                return action
        code, agent = self._code(action), self._table.agents[self.seat]
        if self._thought and self._thought[0] == code:
            agent["memory"] = self._thought[1]
        else:
            agent.memory.planned = 0
        self._thought = None
        move = resolve(self._state, code, draw(self._table.seed, Stream.CHANCE))
        make_move(self._table, self._board, move)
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
        leaf = self._leaf if leaf is None else leaf
        if leaf is None:
            raise UserError("This game's player has no leaf. Pass one.")
        if not isinstance(leaf, Leaf):
            raise UserError(f"{leaf!r} is not a leaf. Pass what ntuple.load_leaf returns.")
        leaf.check_rules(self._rules)
        evaluator, chances = new_record(EVALUATOR), np.zeros(self._rules.players)
        _kept_alive = leaf.install(evaluator)
        win_chances(evaluator, self._board, self._state, new_record(VIEW), chances)
        return chances.tolist()

    def _between_turns(self) -> bool:
        phase = self._state.phase
        turn_begins = phase == Phase.BEFORE_ROLL and not self._state.dev_played
        return bool(turn_begins or phase in (Phase.SETUP_SETTLEMENT, Phase.OVER))

    def _legal(self) -> dict[Action, int]:
        found = self._table.legal
        codes = found[: legal_actions(self._board, self._state, found)].tolist()
        return {Action.from_code(code): code for code in codes}

    def _code(self, action: Action) -> int:
        refusal = f"{action} is not legal for seat {self.seat} now"
        if (code := action.proposal_code()) is not None:
            if fault := Fault(fault_of(self._board, self._state, code)):
                raise UserError(f"{refusal}: {FAULTS[fault]}.")
        elif (code := self._legal().get(action.in_order())) is None:
            raise UserError(f"{refusal}. See legal_actions().")
        return code


def stored_game(games: Games, index: int, turn: int | None, player: Player) -> Game:
    """A stored game as `turn` begins, or at its end. Each seat knows what it saw on the way."""
    if turn is not None and not 0 <= turn <= games.turns[index]:
        raise UserError(f"turn is {turn}; this game has turns 0 to {games.turns[index]}.")
    game = Game(games.rules, player, int(games.seed[index]))
    load_tiles(game._board, games.tiles[index])
    reset_state(game._board, game._state)

    def is_earlier(step: tuple[Record, int, Record]) -> bool:
        return bool(step[0].turn != turn or step[0].phase != Phase.BEFORE_ROLL)

    for _, move, _ in takewhile(is_earlier, replay(games, index)):
        make_move(game._table, game._board, move)
    return game
