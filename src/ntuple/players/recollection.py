"""All that a player has learned and planned in one game, apart from where it lies in memory."""

from dataclasses import dataclass
from typing import Any, Self

from ntuple.belief.keeping import restore_belief, save_belief
from ntuple.players.agent import Agent

_RECORDS = ("memory", "relations")


@dataclass(frozen=True)
class Recollection:
    """It pickles, and holds only what the seat has seen."""

    records: dict[str, Any]
    belief: dict[str, Any] | None

    @classmethod
    def of(cls, agent: Agent) -> Self:
        return cls({name: agent[name].copy() for name in _RECORDS}, save_belief(agent["belief"]))

    def restore(self, agent: Agent) -> None:
        """Into an agent of the same player and seat that has sat down."""
        for name, record in self.records.items():
            agent[name] = record
        restore_belief(agent["belief"], self.belief)
