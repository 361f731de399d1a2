"""The types and ranges of a position's keys. docs/analysis.md explains each."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field

from ntuple.analysis.position import POSITION_FORMAT
from ntuple.configs.schema import Config, parse
from ntuple.errors import UserError

Count = Annotated[int, Field(ge=0)]
Counts = dict[str, Count]


class Seat(Config):
    hand: Counts = Field(default_factory=dict)
    dev_cards: Counts = Field(default_factory=dict)
    # In place of those two, for cards that are only counted
    cards: Count | None = None
    dev_count: Count | None = None
    knights: Count = 0
    settlements: tuple[int, ...] = ()
    cities: tuple[int, ...] = ()
    roads: tuple[tuple[int, int], ...] = ()
    to_discard: Count = 0


class ThisTurn(Config):
    rolled: bool | None = None
    dev_played: bool = False
    bought: Counts = Field(default_factory=dict)
    bought_count: Count = 0
    free_roads: Annotated[Count, Field(le=2)] = 0
    offers: Count = 0


class Terms(Config):
    give: Counts
    take: Counts


class Offer(Terms):
    answers: tuple[Literal["accept", "decline"] | Terms, ...] = ()


class Position(Config):
    format: Annotated[int, Field(ge=1)] = 1
    rules: dict[str, Any] = Field(default_factory=dict)
    seed: Annotated[Count, Field(lt=2**63)] = 0
    terrain: tuple[str, ...]
    tokens: tuple[Annotated[Count, Field(le=12)], ...]
    harbours: tuple[str, ...]
    robber: int
    turn: Count
    mover: Count
    phase: str
    seats: tuple[Seat, ...]
    longest_road: Count | None = None
    largest_army: Count | None = None
    played: Counts = Field(default_factory=dict)
    this_turn: ThisTurn = ThisTurn()
    offer: Offer | None = None
    bank: Counts = Field(default_factory=dict)


def parse_position(given: object) -> Position:
    if not isinstance(given, Mapping):
        raise UserError(
            f"A position is a dictionary, as Game.position() returns, not a {type(given).__name__}."
            " Read a saved one with json.loads."
        )
    if isinstance(version := given.get("format"), int) and version > POSITION_FORMAT:
        raise UserError("This position is from a newer version of ntuple. Upgrade to read it.")
    return parse(Position, dict(given), "position")
