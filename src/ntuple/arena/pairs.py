"""Swapped pairs: the arm and its control trade places, in every rotation of every seed.

Half A has the arm in slot 0 and the control in slot 1; half B swaps them. The baseline games
have the control in both, and show what the arm's slot would have won with no switch on.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ntuple.arena.lineups import rotated
from ntuple.arena.play import play_games
from ntuple.arena.statistics import Interval, mean_interval
from ntuple.game.rules import Rules
from ntuple.players.spec import Player

HALVES = ("A", "B")
BASELINE = "baseline"
NO_WINNER = -1


@dataclass(frozen=True)
class Pairing:
    rules: Rules
    arm: Player
    control: Player
    others: tuple[Player, ...]

    def slots(self, half: str) -> tuple[Player, ...]:
        first = self.arm if half == "A" else self.control
        second = self.arm if half == "B" else self.control
        return (first, second, *self.others)


@dataclass(frozen=True)
class Estimates:
    """In wins per game, with 95% intervals over seeds."""

    effect: Interval
    own_gain: Interval
    seating: Interval


def play_cohort(pairing: Pairing, seeds: Sequence[int]) -> pd.DataFrame:
    """One row for each game of both halves and the baseline, by seed, half and rotation."""
    players = pairing.rules.players
    halves = (*HALVES, BASELINE)
    shape = (len(seeds), len(halves), players)
    winner_slot, turns = np.empty(shape, np.int64), np.empty(shape, np.int64)
    for index, half in enumerate(halves):
        for rotation in range(players):
            seated = rotated(pairing.slots(half), rotation)
            games = play_games(pairing.rules, seated, seeds, record=False)
            slot = (games.winner - rotation) % players
            winner_slot[:, index, rotation] = np.where(games.winner < 0, NO_WINNER, slot)
            turns[:, index, rotation] = games.turns
    seed_index, half_index, rotations = np.indices(shape).reshape(3, -1)
    return pd.DataFrame(
        {
            "seed": np.asarray(seeds, np.int64)[seed_index],
            "half": np.asarray(halves)[half_index],
            "rotation": rotations,
            "winner_slot": winner_slot.ravel(),
            "turns": turns.ravel(),
        }
    )


def per_seed(games: pd.DataFrame) -> pd.DataFrame:
    """Each seed's effect, own gain and seating term, from a table that `play_cohort` made."""

    def wins(half: str, slot: int) -> pd.Series:
        rows = games[games["half"] == half]
        return (rows["winner_slot"] == slot).groupby(rows["seed"]).sum()

    lead_a, lead_b = wins("A", 0) - wins("A", 1), wins("B", 0) - wins("B", 1)
    gain = wins("A", 0) + wins("B", 1) - wins(BASELINE, 0) - wins(BASELINE, 1)
    totals = pd.DataFrame({"effect": lead_a - lead_b, "own_gain": gain, "seating": lead_a + lead_b})
    return totals / (len(HALVES) * games["rotation"].nunique())


def estimate(games: pd.DataFrame) -> Estimates:
    """The seed is the unit: games that share a board and dice are not independent."""
    seeds = per_seed(games)
    return Estimates(
        effect=mean_interval(seeds["effect"]),
        own_gain=mean_interval(seeds["own_gain"]),
        seating=mean_interval(seeds["seating"]),
    )
