"""The players without search."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ntuple.compiler.pointers import address_of
from ntuple.errors import UserError
from ntuple.players.agent import DECIDE, Agent
from ntuple.players.interface import Player
from ntuple.players.policies import BUILDER_WORKSPACE, decide_eta, decide_fast, decide_random

_BUILDERS = {"fast": decide_fast, "eta": decide_eta}


@dataclass(frozen=True)
class RandomPlayer(Player):
    """Picks evenly among the legal actions. It makes no offers."""

    def install(self, agent: Agent) -> object:
        return _install(decide_random, agent)


@dataclass(frozen=True)
class Builder(Player):
    name: str = "fast"

    def __post_init__(self) -> None:
        if self.name not in _BUILDERS:
            raise UserError(f"Unknown builder {self.name!r}. Choose from {', '.join(_BUILDERS)}.")

    def install(self, agent: Agent) -> object:
        return _install(_BUILDERS[self.name], agent)


def _install(policy: Callable[..., int], agent: Agent) -> object:
    workspace = np.zeros(1, BUILDER_WORKSPACE)
    agent["workspace"], agent["decide"] = address_of(workspace), DECIDE.address(policy)
    return workspace
