"""What every learner offers to the loop that fits it to stored games."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ntuple.errors import UserError
from ntuple.game.records import Games
from ntuple.leaves.interface import Arrays, LearnedLeaf

Log = Callable[[Mapping[str, float], int], None]
"""Records metrics at a step."""


class Diverged(UserError):
    """A training's steps were too large for its data."""


@dataclass(frozen=True)
class Visit:
    """One shard of games in one pass. Metrics and checkpoints count visits."""

    number: int  # from 1
    total: int  # of the whole training
    pass_number: int  # from 0
    seed: int  # for whatever the learner draws in this visit


class Learner(ABC):
    """Its constructor refuses bad settings. The same calls then give the same leaf."""

    passes: int

    def start(self, log: Log) -> None:  # noqa: B027
        """Any work before the first visit. On resuming, `restore` follows this."""

    def expect(self, games: Games, visit: Visit) -> None:  # noqa: B027
        """Notice of the visit after the coming one, so that another core can get it ready."""

    @abstractmethod
    def learn(self, games: Games, visit: Visit, log: Log) -> None: ...

    def finish(self, leaf: LearnedLeaf, visits: int, log: Log) -> dict[str, Any]:
        """The figures of the run's result, as JSON. `leaf` is the one that the run keeps."""
        return {}

    @abstractmethod
    def leaf(self) -> LearnedLeaf:
        """As it stands."""

    @abstractmethod
    def state(self) -> Arrays:
        """All that the visits so far have changed. It holds until the next one."""

    @abstractmethod
    def restore(self, state: Arrays) -> None: ...


def check_loss(loss: float, games: int, players: int, remedy: str) -> None:
    """A sound loss is little over that of a blank leaf, or more where a few upsets explain it."""
    blank = math.log(players)
    if not loss <= blank * (1.1 + 4 / math.sqrt(games)):
        raise Diverged(
            f"Training diverged: the loss is {loss:.3g}, and a blank leaf has {blank:.2f}. {remedy}"
        )


def shuffled(count: int, seed: int | Sequence[int]) -> np.ndarray:
    """A permutation from raw bits, which NumPy keeps from version to version, unlike a shuffle."""
    return np.argsort(np.random.PCG64(seed).random_raw(count), kind="stable")


def inner_points(visits: int, points: int) -> set[int]:
    """When a curve is measured: evenly spread, less the last point, which is part of the result."""
    return {visits * point // points for point in range(1, points)}
