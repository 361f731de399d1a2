"""What `Game.rollout` does: check what it is asked, race the choices, and give the intervals."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from numbers import Integral
from typing import TypeVar

import numpy as np

from ntuple.arena.rollouts.roller import Dropping, Line, Playing, Roller, Standpoint
from ntuple.belief.export import SEAT_NAMES
from ntuple.errors import UserError
from ntuple.game.actions import Kind
from ntuple.game.move_words import MoveWords
from ntuple.game.moves import apply_move
from ntuple.game.named_actions import Action
from ntuple.game.rules import Rules, check_range
from ntuple.leaves.file import shipped_leaf
from ntuple.leaves.hand import HandLeaf
from ntuple.leaves.interface import Leaf
from ntuple.players.interface import Player
from ntuple.players.search.player import Search
from ntuple.statistics.intervals import Interval, Mean

_Choice = TypeVar("_Choice")
MAX_ROLLOUTS = 100_000
MAX_CHOICES = 256
_CLEARLY_BEHIND = Dropping(batch=32, sureness=4.0)
# Rollouts may all agree by chance. An interval allows for a few unseen ones that differ by a
# whole win, or by what a leaf makes of one bad turn.
_UNSEEN_AT_THE_END, _UNSEEN_AT_A_HORIZON = 1.0, 0.1


@dataclass(frozen=True)
class Rolled:
    """What rollouts say of one choice. The fields are public."""

    actions: tuple[Action, ...]
    words: str
    value: float  # the acting seat's chance to win
    interval: Interval  # on that
    behind: Interval  # the first choice's value less this one's
    rollouts: int  # fewer than were asked for, once it is clear what is behind

    def __str__(self) -> str:
        behind = "{mean:+.1%} ({low:+.1%} to {high:+.1%})".format_map(vars(self.behind))
        return f"{self.value:6.1%}  behind by {behind}  {self.words}"


def rolled_out(
    playing: Playing, at: Standpoint, lines: Sequence[Line], n: int, seed: int, drop: bool
) -> list[Rolled]:
    _check_whole("n", n, 2, MAX_ROLLOUTS)
    _check_whole("seed", seed, 0, 2**63 - 1)
    if playing.horizon is not None:
        _check_whole("horizon", playing.horizon, 1, 2**31)
    flags = {"open_cards": playing.open_cards, "trading": playing.trading, "drop": drop}
    for name, flag in flags.items():
        if not isinstance(flag, bool):
            raise UserError(f"{name} is {flag!r}; it must be True or False.")
    for line in lines:
        _check_line(at, line)
    values = Roller(playing).race(at, lines, n, seed, _CLEARLY_BEHIND if drop else None)
    turns_left = playing.rules.turn_cap - at.state["turn"]
    to_the_end = playing.horizon is None or playing.horizon >= turns_left
    unseen = _UNSEEN_AT_THE_END if to_the_end else _UNSEEN_AT_A_HORIZON

    def interval_of(samples: np.ndarray) -> Interval:
        mean = Mean.of(samples).floored(unseen)
        return mean.interval() if len(samples) == n else mean.anytime_interval()

    words, results = MoveWords(at.board, SEAT_NAMES), []
    for line, own in zip(lines, values, strict=True):
        behind = Interval(0.0, 0.0, 0.0)
        if line != lines[0]:
            behind = interval_of(values[0][: len(own)] - own)
        # A dropped choice missed the later dice, so only its gap compares it with the others.
        chance, alone = float(values[0].mean()) - behind.mean, interval_of(own)
        ends = chance, min(chance, alone.low), max(chance, alone.high)
        interval = Interval(*np.clip(ends, 0, 1).tolist())
        actions = tuple(map(Action.from_code, line))
        said = "; ".join(map(words, line)) or "whatever the player does"
        results.append(Rolled(actions, said, interval.mean, interval, behind, len(own)))
    return results


def listed(choices: Sequence[_Choice]) -> Sequence[_Choice]:
    if not isinstance(choices, Sequence) or isinstance(choices, str):
        raise UserError(f"choices is {choices!r}; it must be a list, such as game.candidates().")
    check_range("The number of choices", len(choices), 1, MAX_CHOICES)
    return choices


def leaf_of(player: Player, rules: Rules) -> Leaf:
    """Its own, or else the best that is shipped for this table."""
    if own := getattr(player, "leaf", None):
        return own
    with suppress(UserError):
        (leaf := shipped_leaf("neural", rules)).check_rules(rules)
        return leaf
    return HandLeaf()


def at_depth(player: Player, depth: int | None) -> Player:
    """A player without a search ignores the depth."""
    if depth is None:
        return player
    _check_whole("depth", depth, 1, 2)
    if not isinstance(player, Search):
        return player
    return replace(player, settings=replace(player.settings, depth=depth))


def _check_whole(name: str, value: object, low: int, high: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise UserError(f"{name} is {value!r}; it must be a whole number.")
    check_range(name, int(value), low, high)


def _check_line(at: Standpoint, line: Line) -> None:
    """Its actions are legal, and none follows a steal or a draw."""
    state = at.state.copy()
    for earlier, later in pairwise(line):
        if earlier != Kind.ROLL:
            apply_move(at.board, state, earlier)
        if earlier == Kind.ROLL or state["actor"] != at.state["actor"]:
            raise UserError(
                f"{Action.from_code(later)} comes too late. A choice goes only as far as a roll, "
                "or the first action that another seat answers."
            )
