"""What every kind of leaf offers to Python."""

from abc import ABC, abstractmethod

from ntuple.game.rules import Rules
from ntuple.leaves.evaluator import Evaluator


class Leaf(ABC):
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
