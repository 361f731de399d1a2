"""The settings that a tuning moves, as the coordinates of a point between 0 and 1."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ntuple.errors import UserError
from ntuple.game.rules import Rules
from ntuple.sources.players import PlayerSource

_DIGITS = 6


@dataclass(frozen=True)
class _Range:
    kind: type  # float, int or bool
    low: float
    high: float

    def value(self, share: float, rounding: float) -> Any:
        exact = self.low + share * (self.high - self.low)
        value = round(exact, _DIGITS) if self.kind is float else math.floor(exact + rounding)
        return self.kind(min(max(value, self.low), self.high))


class Ranges:
    """Making one checks the ranges against the player, whose own values are the `start`."""

    def __init__(self, player: PlayerSource, ends: Mapping[str, Any], rules: Rules) -> None:
        movable = [key for key, value in player.search.items() if isinstance(value, int | float)]
        if not movable:
            raise UserError(f"The player {player.name} has no search settings to tune.")
        choose = f"Choose from: {', '.join(movable)}."
        if not ends:
            raise UserError(f"Name the settings to move, as settings.NAME=[LOW,HIGH]. {choose}")
        if unknown := [name for name in ends if name not in movable]:
            raise UserError(f"settings.{unknown[0]} is no setting that can be tuned. {choose}")
        self._ranges = {name: _checked(player, name, ends[name]) for name in sorted(ends)}
        for name in self._ranges:
            self._check_matters(player, name, rules)
        self.start = np.array(
            [(player.search[key] - r.low) / (r.high - r.low) for key, r in self._ranges.items()]
        )

    def nudges(self, share: float) -> np.ndarray:
        """The two sides of a whole setting lie at least one apart."""
        ranges = self._ranges.values()
        return np.array([max(share, (r.kind is not float) / 2 / (r.high - r.low)) for r in ranges])

    def settings(self, point: np.ndarray, rounding: np.ndarray | float = 0.5) -> dict[str, Any]:
        """By default, a whole setting takes the nearest value."""
        columns = zip(self._ranges.items(), *np.broadcast_arrays(point, rounding), strict=True)
        return {name: each.value(float(share), up) for (name, each), share, up in columns}

    def unrounded(self, point: np.ndarray) -> dict[str, float]:
        columns = zip(self._ranges.items(), point, strict=True)
        return {name: each.low + share * (each.high - each.low) for (name, each), share in columns}

    def _check_matters(self, player: PlayerSource, name: str, rules: Rules) -> None:
        """It may come to matter once another setting has moved to an end of its range."""
        others = ({key: end} for key, each in self._ranges.items() for end in (each.low, each.high))
        players: list[Any] = [player.changed(search=moved).player for moved in ({}, *others)]
        reasons = [each.idle(name, rules) for each in players]
        if all(reasons):
            raise UserError(f"Tuning settings.{name} would have no effect: {reasons[0]}.")


def _checked(player: PlayerSource, name: str, ends: Any) -> _Range:
    numbers = isinstance(ends, list) and all(isinstance(end, int | float) for end in ends)
    if not (numbers and len(ends) == 2 and ends[0] < ends[1]):
        raise UserError(f"Bad range settings.{name}={ends}. Write [LOW,HIGH], the lower end first.")
    low, high = (player.changed(search={name: end}).search[name] for end in ends)
    if not low <= (start := player.search[name]) <= high:
        raise UserError(
            f"search.{name} starts at {start}, outside its range {ends}. "
            f"Widen the range, or set search.{name}."
        )
    return _Range(type(low), low, high)
