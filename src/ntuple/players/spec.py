"""Descriptions of players, and how each takes a seat."""

from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

from ntuple.belief.counts import COUNTS
from ntuple.belief.engine import TRACKER
from ntuple.compiler.pointers import address_of
from ntuple.errors import UserError
from ntuple.game.rules import Rules
from ntuple.leaves.leaf import Leaf
from ntuple.players.builders import BUILDER_WORKSPACE, decide_eta, decide_fast, decide_random
from ntuple.players.own_scores import OwnScore
from ntuple.players.seam import DECIDE, MAX_SWITCHES, RESCORE, SETTINGS, SHUN, WEIGH, Agent
from ntuple.players.search.decide import SEARCH_WORKSPACE, decide_search
from ntuple.players.search.planner import PLANNER, run_planner
from ntuple.players.settings import SearchSettings
from ntuple.players.switches.catalogue import find_switch

BELIEFS = {"tracker": TRACKER, "counts": COUNTS}
_BUILDERS = {"fast": decide_fast, "eta": decide_eta}


@dataclass(frozen=True)
class RandomPlayer:
    """Picks evenly among the legal actions. It makes no offers."""


@dataclass(frozen=True)
class Builder:
    name: str = "fast"

    def __post_init__(self) -> None:
        if self.name not in _BUILDERS:
            raise UserError(f"Unknown builder {self.name!r}. Choose from {', '.join(_BUILDERS)}.")


@dataclass(frozen=True)
class Search:
    leaf: Leaf
    settings: SearchSettings = field(default_factory=SearchSettings)
    switches: tuple[str, ...] = ()
    scores: tuple[OwnScore, ...] = ()  # applied after the switches

    def __post_init__(self) -> None:
        for name in self.switches:
            find_switch(name)
        if len(set(self.switches)) < len(self.switches) or len(self.switches) > MAX_SWITCHES:
            raise UserError(f"Name up to {MAX_SWITCHES} switches, each once: {self.switches}.")
        if len(self.switches) + len(self.scores) > MAX_SWITCHES:
            raise UserError(f"A player takes up to {MAX_SWITCHES} switches and scores together.")


Player: TypeAlias = RandomPlayer | Builder | Search


def identity(player: Player) -> str:
    """Players with the same identity play the same moves."""
    if isinstance(player, Search):
        return repr((player.leaf.sha256, player.settings, player.switches, *player.scores))
    return repr(player)


def check_player(player: Player, rules: Rules) -> None:
    if isinstance(player, Search):
        player.leaf.check_rules(rules)


def install_player(player: Player, agent: Agent, seat: int) -> object:
    """Fill a zeroed AGENT record. Keep the result alive while the agent is in use."""
    searches = isinstance(player, Search)
    workspace = np.zeros(1, SEARCH_WORKSPACE if searches else BUILDER_WORKSPACE)
    agent["seat"], agent["workspace"] = seat, address_of(workspace)
    if not isinstance(player, Search):
        policy = _BUILDERS[player.name] if isinstance(player, Builder) else decide_random
        agent["decide"] = DECIDE.address(policy)
        return workspace

    agent["decide"] = DECIDE.address(decide_search)
    agent["planner"] = PLANNER.address(run_planner)
    agent["settings"] = tuple(getattr(player.settings, name) for name in SETTINGS.names or ())
    agent["leaf"]["viewer"] = seat
    switches = [find_switch(name) for name in player.switches]
    agent["calls"] = any(switch.calls for switch in switches)
    for name, slot in (("weigh", WEIGH), ("robber", RESCORE), ("road", RESCORE), ("shun", SHUN)):
        functions = (getattr(switch, name) for switch in switches)
        addresses = [slot.address(function) for function in functions if function]
        addresses += [score.address() for score in player.scores if score.shortlist == name]
        agent["switches"][name][: len(addresses)] = addresses
    belief = BELIEFS[player.settings.belief].install(agent["belief"], seat)
    return workspace, belief, player.leaf.install(agent["leaf"])
