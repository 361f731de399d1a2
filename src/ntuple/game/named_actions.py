"""Actions in words, for people. The engine's own are integers."""

from dataclasses import dataclass
from numbers import Integral
from typing import Self

from ntuple.errors import UserError
from ntuple.game import actions
from ntuple.game.actions import NO_VICTIM, Kind
from ntuple.game.cards import Resource, pack, unpack
from ntuple.game.geometry import EDGE_ENDS
from ntuple.game.trades import counter

_RESOURCES = [resource.name.lower() for resource in Resource]
_KINDS = [kind.name.lower() for kind in Kind]
_MOST_CARDS = 19  # of one resource


@dataclass(frozen=True)
class Action:
    """A kind, and those of the other fields that it needs: see docs/analysis.md."""

    kind: str
    vertex: int | None = None
    ends: tuple[int, int] | None = None  # of a road, the lower first
    tile: int | None = None
    seat: int | None = None  # the robber's victim, or the partner of a trade
    give: tuple[str, ...] = ()  # a resource for each card
    take: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        """Whether it is legal is the game's to say. This refuses only fields of the wrong type."""
        if not isinstance(self.kind, str):
            raise UserError(f"An action's kind is a name such as 'roll', not {self.kind!r}.")
        for name in ("vertex", "tile", "seat"):
            if not isinstance(value := getattr(self, name), Integral | None):
                raise UserError(f"An action's {name} is a whole number, not {value!r}.")
        for name in ("give", "take"):
            if not _is_row_of(cards := getattr(self, name), str):
                raise UserError(
                    f"An action's {name} has a name for each card, such as ('wood', 'wood') or "
                    f"('ore',), not {cards!r}."
                )
            object.__setattr__(self, name, tuple(cards))
        if self.ends is not None:
            if not _is_row_of(self.ends, Integral) or len(self.ends) != 2:
                raise UserError(f"An action's ends are two vertices, not {self.ends!r}.")
            object.__setattr__(self, "ends", tuple(self.ends))

    def __repr__(self) -> str:
        given = [f"{key}={value!r}" for key, value in vars(self).items() if value not in (None, ())]
        return f"Action({', '.join([repr(self.kind), *given[1:]])})"

    @classmethod
    def from_code(cls, code: int) -> Self:
        kind, first, second = actions.kind_of(code), actions.first_of(code), actions.second_of(code)
        name = _KINDS[kind]
        match kind:
            case Kind.ROAD:
                return cls(name, ends=EDGE_ENDS[first])
            case Kind.SETTLEMENT | Kind.CITY:
                return cls(name, vertex=first)
            case Kind.ROBBER:
                return cls(name, tile=first, seat=None if second == NO_VICTIM else second)
            case Kind.CONFIRM:
                return cls(name, seat=first)
            case Kind.DISCARD:
                return cls(name, give=(_RESOURCES[first],))
            case Kind.MONOPOLY:
                return cls(name, take=(_RESOURCES[first],))
            case Kind.YEAR_OF_PLENTY:
                return cls(name, take=_names(first))
            case Kind.BANK_TRADE | Kind.OFFER | Kind.COUNTER:
                return cls(name, give=_names(first), take=_names(second))
        return cls(name)

    def in_order(self) -> "Action":
        """The same action as the engine would name it."""
        ends = (min(self.ends), max(self.ends)) if self.ends else None
        give, take = (_names(actions.bundle(_cards(names))) for names in (self.give, self.take))
        return Action(self.kind, self.vertex, ends, self.tile, self.seat, give, take)

    def cards(self) -> tuple[int, int]:
        """The bundles that it gives and takes."""
        return _cards(self.give), _cards(self.take)

    def proposal_code(self) -> int | None:
        """Offers and counter-offers are too many to be listed, so they alone are encoded."""
        encode = {"offer": actions.offer, "counter": counter}.get(self.kind)
        return encode(*self.cards()) if encode else None


def _is_row_of(value: object, kind: type) -> bool:
    return isinstance(value, tuple | list) and all(isinstance(each, kind) for each in value)


def _names(bundle: int) -> tuple[str, ...]:
    counts = zip(_RESOURCES, unpack(actions.cards_in(bundle)), strict=True)
    return tuple(name for name, number in counts for _ in range(number))


def _cards(names: tuple[str, ...]) -> int:
    counts = [names.count(name) for name in _RESOURCES]
    if sum(counts) != len(names) or max(counts) > _MOST_CARDS:
        raise UserError(
            f"Cannot read the cards {names!r}. Give a tuple of: {', '.join(_RESOURCES)}."
        )
    return pack(counts)
