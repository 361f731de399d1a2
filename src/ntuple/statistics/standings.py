"""From the duels of a ladder to its order, its ratings, and which of them the games establish."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from typing import Any

import numpy as np

from ntuple.statistics.intervals import CONFIDENCE, holm
from ntuple.statistics.ratings import counted_wins, linked_groups, rate

Pair = tuple[int, int]


@dataclass(frozen=True)
class Rating:
    """In Elo points, with its interval. All are None where the games set no bound."""

    mean: float | None = None
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Standing:
    name: str
    group: int  # from 1, the best first; the gap between two groups has no bound
    rating: Rating  # above the ladder's zero, which lies in one group
    rating_in_group: Rating  # above the anchor in its group, and else above the group's mean
    not_separated_from: list[str]  # those whose order with this one is not established
    games: int
    wins: int
    capped: int  # games that reached the turn cap, and count for neither side


@dataclass(frozen=True)
class DuelRow:
    names: list[str]
    wins: list[int]
    capped: int


def standings(
    names: Sequence[str],
    winners: Mapping[Pair, np.ndarray],
    seatings: np.ndarray,
    anchor: str | None = None,
) -> tuple[list[Standing], list[DuelRow]]:
    """The entrants, the best first, and how each duel went. See `counted_wins` for the arrays."""
    seeds, entrants = len(winners[0, 1]), len(names)
    counted, wins = np.zeros((seeds, entrants, entrants)), np.zeros((entrants, entrants), int)
    for (i, j), seats in winners.items():
        counted[:, i, j], counted[:, j, i] = counted_wins(seats, seatings).T
        sides = seatings[np.arange(len(seatings)), seats][seats >= 0]
        wins[i, j], wins[j, i] = np.bincount(sides, minlength=2)
    games = seeds * len(seatings)
    capped = games - wins - wins.T
    np.fill_diagonal(capped, 0)

    groups, zero = linked_groups(wins), names.index(anchor) if anchor else None
    ratings, established = _rate_groups(counted, groups, zero)
    number, on_scale = _numbers(groups), _scale(groups, zero)
    order = sorted(number, key=lambda i: (number[i], -round(ratings[i].mean or 0, 3), names[i]))
    rows = [
        Standing(
            name=names[i],
            group=number[i],
            rating=ratings[i] if i in on_scale else Rating(),
            rating_in_group=ratings[i],
            not_separated_from=[names[j] for j in order if j != i and not established[i, j]],
            games=games * (entrants - 1),
            wins=int(wins[i].sum()),
            capped=int(capped[i].sum()),
        )
        for i in order
    ]
    duels = [
        DuelRow([names[i], names[j]], [int(wins[i, j]), int(wins[j, i])], int(capped[i, j]))
        for i, j in combinations(order, 2)
    ]
    return rows, duels


def add_groups(ladder: dict[str, Any]) -> None:
    """Complete a stored ladder that has neither groups nor counts of capped games."""
    rows = ladder["rows"]
    names, wins = [row["name"] for row in rows], np.zeros((len(rows), len(rows)), int)
    for duel in ladder["duels"]:
        i, j = map(names.index, duel["names"])
        wins[i, j], wins[j, i] = duel["wins"]
        duel["capped"] = rows[i]["games"] // (len(rows) - 1) - sum(duel["wins"])
    groups = linked_groups(wins)
    on_scale = _scale(groups, names.index(ladder["anchor"]) if ladder["anchor"] else None)
    for i, number in _numbers(groups).items():
        rating = rows[i]["rating"] if i in on_scale else asdict(Rating())
        capped = rows[i]["games"] - int(wins[i].sum() + wins[:, i].sum())
        rows[i] |= {"group": number, "rating": rating, "rating_in_group": rating, "capped": capped}


def _rate_groups(
    counted: np.ndarray, groups: list[list[int]], anchor: int | None
) -> tuple[list[Rating], np.ndarray]:
    """Each entrant's rating in its group, and whether the order of each two is established.

    Between groups, one side won every decided game, so the test is the sign test over seeds.
    """
    entrants = range(counted.shape[1])
    ratings = [Rating(0.0, 0.0, 0.0) if i == anchor else Rating() for i in entrants]
    decided_seeds = np.count_nonzero(counted + counted.transpose(0, 2, 1), axis=0)
    p_values = {pair: min(2 * 0.5 ** decided_seeds[pair], 1) for pair in combinations(entrants, 2)}
    for group in (group for group in groups if len(group) > 1):
        fitted = rate(counted[:, group][:, :, group])
        intervals = fitted.intervals(group.index(anchor) if anchor in group else None)
        for i, interval in zip(group, intervals, strict=True):
            ratings[i] = Rating(**asdict(interval))
        for first, second in combinations(range(len(group)), 2):
            p_values[group[first], group[second]] = fitted.p_value(first, second)
    established = np.zeros(decided_seeds.shape, bool)
    for (i, j), p_value in zip(p_values, holm([*p_values.values()]), strict=True):
        established[i, j] = established[j, i] = p_value < 1 - CONFIDENCE
    return ratings, established


def _numbers(groups: list[list[int]]) -> dict[int, int]:
    return {entrant: number for number, group in enumerate(groups, 1) for entrant in group}


def _scale(groups: list[list[int]], anchor: int | None) -> list[int]:
    """The entrants that have a rating: the anchor's group, or else the best of the largest."""
    if anchor is not None:
        return next(group for group in groups if anchor in group)
    largest = max(groups, key=len)
    return largest if len(largest) > 1 else []
