"""What every kind of player offers to Python."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any

from ntuple.compiler.jit import Code
from ntuple.game.rules import Rules
from ntuple.players.agent import Agent


class Scope(Code):
    """The decisions in which two players may differ."""

    NONE = 0
    ROBBER = 1  # those that rank robber moves
    OWN_TURNS = 2
    ALL = 3
    TABLE = 4  # the other seats' too


class Player(ABC):
    """A kind of player is a frozen dataclass. It pickles, so that other machines can seat it."""

    compiled = True  # False for a bot of the user's, whose work we cannot count
    pure = True  # whether what it knows as a turn begins, and so its play, follows from the moves

    @abstractmethod
    def install(self, agent: Agent) -> object:
        """Point a zeroed AGENT record, whose seat is set, at this player's DECIDE function.

        Keep the result alive while the agent is in use.
        """

    def note_seed(self, installed: Any, address: int) -> None:  # noqa: B027
        """Where its table keeps the seed, for a message if it fails. It must not play by that."""

    def identity(self) -> str:
        """Players with the same identity play the same moves."""
        return repr(self)

    def check_rules(self, rules: Rules) -> None:  # noqa: B027
        """Refuse a game that this player cannot play."""

    @property
    def depth(self) -> int:
        """Own turns looked at, from which batches of games are sized."""
        return 0

    @property
    def calls(self) -> bool:
        """Whether it calls on the table to block the leader."""
        return False

    @property
    def heeds(self) -> bool:
        """Whether such a call changes its play."""
        return False

    def in_rollouts(self) -> "Player":
        """The player that stands for it there, and makes no rollouts of its own."""
        return self

    def scope_against(self, other: "Player") -> tuple[Scope, int]:
        """Where the two may differ, and from which turn on. Too wide an answer costs only time."""
        if self.identity() == other.identity():
            return Scope.NONE, 0
        return (Scope.ALL if self.calls == other.calls else Scope.TABLE), 0


def clock_for(players: Iterable[Player]) -> Callable[[], float]:
    """CPU time, or the wall clock where a bot may work outside this thread."""
    return time.thread_time if all(each.compiled for each in players) else time.perf_counter


def install_player(player: Player, agent: Agent, seat: int) -> object:
    """Fill a zeroed AGENT record. Keep the result alive while the agent is in use."""
    agent["seat"], agent["calls"] = seat, player.calls
    return player.install(agent)
