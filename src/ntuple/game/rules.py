"""The settings of a game. This module stays free of Numba, so that configs load quickly."""

from dataclasses import dataclass

from ntuple.errors import UserError

RULES_VERSION = 1
"""Changes whenever the same stored moves would lead to another position."""

MAX_SEATS = 4


def check_range(name: str, value: float, low: float, high: float) -> None:
    """Refuse a setting that lies outside low..high."""
    if not low <= value <= high:
        raise UserError(f"{name} is {value}; it must be from {low} to {high}.")


@dataclass(frozen=True)
class Rules:
    players: int = 4
    points_to_win: int = 10
    # On a 7, a player with more cards than this discards half.
    discard_limit: int = 7
    # Turns of all players together, after which the game ends without a winner.
    turn_cap: int = 400
    # Whether players may trade with each other.
    trading: bool = True
    # "spiral": the rulebook's order of number tokens. "random": shuffled, with 6s and 8s apart.
    tokens: str = "spiral"

    def __post_init__(self) -> None:
        check_range("rules.players", self.players, 2, MAX_SEATS)
        check_range("rules.points_to_win", self.points_to_win, 3, 18)
        check_range("rules.discard_limit", self.discard_limit, 1, 95)
        check_range("rules.turn_cap", self.turn_cap, 1, 5000)
        if self.tokens not in ("spiral", "random"):
            raise UserError(f"rules.tokens is {self.tokens!r}; it must be spiral or random.")
