"""One game, played an action at a time from Python."""

from array import array
from functools import cached_property, lru_cache
from typing import Any, Self

import numpy as np

from ntuple.arena.minds import BLANK, Minds, Origin, without_plan
from ntuple.belief.events import RESOURCE_NAMES
from ntuple.belief.export import logged_events
from ntuple.compiler.jit import Array, Record, jit, new_record
from ntuple.errors import UserError
from ntuple.game.action_codes import code_of, named
from ntuple.game.actions import Kind, without_outcome
from ntuple.game.board import BOARD, Board, blank_board, deal_board
from ntuple.game.cards import unpack
from ntuple.game.chance import resolve
from ntuple.game.legal import MAX_ACTIONS, is_legal, legal_actions
from ntuple.game.lots import split_lots
from ntuple.game.moves import apply_move
from ntuple.game.named_actions import Action
from ntuple.game.records import Games
from ntuple.game.replay import board_of, impossible_game, replay_move
from ntuple.game.rules import Rules, check_range
from ntuple.game.state import NOBODY, STATE, Phase, State, new_state, reset_state
from ntuple.game.streams import Stream, draw
from ntuple.game.trades import FAULTS, Fault, fault_of, is_proposal
from ntuple.leaves.evaluator import EVALUATOR, VIEW, win_chances
from ntuple.leaves.interface import Leaf
from ntuple.players.interface import Player

# Records of these types have their fields as attributes.
_BOARD, _STATE = (np.dtype((np.record, kind)) for kind in (BOARD, STATE))
_blank_board = lru_cache(64)(lambda rules: blank_board(rules).tobytes())
_SETUP_MOVES = 4  # of each seat
_OWN = ("_minds", "_state", "_board")  # what neither a copy nor a pickle takes over


class SteppedGame:
    """The same player sits in every seat. Its members are public, as those of `ntuple.Game`.

    `spare` holds tables of that player under these rules, which games lend to each other.
    """

    _minds: Minds | None = None

    def __init__(
        self, rules: Rules, player: Player, seed: int, spare: list[Minds] | None = None
    ) -> None:
        player.check_rules(rules)
        self._rules, self._player, self._seed = rules, player, seed
        self._spare = [] if spare is None else spare
        self._boards = np.frombuffer(bytearray(_blank_board(rules)), _BOARD)
        self._states = np.zeros(1, _STATE)
        _deal(self._boards, self._states, seed)
        self._origin, self._moves = Origin(self._states.tobytes()), array("q")
        self._memories = BLANK
        self._thought: tuple[int, bytes] | None = None  # a suggestion, and the memory it leaves
        self._record = array("q")  # the moves of the stored game, if it is one

    @classmethod
    def _stored(
        cls, games: Games, index: int, turn: int | None, player: Player, move: int | None = None
    ) -> Self:
        """A stored game as `turn` begins, before `move` or at its end.

        Each seat knows what it saw on the way.
        """
        moves, board = games.moves_of(index), board_of(games, index)
        state, end = new_state(board), new_state(board)
        if not _replays(board, end, moves, np.empty(MAX_ACTIONS, np.int64)):
            raise impossible_game(games, index)
        if turn is not None:
            if not 0 <= turn <= games.turns[index]:
                raise UserError(f"turn is {turn}; this game has turns 0 to {games.turns[index]}.")
            starts = [
                _SETUP_MOVES * games.rules.players,
                *np.flatnonzero(moves == Kind.END_TURN) + 1,
            ]
            move = int(starts[turn]) if turn < len(starts) else None
        elif move is not None:
            check_range("move", move, 0, len(moves))
        game = cls._joined(games.rules, int(games.seed[index]), board, state, player)
        game._origin, game._record = Origin(state.tobytes()), array("q", moves.tolist())
        game._moves = game._record[:move]
        _apply(game._boards, game._states, np.array(game._moves, np.int64))
        return game

    @classmethod
    def _joined(
        cls,
        rules: Rules,
        seed: int,
        board: Board,
        state: State,
        player: Player,
        spare: list[Minds] | None = None,
        beliefs: dict[int, Any] | None = None,
    ) -> Self:
        """From a sound position. A seat knows only what it sees there, or else its saved belief."""
        game = cls(rules, player, seed, spare)
        game._boards = np.frombuffer(bytearray(board.tobytes()), _BOARD)
        game._states = np.frombuffer(bytearray(state.tobytes()), _STATE)
        game._origin = Origin(state.tobytes(), True, beliefs or {})
        return game

    def copy(self) -> Self:
        """It plays on exactly as this game would, and neither affects the other."""
        twin = object.__new__(type(self))
        own = twin.__dict__ = self.__dict__.copy()
        for name in _OWN:
            own.pop(name, None)
        twin._states = np.frombuffer(bytearray(self._states.tobytes()), _STATE)
        twin._moves = self._moves[:]
        return twin

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self.copy()  # what is shared never changes

    def __getstate__(self) -> dict[str, Any]:
        return vars(self.copy()) | {"_spare": []}

    def __del__(self) -> None:
        if self._minds:
            self._minds.hand_back(self._spare)

    @cached_property
    def _board(self) -> Board:
        return self._boards[0]

    @cached_property
    def _state(self) -> State:
        return self._states[0]

    @property
    def _table(self) -> Record:
        """With the players as they are now. It is this game's for as long as the game lives."""
        return self._caught_up().table

    def _caught_up(self) -> Minds:
        if self._minds is None:
            self._minds = Minds.take(self._spare, self._rules, self._player)
            self._minds.begin(self._boards, self._seed, self._origin)
        self._minds.catch_up(self._moves, self._memories)
        return self._minds

    @property
    def seat(self) -> int:
        """Who acts next."""
        return int(self._state["actor"])

    @property
    def turn(self) -> int:
        """Turns ended since setup, of all seats together."""
        return int(self._state["turn"])

    @property
    def over(self) -> bool:
        return int(self._state["phase"]) == Phase.OVER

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
        found = np.empty(MAX_ACTIONS, np.int64)
        return list(map(named, found[: _list(self._boards, self._states, found)].tolist()))

    def events(self, seat: int | None = None) -> list[dict[str, Any]]:
        """What a seat, or else a spectator, has seen happen, in the event log's format."""
        self._check_seat(seat)
        states, events = np.frombuffer(bytearray(self._origin.state), STATE), []
        for move in self._moves:
            before = np.frombuffer(bytearray(states.tobytes()), STATE)[0]
            _apply(self._boards, states, np.array([move]))
            events += logged_events(self._rules, before, move, states[0], seat)
        return events

    def suggest(self) -> Action:
        """What the search would do for the seat to act. Asking changes nothing."""
        if self.over:
            raise UserError("The game is over.")
        if self._thought is None:
            self._thought = self._caught_up().think(self.seat)
        return named(self._thought[0])

    def play(self, action: Action | None = None) -> Action:
        """Make an action, by default the search's, and return it. The seed decides chance."""
        action = self.suggest() if action is None else action
        if not isinstance(action, Action):
            raise UserError(f"{action!r} is not an action. Give one such as Action('roll').")
        for code in self._codes(action):
            self._make(code)
        return action

    def forward(self) -> Action | None:
        """Make a stored game's next move, and return its action. None after the last."""
        made = len(self._moves)
        if not self._record or self._record[:made] != self._moves:
            raise UserError("forward() follows a game from load_game, until another move is made.")
        if made == len(self._record):
            return None
        code = without_outcome(self._record[made])
        self._remember(code)
        _apply(self._boards, self._states, np.array([self._record[made]]))
        self._moves.append(self._record[made])
        return named(code)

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

    def _check_seat(self, seat: int | None) -> None:
        if seat not in (None, *range(self._rules.players)):
            raise UserError(
                f"seat is {seat!r}; this game has seats 0 to {self._rules.players - 1}."
            )

    def _make(self, code: int) -> None:
        self._remember(code)
        self._moves.append(_make(self._boards, self._states, code, self._seed))

    def _remember(self, code: int) -> None:
        """A player keeps its plan only while its suggestions are followed."""
        thought, self._thought = self._thought, None
        if thought or self._memories is not BLANK:
            seat, memories = self.seat, list(self._memories)
            followed = thought and thought[0] == code
            memories[seat] = thought[1] if thought and followed else without_plan(memories[seat])
            self._memories = tuple(memories)

    def _between_turns(self) -> bool:
        phase = int(self._state["phase"])
        turn_begins = phase == Phase.BEFORE_ROLL and not self._state["dev_played"]
        return turn_begins or phase in (Phase.SETUP_SETTLEMENT, Phase.OVER)

    def _codes(self, action: Action) -> list[int]:
        """A bank trade of several lots is a move for each."""
        several = action.kind == "bank_trade" and len(action.take) > 1
        if several and (lots := split_lots(self._board, self._state, *action.cards())):
            return lots
        code = code_of(action)
        if _allows(self._boards, self._states, code, np.empty(MAX_ACTIONS, np.int64)):
            return [code]
        refusal = f"{action} is not legal for seat {self.seat} now"
        if is_proposal(code):
            raise UserError(
                f"{refusal}: {FAULTS[Fault(fault_of(self._board, self._state, code))]}."
            )
        raise UserError(f"{refusal}. See legal_actions().")


# Python hands these arrays of one record, since a bare record takes microseconds to pass.


@jit
def _deal(boards: Array, states: Array, seed: int) -> None:
    deal_board(boards[0], seed)
    reset_state(boards[0], states[0])


@jit
def _list(boards: Array, states: Array, found: Array) -> int:
    return legal_actions(boards[0], states[0], found)


@jit
def _allows(boards: Array, states: Array, code: int, scratch: Array) -> bool:
    return is_legal(boards[0], states[0], code, scratch)


@jit
def _make(boards: Array, states: Array, code: int, seed: int) -> int:
    move = resolve(states[0], code, draw(seed, Stream.CHANCE))
    apply_move(boards[0], states[0], move)
    return move


@jit
def _apply(boards: Array, states: Array, moves: Array) -> None:
    for move in moves:
        apply_move(boards[0], states[0], move)


@jit
def _replays(board: Board, state: State, moves: Array, scratch: Array) -> bool:
    for move in moves:  # noqa: SIM110
        if not replay_move(board, state, move, scratch):
            return False
    return True
