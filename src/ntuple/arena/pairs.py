"""Swapped pairs: the arm and its control trade places, in every rotation of every seed.

Half A has the arm in slot 0 and the control in slot 1; half B swaps them. The baseline games
have the control in both. They show what the arm's slot would have won with no switch on, and
the games of both halves branch from them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ntuple.arena.branching import branch_games
from ntuple.arena.cost import Cost, decision_cost
from ntuple.arena.lineups import rotated
from ntuple.arena.luck.other_dice import wins
from ntuple.arena.luck.planned import PlannedLuck
from ntuple.arena.play import play_games
from ntuple.arena.seating import Seating
from ntuple.arena.tallies import TALLY, Tallied
from ntuple.game.actions import Kind
from ntuple.game.records import Games
from ntuple.game.rules import Rules
from ntuple.leaves.interface import Leaf
from ntuple.players.interface import Player, clock_for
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

    @property
    def players(self) -> tuple[Player, ...]:
        return self.arm, self.control, *self.others

    @property
    def pure(self) -> bool:
        """Only then can a game be taken up in its middle."""
        return all(player.pure for player in self.players)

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
    clock = clock_for(pairing.players)
    started, rotations = clock(), range(pairing.rules.players)
    baselines, halves = _play_seatings(pairing, batch)
    planned = PlannedLuck(pairing.luck_leaf) if pairing.luck_leaf else None
    # Where all rotations share one baseline game, as in a mirror, a second course saves nothing.
    second_course = baselines[0] is not baselines[1] and pairing.pure
    rows = list[dict[str, object]]()
    for rotation, *pair in zip(rotations, *halves, strict=True):
        for game in range(len(batch.seeds)):
            luck = np.zeros((len(pair), len(rotations)))
            if planned:
                luck = _luck(pair, baselines[rotation], game, planned, second_course)
            rows += _rows(pair, baselines[rotation], game, rotation, luck)
    games = pd.DataFrame(rows).sort_values(["seed", "half", "rotation"], ignore_index=True)
    baseline = Games.concat([seating.games for seating in baselines])
    baseline = baseline.take(np.argsort(baseline.seed, kind="stable"))
    return Played(games, baseline, clock() - started)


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


def _play_seatings(pairing: Pairing, batch: Batch) -> tuple[list[Seating], list[list[Seating]]]:
    """The baseline's by rotation, and the halves' by slot and rotation.

    Those that seat the same players are played once. In a mirror, that leaves 5 of the 12.
    """
    rotations, distinct = range(pairing.rules.players), dict[tuple[object, ...], Seating]()

    def seating(arm_slot: int | None, rotation: int, baseline: Seating | None = None) -> Seating:
        players = pairing.seated(arm_slot, rotation)
        key = (baseline, *(player.identity() for player in players))
        if key not in distinct:
            if arm_slot is None and batch.baseline:
                games = _in_rotation(batch.baseline, rotation)
            elif arm_slot is not None and baseline and pairing.branch and pairing.pure:
                seat = (arm_slot + rotation) % len(players)
                games = branch_games(baseline.games, players, seat, pairing.control)
            else:
                games = play_games(pairing.rules, players, batch.seeds)
            distinct[key] = Seating(games, players, baseline)
        return distinct[key]

    baselines = [seating(None, rotation) for rotation in rotations]
    slots = range(len(HALVES))
    return baselines, [[seating(slot, r, baselines[r]) for r in rotations] for slot in slots]


def _in_rotation(baseline: Games, rotation: int) -> Games:
    return baseline.take(range(rotation, len(baseline), baseline.rules.players))


def _luck(
    halves: list[Seating], baseline: Seating, game: int, planned: PlannedLuck, second_course: bool
) -> np.ndarray:
    """By half and seat. The luck before two games part is the same in both, and cancels."""
    moves, partings = baseline.games.moves_of(game), [half.shared[game] for half in halves]
    luck = np.zeros((len(halves), baseline.games.rules.players))
    # An ending of the baseline's that counts for both halves would cancel in the effect.
    cancels = len({baseline.ending_start(game, parting) for parting in partings}) == 1
    for slot, parting in enumerate(partings):
        if parting < len(moves):
            luck[slot] = halves[slot].luck(planned, game, parting)
            luck[slot] -= baseline.luck(planned, game, parting, with_ending=not cancels)

    # A pair that parts as early as the first turn is better repeated on another seed.
    parting = min(partings)
    if second_course and parting < len(moves) and Kind.END_TURN in moves[:parting]:
        surplus = [
            wins(half.games, game) - own - half.second_course(planned, game, parting)
            for half, own in zip(halves, luck, strict=True)
        ]
        # All of it goes to the half that left first: whether the other ever leaves is luck too.
        first = partings.index(parting)
        luck[first] += (surplus[first] - surplus[1 - first]) / 2
    return luck


def _rows(
    halves: list[Seating], baseline: Seating, game: int, rotation: int, luck: np.ndarray
) -> Iterator[dict[str, object]]:
    players, moves = baseline.games.rules.players, baseline.games.moves_of(game)
    seats = [(each + rotation) % players for each in range(len(HALVES))]
    for slot, half in enumerate(halves):
        shared = half.shared[game]
        control = _outcome(baseline.tallied[game], rotation, seats[slot], shared)
        yield {
            "seed": baseline.games.seed[game],
            "half": HALVES[slot],
            "rotation": rotation,
            "changed_turn": changed_turn(moves, shared),
            "luck_0": luck[slot, seats[0]],
            "luck_1": luck[slot, seats[1]],
            **_outcome(half.tallied[game], rotation, seats[slot], shared),
            **{f"baseline_{name}": value for name, value in control.items()},
        }


def changed_turn(baseline: np.ndarray, shared: int) -> int:
    """In which a game left its baseline's moves, after so many."""
    turn = int(np.count_nonzero(baseline[:shared] == Kind.END_TURN))
    return turn if shared < len(baseline) else UNCHANGED


def _outcome(game: Tallied, rotation: int, seat: int, parting: int) -> dict[str, int]:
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
