"""A hand's part in a net's first layer, as five rows in place of one for each of its readings.

Each row is the sum for one combination of values in a group of readings.
"""

import numpy as np

from ntuple.compiler.jit import jit
from ntuple.game.cards import Cards
from ntuple.leaves.features.measures import HAND_LEVELS
from ntuple.leaves.net.readings import read_hand

_CITY, _SETTLEMENT, _DEV = 6, 5, 4  # how many values the need for each can take
_GROUP = HAND_LEVELS**2  # rows


def combined(by_reading: np.ndarray) -> np.ndarray:
    """From rows by reading and then by its value, the rows that `rows_of` counts in."""
    wood, brick, sheep, wheat, ore, cards, city, settlement, dev, road, trades, *short = by_reading
    first, second = np.indices((HAND_LEVELS, HAND_LEVELS))
    groups = (
        wood[:, None] + brick + road[(first == 0).astype(int) + (second == 0)],
        wheat[:, None] + ore + city[(2 - first).clip(0) + (3 - second).clip(0)],
        cards[:, None] + trades,
        sheep[:, None, None] + settlement[:_SETTLEMENT, None] + dev[:_DEV],
        short[0][:_CITY, None, None] + short[1][:_SETTLEMENT, None] + short[2][:_DEV],
    )
    return np.vstack([group.reshape(-1, by_reading.shape[-1]) for group in groups])


@jit
def rows_of(hand: Cards, rates: Cards) -> tuple[int, int, int, int, int]:
    values = read_hand(hand, rates)
    wood, brick, sheep, wheat, ore, cards, _city, settlement, dev, _road, trades = values[:11]
    city_short, settlement_short, dev_short = values[11:]
    return (
        wood * HAND_LEVELS + brick,
        _GROUP + wheat * HAND_LEVELS + ore,
        2 * _GROUP + cards * HAND_LEVELS + trades,
        3 * _GROUP + (sheep * _SETTLEMENT + settlement) * _DEV + dev,
        4 * _GROUP + (city_short * _SETTLEMENT + settlement_short) * _DEV + dev_short,
    )
