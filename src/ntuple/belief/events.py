"""The events of a log: a game as one observer saw it."""

import unicodedata
from typing import Annotated, Literal, Self, TypeAlias

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictStr,
    model_validator,
)

from ntuple.game.cards import Dev, Resource
from ntuple.game.rules import MAX_SEATS

LOG_FORMAT = 1
MAX_COUNT = 120
"""Of one resource, in an event or a hand. Packed cards work up to 127."""
MAX_NAME = 64

RESOURCE_NAMES = [resource.name.lower() for resource in Resource]
DEV_NAMES = ["victory_point" if card == Dev.POINT else card.name.lower() for card in Dev]
_SYNONYMS = {"lumber": "wood", "clay": "brick", "wool": "sheep", "grain": "wheat"}
_DEV_SYNONYMS = {"point": "victory_point", "vp": "victory_point"}


def keyword(text: str) -> str:
    """A word of the format, whatever its letter case and word separator."""
    return text.strip().casefold().replace(" ", "_").replace("-", "_")


def _one_of(value: object, names: list[str], synonyms: dict[str, str]) -> str:
    word = keyword(value) if isinstance(value, str) else ""
    word = synonyms.get(word, word)
    if word not in names:
        raise ValueError(f"{value!r} is not one of {', '.join(names)}")
    return word


def _resource(value: object) -> str:
    return _one_of(value, RESOURCE_NAMES, _SYNONYMS)


def _dev_card(value: object) -> str:
    return _one_of(value, DEV_NAMES, _DEV_SYNONYMS)


def _not_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("a whole number is needed")
    return value


def _by_resource(value: object) -> object:
    if not isinstance(value, dict):
        raise ValueError('cards are written like {"wheat": 2}')
    cards = {_resource(name): number for name, number in value.items()}
    if len(cards) < len(value):
        raise ValueError("a resource is named twice")
    return cards


def _name(value: str) -> str:
    name = unicodedata.normalize("NFC", value).strip()
    if not 1 <= len(name) <= MAX_NAME:
        raise ValueError(f"a name must have 1 to {MAX_NAME} characters")
    return name


Whole = Annotated[int, BeforeValidator(_not_boolean)]
Count = Annotated[Whole, Field(ge=0, le=MAX_COUNT)]
Name = Annotated[StrictStr, AfterValidator(_name)]
ResourceName = Annotated[str, BeforeValidator(_resource)]
DevName = Annotated[str, BeforeValidator(_dev_card)]
NamedCards = Annotated[dict[str, Count], BeforeValidator(_by_resource)]


class _Event(BaseModel):
    model_config = ConfigDict(frozen=True, populate_by_name=True)


class Start(_Event):
    event: Literal["start"] = "start"
    players: list[Name]
    version: Annotated[Whole, Field(ge=1)] = LOG_FORMAT

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.version > LOG_FORMAT:
            raise ValueError("a newer version of ntuple wrote this log; upgrade to read it")
        if not 2 <= len(self.players) <= MAX_SEATS:
            raise ValueError(f"a game has 2 to {MAX_SEATS} players, not {len(self.players)}")
        if len(set(self.players)) < len(self.players):
            raise ValueError("two players have the same name")
        return self


class Roll(_Event):
    event: Literal["roll"] = "roll"
    player: Name
    total: Annotated[Whole, Field(ge=2, le=12)]


class Gain(_Event):
    event: Literal["gain"] = "gain"
    player: Name
    cards: NamedCards


class Spend(_Event):
    event: Literal["spend"] = "spend"
    player: Name
    cards: NamedCards


class Holds(_Event):
    """The player proves to have these cards, as by making or accepting a binding offer."""

    event: Literal["holds"] = "holds"
    player: Name
    cards: NamedCards


class Trade(_Event):
    event: Literal["trade"] = "trade"
    player: Name
    partner: Name = Field(validation_alias="with", serialization_alias="with")
    gives: NamedCards
    gets: NamedCards


class Steal(_Event):
    event: Literal["steal"] = "steal"
    player: Name
    victim: Name = Field(validation_alias="from", serialization_alias="from")
    card: ResourceName | None = None


class Discard(_Event):
    event: Literal["discard"] = "discard"
    player: Name
    cards: NamedCards | None = None
    count: Count | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.cards is None and self.count is None:
            raise ValueError("'cards' or 'count' is needed")
        _check_parts("cards", self.cards, "count", self.count)
        return self


class Monopoly(_Event):
    event: Literal["monopoly"] = "monopoly"
    player: Name
    resource: ResourceName
    taken: dict[str, Count] | None = None
    total: Count | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        _check_parts("taken", self.taken, "total", self.total)
        if sum((self.taken or {}).values()) > MAX_COUNT:
            raise ValueError(f"'taken' adds up to more than the limit of {MAX_COUNT}")
        return self


class BuyDev(_Event):
    event: Literal["buy_dev"] = "buy_dev"
    player: Name
    card: DevName | None = None


class PlayDev(_Event):
    event: Literal["play_dev"] = "play_dev"
    player: Name
    card: DevName


def _check_parts(
    parts_key: str, parts: dict[str, int] | None, sum_key: str, stated: int | None
) -> None:
    if parts is not None and stated is not None and sum(parts.values()) != stated:
        raise ValueError(f"'{sum_key}' is {stated}, but '{parts_key}' has {sum(parts.values())}")


Play: TypeAlias = (
    Roll | Gain | Spend | Holds | Trade | Steal | Discard | Monopoly | BuyDev | PlayDev
)
Event: TypeAlias = Start | Play
