"""Swapped pairs: the arm and its control trade places, in every rotation of every seed.

Half A has the arm in slot 0 and the control in slot 1; half B swaps them. The baseline games
have the control in both. They show what the arm's slot would have won with no switch on, and
the games of both halves branch from them.
"""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ntuple.arena.branching import branch_games
from ntuple.arena.cost import Cost, decision_cost
from ntuple.arena.lineups import rotated
from ntuple.arena.luck.planned import PlannedLuck
from ntuple.arena.play import play_games
from ntuple.arena.review import TALLY, Review, review
from ntuple.game.actions import Kind
from ntuple.game.records import Games
from ntuple.game.rules import Rules
from ntuple.leaves.interface import Leaf
from ntuple.players.interface import Player
from ntuple.statistics.pair_table import HALVES, NO_WINNER, UNCHANGED

TALLIES = TALLY.names or ()


@dataclass(frozen=True)
class Pairing:
    rules: Rules
    arm: Player
    control: Player
    others: tuple[Player, ...]
    luck_leaf: Leaf | None = None  # None: no luck is subtracted
    branch: bool = True  # False plays every game from its start, to the same result

    def seated(self, arm_slot: int | None, rotation: int) -> list[Player]:
        """The players in seat order. With no slot for the arm, those of a baseline game."""
        pair = [self.arm if slot == arm_slot else self.control for slot in range(len(HALVES))]
        return rotated([*pair, *self.others], rotation)


@dataclass(frozen=True)
class Batch:
    seeds: Sequence[int]
    baseline: Games | None = None  # by seed, then rotation; played if absent


@dataclass(frozen=True)
class Played:
    games: pd.DataFrame  # a row for each game of both halves, by seed, half and rotation
    baseline: Games
    cpu_seconds: float


def play_batch(pairing: Pairing, batch: Batch) -> Played:
    started, players = time.thread_time(), pairing.rules.players
    baseline = batch.baseline or _play_baseline(pairing, batch.seeds)
    rows: list[dict[str, object]] = []
    for rotation in range(players):
        rows += _rows(pairing, _in_rotation(baseline, rotation), rotation)
    games = pd.DataFrame(rows).sort_values(["seed", "half", "rotation"], ignore_index=True)
    return Played(games, baseline, time.thread_time() - started)


def costs(pairing: Pairing, baseline: Games) -> tuple[Cost, Cost]:
    """Of the arm and the control, both deciding for slot 0 in the same baseline games."""
    arm, control = (
        [
            decision_cost(player, _in_rotation(baseline, seat), seat)
            for seat in range(pairing.rules.players)
        ]
        for player in (pairing.arm, pairing.control)
    )
    return Cost.total(arm), Cost.total(control)


def _play_baseline(pairing: Pairing, seeds: Sequence[int]) -> Games:
    rotations = range(pairing.rules.players)
    played = [play_games(pairing.rules, pairing.seated(None, each), seeds) for each in rotations]
    games = Games.concat(played)
    return games.take(np.argsort(games.seed, kind="stable"))


def _in_rotation(baseline: Games, rotation: int) -> Games:
    return baseline.take(range(rotation, len(baseline), baseline.rules.players))


def _rows(pairing: Pairing, baseline: Games, rotation: int) -> Iterator[dict[str, object]]:
    players = pairing.rules.players
    seats = [(slot + rotation) % players for slot in range(len(HALVES))]
    # First, since it refuses a stored game that compiled code must not replay unchecked.
    reviews = [review(baseline, game) for game in range(len(baseline))]
    halves = [
        branch_games(baseline, pairing.seated(slot, rotation), seat, pairing.control)
        if pairing.branch
        else play_games(pairing.rules, pairing.seated(slot, rotation), baseline.seed.tolist())
        for slot, seat in enumerate(seats)
    ]
    planned = pairing.luck_leaf and PlannedLuck(pairing.luck_leaf)
    for game, seed in enumerate(baseline.seed):
        moves = baseline.moves_of(game)
        shared = [_shared_moves(moves, games.moves_of(game)) for games in halves]
        luck = np.zeros((len(halves), players))
        if planned and min(shared) < len(moves):
            # The luck before two games part is the same in both, and cancels.
            baseline_luck = planned.luck(baseline, game, min(shared))
            for slot, games in enumerate(halves):
                luck[slot] = planned.luck(games, game, shared[slot]).sum(axis=0)
                luck[slot] -= baseline_luck[shared[slot] :].sum(axis=0)
        for slot, games in enumerate(halves):
            turn = np.count_nonzero(moves[: shared[slot]] == Kind.END_TURN)
            changed = shared[slot] < len(moves)
            reviewed = review(games, game) if changed else reviews[game]
            control = _outcome(reviews[game], rotation, seats[slot], shared[slot])
            yield {
                "seed": seed,
                "half": HALVES[slot],
                "rotation": rotation,
                "changed_turn": turn if changed else UNCHANGED,
                "luck_0": luck[slot, seats[0]],
                "luck_1": luck[slot, seats[1]],
                **_outcome(reviewed, rotation, seats[slot], shared[slot]),
                **{f"baseline_{name}": value for name, value in control.items()},
            }


def _shared_moves(first: np.ndarray, second: np.ndarray) -> int:
    length = min(len(first), len(second))
    differing = np.flatnonzero(first[:length] != second[:length])
    return int(differing[0]) if len(differing) else length


def _outcome(game: Review, rotation: int, seat: int, parting: int) -> dict[str, int]:
    """How a game went for one seat. Its rivals are ranked from 1, as they stood at the parting."""
    players, winner, rank = len(game.tallies), game.winner, NO_WINNER
    if winner >= 0 and parting < len(game.points):
        rivals = [(seat + places) % players for places in range(1, players)]
        ranked = [seat, *sorted(rivals, key=lambda rival: -game.points[parting, rival])]
        rank = ranked.index(winner)
    return {
        "winner_slot": (winner - rotation) % players if winner >= 0 else NO_WINNER,
        "turns": game.turns,
        "winner_rank": rank,
        **{name: int(game.tallies[name][seat]) for name in TALLIES},
    }
