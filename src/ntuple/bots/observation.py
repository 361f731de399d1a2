"""All that a bot is shown when it is to decide."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ntuple.analysis.game import Game
from ntuple.analysis.position import seen_position
from ntuple.arena.minds import BLANK
from ntuple.belief.engine import TRACKER
from ntuple.belief.export import logged_events
from ntuple.belief.interface import BELIEF, reset_belief
from ntuple.belief.keeping import restore_belief
from ntuple.belief.ledger import WORLD
from ntuple.belief.worlds import sample_world
from ntuple.bots.desk import NOTE, SHEET
from ntuple.bots.usual_search import world_keys
from ntuple.compiler.jit import Array, jit
from ntuple.game.board import Board
from ntuple.game.cards import FULL_BANK, excess
from ntuple.game.named_actions import Action
from ntuple.game.rules import Rules
from ntuple.game.state import STATE
from ntuple.sources.seats import seated

_SEEDS = 2**62


class Observation:
    """What one seat knows. It holds nothing else, and stays as it is when the game goes on."""

    def __init__(
        self,
        seat: int,
        legal_actions: list[Action],
        entropy: int,
        sheet: bytes,
        worlds: bytes,
        notes: Sequence[bytes],
        memory: bytes,
        usual_search: dict[str, Any],
    ) -> None:
        self.seat, self.legal_actions, self._usual_search = seat, legal_actions, usual_search
        self._entropy, self._sheet, self._worlds, self._notes = entropy, sheet, worlds, notes
        # The search's memory of this turn, and what each of its suggestions would make of that
        self._memory, self._suggested = memory, dict[int, bytes]()

    @cached_property
    def position(self) -> dict[str, Any]:
        """As `Game.position(seat)` gives it."""
        (sheet,) = self._sheets
        return seen_position(self._rules, sheet["board"], sheet["seen"], self.seat)

    @cached_property
    def events(self) -> list[dict[str, Any]]:
        """What the seat has seen since it last decided, in the event log's format."""
        return events_of(self._notes, self._rules, self.seat)

    @cached_property
    def random(self) -> np.random.Generator:
        """It follows from the game's seed, the seat and the decision, and not from the dice's."""
        return np.random.default_rng(self._entropy)

    def sample_world(self, **keys: Any) -> Game:
        """A game whose hidden cards, deck and dice are drawn from what the seat knows.

        The keys choose its player, as those of `new_game` do.
        """
        key, seed = self.random.integers(_SEEDS, size=2).tolist()
        worlds, rules = np.zeros(1, STATE), self._rules
        _sample(self._tracker[0], self._sheets, key, worlds)
        player, spare = seated(rules, world_keys(self._usual_search, rules, keys))
        board, beliefs = self._sheets[0]["board"], {self.seat: self._known}
        world = _World._joined(rules, seed, board, worlds[0], player, spare, beliefs)
        world._memories = (*BLANK[: self.seat], self._memory, *BLANK[self.seat + 1 :])
        world._suggested = self._suggested
        return world

    def __repr__(self) -> str:
        return f"<Observation of seat {self.seat}, in turn {self._sheets[0]['seen']['turn']}>"

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_tracker"}

    @cached_property
    def _sheets(self) -> Array:
        return np.frombuffer(bytearray(self._sheet), SHEET)

    @cached_property
    def _rules(self) -> Rules:
        return rules_of(self._sheets[0]["board"])

    @cached_property
    def _known(self) -> dict[str, Any]:
        ledger = {name: self._sheets[name] for name in ("sure", "spread", "worlds", "bounds")}
        return {"live": np.frombuffer(self._worlds, WORLD), **ledger}

    @cached_property
    def _tracker(self) -> tuple[Array, object]:
        beliefs = np.zeros(1, BELIEF)
        kept_alive = TRACKER.install(beliefs[0], self.seat)
        _reset(beliefs, self._sheets)
        restore_belief(beliefs[0], self._known)
        return beliefs, kept_alive


class _World(Game):
    """A bot that follows the search's suggestion finds the rest of that plan in its next world."""

    _suggested: dict[int, bytes]

    def suggest(self) -> Action:
        action = super().suggest()
        if self._thought and not self._moves:
            self._suggested.setdefault(*self._thought)
        return action


def events_of(notes: Sequence[bytes], rules: Rules, seat: int) -> list[dict[str, Any]]:
    return [
        event
        for note in np.frombuffer(bytearray().join(notes), NOTE)
        for event in logged_events(rules, note["before"], int(note["move"]), note["after"], seat)
    ]


def rules_of(board: Board) -> Rules:
    same = ("players", "points_to_win", "discard_limit", "turn_cap", "trading")
    return Rules(
        **{name: board[name].item() for name in same},
        tokens="random" if board["random_tokens"] else "spiral",
        friendly_robber=bool(board["friendly_to"]),
        face_down_discards=bool(board["face_down_discards"]),
    )


@jit
def _reset(beliefs: Array, sheets: Array) -> None:
    reset_belief(beliefs[0].reset, (beliefs[0], sheets[0].board))


@jit
def _sample(beliefs: Array, sheets: Array, key: int, worlds: Array) -> None:
    seen, world = sheets[0].seen, worlds[0]
    sample_world(beliefs[0], sheets[0].board, seen, key, world)
    # With face-down discards a pile may only look full.
    left = excess(FULL_BANK, world.hand.sum())
    world.bank = left - excess(left, seen.bank)
