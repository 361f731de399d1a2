"""What every kind of leaf offers to Python.

Outside `leaves` and `training`, nothing asks what kind a leaf is: it calls these methods. Most have
a default, which is that of a leaf that cannot be taken apart.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np

from ntuple.compiler.jit import new_record
from ntuple.errors import UserError
from ntuple.game.rules import Rules
from ntuple.leaves.evaluator import EVALUATOR, VIEW, Evaluator
from ntuple.leaves.features.feature import FunctionFeature
from ntuple.leaves.insides import Columns, InputFunction, Sharer
from ntuple.leaves.positions import Positions, score_positions

if TYPE_CHECKING:
    from ntuple.leaves.tables.layout import Layout
    from ntuple.leaves.tables.leaf import TablesLeaf

Header = dict[str, Any]
Arrays = dict[str, np.ndarray]


class SecondOpinion(NamedTuple):
    choices: int  # how many of a decision's best it judges
    scores: Callable[[Positions], tuple[np.ndarray, np.ndarray]]  # the fast leaf's, and its own


class Leaf(ABC):
    """A kind of leaf is a frozen dataclass. It pickles, so that other machines can play it."""

    kind: ClassVar[str]
    mark: ClassVar[str] = ""  # ends the label of an evaluation in which both sides have this mark
    adjustable: ClassVar[bool] = False  # whether an arm's key `hand` may change its fields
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
        """Whether the search must keep the counts of rivals' cards, and of the deck, up to date.

        It then scores every seat anew for each hand that a turn may end with, which is slow.
        """
        return True

    @property
    def hand_words(self) -> int:
        """Unless 0, a hand adds to a view's `base` what follows from so many of its first words."""
        return 0

    @property
    def fast_leaf(self) -> "Leaf":
        """The part that can be asked thousands of times a decision, as the search and luck do."""
        return self

    def second_opinion(self) -> SecondOpinion | None:
        """For one thread: how a leaf that is not its own fast leaf judges what that one found."""
        return None

    def score_rows(self, columns: Columns) -> np.ndarray:
        """The log-odds of each row of `positions`, from its columns alone. It runs no feature."""
        raise UserError(f"A leaf of the kind {self.kind} cannot score the rows of `positions`.")

    def sharers(self) -> list[Sharer]:
        """For one thread: one for each part of the score that features or inputs explain."""
        return []

    @property
    def unshared(self) -> str:
        """What the rest of the score is, in the words of a reason."""
        return "the leaf's own judgement"

    def input_function(self) -> InputFunction | None:
        """For one thread."""
        return None

    @property
    def scoring_tables(self) -> "TablesLeaf | None":
        """The tables whose weights count in its score."""
        return None

    @property
    def table_layout(self) -> "Layout | None":
        """That of the tables in it, even if they only find the choices."""
        tables = self.part("tables")
        return tables.layout if tables else None

    @property
    def model_file(self) -> bytes | None:
        """The contents of the file that `register` made it from."""
        return None

    def parts(self) -> tuple["Leaf", ...]:
        """This leaf, then those that it is built on."""
        return (self,)

    def part(self, kind: str) -> Any:
        """The first of its parts that is of this kind, or None. For `training`."""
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
