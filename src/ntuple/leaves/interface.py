"""What every kind of leaf offers to Python."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np

from ntuple.compiler.jit import new_record
from ntuple.errors import UserError
from ntuple.game.rules import Rules
from ntuple.leaves.evaluator import EVALUATOR, VIEW, Evaluator
from ntuple.leaves.features.feature import FunctionFeature
from ntuple.leaves.positions import Positions, score_positions

Header = dict[str, Any]
Arrays = dict[str, np.ndarray]


class Leaf(ABC):
    """A kind of leaf is a frozen dataclass. It pickles, so that other machines can play it."""

    kind: ClassVar[str]
    takes_sides: ClassVar[bool] = False  # whether its scores depend on `evaluator.viewer`

    @property
    @abstractmethod
    def sha256(self) -> str:
        """A hash of everything that decides the leaf's scores."""

    @abstractmethod
    def check_rules(self, rules: Rules) -> None:
        """Refuse a game that this leaf cannot judge."""

    @abstractmethod
    def install(self, evaluator: Evaluator) -> object:
        """Point an EVALUATOR record at this leaf, with working memory for one thread.

        Keep the result alive while the evaluator is in use.
        """

    def scores(self, positions: Positions) -> np.ndarray:
        """By position and seat, as int64 in the score's UNIT."""
        evaluator = new_record(EVALUATOR)
        _kept_alive = self.install(evaluator)
        scores = np.empty((len(positions.states), positions.players), np.int64)
        score_positions(evaluator, new_record(VIEW), positions, scores)
        return scores

    @property
    def own_features(self) -> Sequence[FunctionFeature]:
        """The users' code that installing it would run, that of its other parts aside."""
        return ()

    @property
    def counts_cards(self) -> bool:
        """Whether a score may depend on how many resource cards a rival holds."""
        return True

    @property
    def hand_words(self) -> int:
        """Unless 0, a hand adds to a view's `base` what follows from so many of its first words."""
        return 0

    @property
    def fast_leaf(self) -> "Leaf":
        """The part that can be asked thousands of times a decision, as the search and luck do."""
        return self

    def parts(self) -> tuple["Leaf", ...]:
        """This leaf, then those that it is built on."""
        return (self,)

    def part(self, kind: str) -> Any:
        """The first of its parts that is of this kind, or None."""
        return next((part for part in self.parts() if part.kind == kind), None)


class LearnedLeaf(Leaf):
    """A leaf that has a file. `kinds.py` lists each kind."""

    rules: Rules  # of the games that it learned from
    origin: Header  # how it was made, as its file tells

    @abstractmethod
    def to_file(self) -> tuple[Header, Arrays]:
        """What it adds to the JSON header that all leaf files share, and its tensors."""

    @classmethod
    @abstractmethod
    def from_file(cls, header: Header, arrays: Arrays) -> Self:
        """The reverse, given the whole header, which has `rules` and `origin` too.

        It raises `Unknown` for a name that this version lacks, and a ValueError for damage.
        """

    def check_rules(self, rules: Rules) -> None:
        for name, what in (("players", "players"), ("points_to_win", "points to win")):
            trained, asked = getattr(self.rules, name), getattr(rules, name)
            if trained != asked:
                raise UserError(
                    f"This leaf was trained for {trained} {what}, and the game has {asked}. "
                    f"Set rules.{name}={trained}, or train a leaf for {asked}."
                )


class Unknown(Exception):
    """A file names something that this version lacks, such as "the feature 'charm'"."""
