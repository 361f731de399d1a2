"""The types and ranges of a position's keys. Their comments are part of the reference."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field

from ntuple.analysis.position import POSITION_FORMAT
from ntuple.configs.schema import Config, parse
from ntuple.errors import UserError

Count = Annotated[int, Field(ge=0)]
Counts = dict[str, Count]


class Seat(Config):
    hand: Counts = Field(default_factory=dict)  # counts by name; one that is left out is 0
    dev_cards: Counts = Field(default_factory=dict)
    # In place of those two, for cards that are only counted, as a rival's are in a seat's view
    cards: Count | None = None
    dev_count: Count | None = None
    knights: Count = 0  # played
    settlements: tuple[int, ...] = ()  # vertices
    cities: tuple[int, ...] = ()
    roads: tuple[tuple[int, int], ...] = ()  # pairs of vertices
    to_discard: Count = 0  # cards still to give up on a 7


class ThisTurn(Config):
    rolled: bool | None = None  # needed only where the phase does not tell
    dev_played: bool = False
    bought: Counts = Field(default_factory=dict)  # development cards
    bought_count: Count = 0  # in place of `bought`, for a seat that watches a rival's turn
    free_roads: Annotated[Count, Field(le=2)] = 0  # still to place
    offers: Count = 0  # made so far


class Terms(Config):
    give: Counts  # from the mover
    take: Counts


class Offer(Terms):
    answers: tuple[Literal["accept", "decline"] | Terms, ...] = ()  # so far


class Position(Config):
    """The bank and the deck are whatever the seats do not hold."""

    format: Annotated[int, Field(ge=1)] = 1
    rules: dict[str, Any] = Field(default_factory=dict)
    # Of the dice, draws and steals to come. A seat's view leaves it out.
    seed: Annotated[Count, Field(lt=2**63)] = 0
    terrain: tuple[str, ...]  # a resource or `desert` for each hex
    tokens: tuple[Annotated[Count, Field(le=12)], ...]  # each hex's roll; 0 for the desert
    harbours: tuple[str, ...]  # a resource or `3:1` for each
    robber: int  # its hex
    turn: Count  # turns ended since setup
    mover: Count  # the seat whose turn it is
    # setup_settlement, setup_road, before_roll, discard, robber, main, free_road, answer,
    # choose_partner or over
    phase: str
    seats: tuple[Seat, ...]
    longest_road: Count | None = None  # the seat that holds it
    largest_army: Count | None = None
    played: Counts = Field(default_factory=dict)  # how many of each progress card
    this_turn: ThisTurn = ThisTurn()
    offer: Offer | None = None
    # In a seat's view, the piles that it can count: all, or with face-down discards those under 2.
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
