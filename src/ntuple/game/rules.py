"""The settings of a game. This module stays free of Numba, so that configs load quickly."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any, Self

from pydantic import model_serializer

from ntuple.defaults import shipped_config
from ntuple.errors import UserError

RULES_VERSION = 1
"""Changes whenever the same stored moves would lead to another position."""

MAX_SEATS = 4
_DEFAULTS = shipped_config("rules")
_VARIANTS = ("friendly_robber", "face_down_discards")
"""Named in a config or a repr only when on, so that the base game keeps its hashes."""


def check_range(name: str, value: float, low: float, high: float) -> None:
    """Refuse a setting that lies outside low..high."""
    if not low <= value <= high:
        raise UserError(f"{name} is {value}; it must be from {low} to {high}.")


@dataclass(frozen=True)
class Rules:
    """conf/rules/default.yaml explains each."""

    players: int = _DEFAULTS["players"]
    points_to_win: int = _DEFAULTS["points_to_win"]
    discard_limit: int = _DEFAULTS["discard_limit"]
    turn_cap: int = _DEFAULTS["turn_cap"]
    trading: bool = _DEFAULTS["trading"]
    tokens: str = _DEFAULTS["tokens"]
    friendly_robber: bool = _DEFAULTS["friendly_robber"]
    face_down_discards: bool = _DEFAULTS["face_down_discards"]

    def __post_init__(self) -> None:
        check_range("rules.players", self.players, 2, MAX_SEATS)
        check_range("rules.points_to_win", self.points_to_win, 3, 18)
        check_range("rules.discard_limit", self.discard_limit, 1, 95)
        check_range("rules.turn_cap", self.turn_cap, 1, 5000)
        if self.tokens not in ("spiral", "random"):
            raise UserError(f"rules.tokens is {self.tokens!r}; it must be spiral or random.")

    def __repr__(self) -> str:
        named = _without_idle_variants(asdict(self))
        return f"Rules({', '.join(f'{name}={value!r}' for name, value in named.items())})"

    @model_serializer(mode="wrap", when_used="json")
    def _to_json(self, as_usual: Callable[[Self], dict[str, Any]]) -> dict[str, Any]:
        return _without_idle_variants(as_usual(self))


def _without_idle_variants(rules: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in rules.items() if value or name not in _VARIANTS}
