"""What a tracker knows, as plain numbers. A chance is 0 or 1 only where that is certain."""

from dataclasses import dataclass

import numpy as np

from ntuple.belief.events import DEV_NAMES, RESOURCE_NAMES
from ntuple.belief.tracker import Tracker
from ntuple.compiler.jit import Array
from ntuple.game.board import PIPS
from ntuple.game.cards import CITY_COST, DEV_COST, ROAD_COST, SETTLEMENT_COST, unpack

BUILDS = {"road": ROAD_COST, "settlement": SETTLEMENT_COST, "city": CITY_COST, "dev": DEV_COST}
_DOUBT = 1e-15  # what rounding or sampling must leave of a chance that is not certain


@dataclass(frozen=True)
class Holding:
    """How many cards of one resource a player has."""

    min: int
    max: int
    mean: float
    at_least: dict[int, float]  # the chance of each count over `min`, or more


@dataclass(frozen=True)
class PlayerSummary:
    min_cards: int
    max_cards: int  # differs from `min_cards` only after a Monopoly with just a total
    affords: dict[str, float]  # by build, the chance of holding its cost
    steal: dict[str, float]  # by resource, the chance that robbing this player gives it
    dev_cards: int
    hidden_points: float  # expected


@dataclass(frozen=True)
class DeckSummary:
    left: int
    unseen: dict[str, int]  # in the deck, or face down in front of a player


@dataclass(frozen=True)
class RollCount:
    seen: int
    expected: float


@dataclass(frozen=True)
class Summary:
    events: int
    worlds: int  # 0 where `exact` is false
    exact: bool  # if not, `min` and `max` are bounds, and means and chances are estimates
    hands: dict[str, dict[str, Holding]]
    players: dict[str, PlayerSummary]
    deck: DeckSummary
    dice: dict[int, RollCount]


def summarise(tracker: Tracker) -> Summary:
    joint, chances = tracker.hands.distribution()
    fewest, most = tracker.hands.fewest(), tracker.hands.most()
    exact = tracker.hands.worlds > 0
    hands, players = {}, {}
    for seat, name in enumerate(tracker.players):
        hand = _Hand(joint[:, seat], chances, fewest[seat], most[seat], exact)
        sizes = tracker.hands.size_range(seat)
        hands[name] = {key: hand.holding(index) for index, key in enumerate(RESOURCE_NAMES)}
        players[name] = PlayerSummary(
            *sizes,
            affords={build: hand.covers(unpack(cost)) for build, cost in BUILDS.items()},
            steal={key: hand.share(index, sizes[0]) for index, key in enumerate(RESOURCE_NAMES)},
            dev_cards=tracker.deck.held(seat),
            hidden_points=tracker.deck.expected_points(seat),
        )
    rolls = tracker.rolls
    return Summary(
        events=tracker.events,
        worlds=tracker.hands.worlds,
        exact=exact,
        hands=hands,
        players=players,
        deck=DeckSummary(tracker.deck.left, dict(zip(DEV_NAMES, tracker.deck.unseen, strict=True))),
        dice={
            total: RollCount(rolls[total], rolls.total() * float(PIPS[total] / PIPS.sum()))
            for total in range(2, len(PIPS))
        },
    )


@dataclass(frozen=True)
class _Hand:
    """One player's cards in every world, or in random deals between `fewest` and `most`."""

    counts: Array
    chances: Array
    fewest: Array
    most: Array
    exact: bool

    def holding(self, resource: int) -> Holding:
        fewest, most = int(self.fewest[resource]), int(self.most[resource])
        counts = self.counts[:, resource]
        tail = np.bincount(counts, self.chances, most + 1)[::-1].cumsum()[::-1]
        at_least = {number: _uncertain(tail[number]) for number in range(fewest + 1, most + 1)}
        mean = min(fewest + float(self.chances @ (counts - fewest)), float(most))
        return Holding(fewest, most, mean, at_least)

    def covers(self, cost: list[int]) -> float:
        if (self.fewest >= cost).all():
            return 1.0
        able = (self.counts >= cost).all(axis=1)
        if (self.most < cost).any() or (self.exact and not able.any()):
            return 0.0
        return _uncertain(self.chances @ able)

    def share(self, resource: int, fewest_cards: int) -> float:
        if self.most[resource] == 0:
            return 0.0
        if self.most[resource] == self.most.sum() and fewest_cards > 0:
            return 1.0
        sizes = np.maximum(self.counts.sum(axis=1), 1)
        return _uncertain(self.chances @ (self.counts[:, resource] / sizes))


def _uncertain(chance: float | Array) -> float:
    return min(max(float(chance), _DOUBT), 1 - _DOUBT)
