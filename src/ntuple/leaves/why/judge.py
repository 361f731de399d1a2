"""A leaf's value of the ways in which a turn may end, and why two such values differ."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import exprel

from ntuple.compiler.jit import new_record
from ntuple.game.board import BOARD, Board
from ntuple.game.state import NOBODY
from ntuple.leaves.evaluator import EVALUATOR, UNIT, VIEW
from ntuple.leaves.insides import Sharer
from ntuple.leaves.interface import Leaf
from ntuple.leaves.positions import Positions, chances_of, score_positions
from ntuple.leaves.why.subjects import Subjects

_NEGLIGIBLE = 1e-9


class Endings(NamedTuple):
    """The positions in which a turn may end, after the cards that it may steal or draw."""

    states: np.ndarray
    chances: np.ndarray


@dataclass(frozen=True)
class Reason:
    seat: int  # whose score it moves
    feature: str  # as layouts and nets name it; empty for what no feature explains
    words: str
    first: str  # its amount after each of the two choices
    second: str
    gain: float  # in the chooser's chance to win, by taking the first


class Judge:
    """For one thread. It reads every seat's true cards, so it is never for play."""

    def __init__(self, leaf: Leaf) -> None:
        self._leaf, self._evaluator, self._view = leaf, new_record(EVALUATOR), new_record(VIEW)
        self._kept_alive = leaf.install(self._evaluator)

    def value(self, board: Board, seat: int, endings: Endings) -> float:
        """The seat's chance to win."""
        scores = self._scores(positions_on(board, endings.states), seat)
        return float(endings.chances @ _wins(endings.states, scores, seat))

    def reasons(self, board: Board, seat: int, first: Endings, second: Endings) -> list[Reason]:
        """The largest first. Their gains add up to the first's value less the second's."""
        states = np.concatenate([first.states, second.states])
        positions, split = positions_on(board, states), len(first.states)
        scores = self._scores(positions, seat)
        wins = _wins(states, scores, seat)
        # Every ending of the first choice is compared with every ending of the second.
        a, b = (each.ravel() for each in np.mgrid[:split, split : len(states)])
        weights = np.outer(first.chances, second.chances).ravel()
        decided = (states["winner"][a] != NOBODY) | (states["winner"][b] != NOBODY)
        slopes = _slopes(scores[a] / UNIT, scores[b] / UNIT, seat) * (weights * ~decided)[:, None]

        rest = (slopes * (scores[a] - scores[b]) / UNIT).sum(axis=0)
        found: list[Reason] = []
        if self._sharers:
            parts = [sharer(positions, a, b) for sharer in self._sharers]
            amounts = np.concatenate([part.amounts for part in parts], axis=2)
            gains = np.hstack([np.einsum("ps,psn->sn", slopes, part.shares) for part in parts])
            sides = (amounts[:split], first.chances), (amounts[split:], second.chances)
            found += self._feature_reasons(gains, sides)
            # A feature that is alike after both choices can still have a share, through chance.
            shares = np.bincount([r.seat for r in found], [r.gain for r in found], len(rest))
            for each, gain in enumerate((gains.sum(axis=1) - shares).tolist()):
                found.append(
                    Reason(
                        each,
                        "",
                        "how the cards that are stolen or drawn fit the rest",
                        "",
                        "",
                        gain,
                    )
                )
            rest -= gains.sum(axis=1)
        for each, gain in enumerate(rest.tolist()):
            found.append(Reason(each, "", self._leaf.unshared, "", "", gain))
        if decided.any():
            own, other = (e.chances @ (e.states["winner"] != NOBODY) for e in (first, second))
            gain = float((weights * decided) @ (wins[a] - wins[b]))
            words = "chance that the game ends at once"
            found.append(Reason(seat, "", words, f"{own:.0%}", f"{other:.0%}", gain))
        kept = (reason for reason in found if abs(reason.gain) > _NEGLIGIBLE)
        return sorted(kept, key=lambda reason: -abs(reason.gain))

    @cached_property
    def _sharers(self) -> list[Sharer]:
        return self._leaf.sharers()

    @cached_property
    def _subjects(self) -> Subjects:
        return Subjects(self._sharers)

    def _feature_reasons(
        self, gains: np.ndarray, sides: tuple[tuple[np.ndarray, np.ndarray], ...]
    ) -> Iterator[Reason]:
        gains = gains @ self._subjects.members
        for seat, number in np.argwhere(np.abs(gains) > _NEGLIGIBLE).tolist():
            subject = self._subjects.all[number]
            first, second = subject.words.contrast(
                *(_spread(amounts[:, seat, subject.column], chances) for amounts, chances in sides)
            )
            if first != second:
                text = subject.text(seat, len(gains))
                yield Reason(seat, subject.name, text, first, second, float(gains[seat, number]))

    def _scores(self, positions: Positions, viewer: int) -> np.ndarray:
        scores = np.empty((len(positions.states), positions.players), np.int64)
        self._evaluator["viewer"] = viewer
        score_positions(self._evaluator, self._view, positions, scores)
        return scores


def positions_on(board: Board, states: np.ndarray) -> Positions:
    return Positions(np.array([board], BOARD), np.zeros(len(states), np.int64), states)


def _spread(amounts: np.ndarray, chances: np.ndarray) -> dict[int, float]:
    spread: dict[int, float] = {}
    for amount, chance in zip(amounts.tolist(), chances.tolist(), strict=True):
        spread[amount] = spread.get(amount, 0.0) + chance
    return spread


def _wins(states: np.ndarray, scores: np.ndarray, seat: int) -> np.ndarray:
    winners = states["winner"]
    return np.where(winners == NOBODY, chances_of(scores)[:, seat], winners == seat)


def _slopes(first: np.ndarray, second: np.ndarray, seat: int) -> np.ndarray:
    """By pair and seat: what a unit of that seat's score does to `seat`'s chance between the two.

    The slopes times the changes add up exactly. They rest on the logarithmic mean, by which
    exp(x) - exp(y) = mean * (x - y).
    """

    def mean(x: np.ndarray, y: np.ndarray) -> np.ndarray:
        return np.exp(y) * exprel(x - y)

    highest = np.maximum(first, second).max(axis=1, keepdims=True)
    first, second = first - highest, second - highest
    rivals = np.arange(first.shape[1]) != seat
    against = [np.logaddexp.reduce(scores[:, rivals], axis=1) for scores in (first, second)]
    slopes = -mean(first, second) / mean(*against)[:, None]
    slopes[:, seat] = 1
    x, y = first[:, seat] - against[0], second[:, seat] - against[1]
    return slopes * (mean(x, y) / (1 + np.exp(x)) / (1 + np.exp(y)))[:, None]
