"""The search as a player: a leaf, settings and switches."""

from dataclasses import dataclass, field, replace
from pkgutil import resolve_name

import numpy as np

from ntuple.belief.counts import COUNTS
from ntuple.belief.engine import TRACKER
from ntuple.compiler.jit import new_record
from ntuple.compiler.pointers import address_of
from ntuple.errors import UserError
from ntuple.game.rules import Rules
from ntuple.leaves.interface import Leaf
from ntuple.players.agent import DECIDE, MAX_SWITCHES, RESCORE, SETTINGS, SHUN, WATCH, WEIGH, Agent
from ntuple.players.interface import Player, Scope
from ntuple.players.own_scores import OwnScore
from ntuple.players.partners import PARTNER_WORKSPACE, study_partner
from ntuple.players.search.cache import CACHE
from ntuple.players.search.decide import SEARCH_WORKSPACE, decide_search
from ntuple.players.search.planner import PLANNER, run_planner
from ntuple.players.search.second_opinion import install_second_opinion
from ntuple.players.settings import SearchSettings
from ntuple.players.switches.catalogue import find_switch
from ntuple.players.switches.published import first_late_turn

BELIEFS = {"tracker": TRACKER, "counts": COUNTS}
_SWITCH_SLOTS = {"weigh": WEIGH, "robber": RESCORE, "road": RESCORE, "shun": SHUN}
# By name, since a rollout seats players, and so stands above them.
_INSTALL_ROLLOUTS = "ntuple.arena.rollouts.deciding:install_rollouts"


@dataclass(frozen=True)
class Search(Player):
    leaf: Leaf
    settings: SearchSettings = field(default_factory=SearchSettings)
    switches: tuple[str, ...] = ()
    scores: tuple[OwnScore, ...] = ()  # applied after the switches

    def __post_init__(self) -> None:
        for name in self.switches:
            if lost := [other for other in find_switch(name).overrides if other in self.switches]:
                raise UserError(
                    f"Switch {name} overrides {lost[0]}, which would have no effect. Drop one."
                )
        if len(set(self.switches)) < len(self.switches) or len(self.switches) > MAX_SWITCHES:
            raise UserError(f"Name up to {MAX_SWITCHES} switches, each once: {self.switches}.")
        if len(self.switches) + len(self.scores) > MAX_SWITCHES:
            raise UserError(f"A player takes up to {MAX_SWITCHES} switches and scores together.")

    def install(self, agent: Agent) -> object:
        workspace, seat = np.zeros(1, SEARCH_WORKSPACE), int(agent["seat"])
        agent["workspace"] = address_of(workspace)
        agent["decide"] = DECIDE.address(decide_search)
        agent["planner"] = PLANNER.address(run_planner)
        agent["settings"] = tuple(getattr(self.settings, name) for name in SETTINGS.names or ())
        agent["leaf"]["viewer"] = seat
        cache, partners = new_record(CACHE), np.zeros(1, PARTNER_WORKSPACE)
        agent["cache"], agent["partner_workspace"] = address_of(cache), address_of(partners)
        agent["leaf_key"] = int(self.leaf.sha256[:15], 16)
        agent["leaf_counts_cards"] = self.leaf.fast_leaf.counts_cards
        agent["leaf_hand_words"] = self.leaf.fast_leaf.hand_words
        agent["leaf_takes_sides"] = self.leaf.fast_leaf.takes_sides
        if self.settings.partner_model:
            agent["watch"] = WATCH.address(study_partner)
        for name, slot in _SWITCH_SLOTS.items():
            functions = (getattr(find_switch(switch), name) for switch in self.switches)
            addresses = [slot.address(function) for function in functions if function]
            addresses += [score.address() for score in self.scores if score.shortlist == name]
            agent["switches"][name][: len(addresses)] = addresses
        leaf = self.leaf.fast_leaf.install(agent["leaf"])
        model = install_second_opinion(agent, self.leaf)
        belief = BELIEFS[self.settings.belief].install(agent["belief"], seat)
        rolls_out = self.settings.rollout_turns and self.settings.depth > 1
        rollouts = rolls_out and resolve_name(_INSTALL_ROLLOUTS)(agent, self)
        return workspace, cache, partners, belief, leaf, model, rollouts

    def in_rollouts(self) -> Player:
        return replace(self, settings=replace(self.settings, rollout_turns=0))

    def identity(self) -> str:
        return repr((self.leaf.sha256, self.settings, self.switches, *self.scores))

    def check_rules(self, rules: Rules) -> None:
        self.leaf.check_rules(rules)

    def idle(self, name: str, rules: Rules) -> str | None:
        """As `SearchSettings.idle`, and also for the setting that only a switch reads."""
        if name == "usual_turns" and not any(find_switch(each).late for each in self.switches):
            return "only the switch block_leader reads it, and that is off"
        return self.settings.idle(name, rules)

    @property
    def depth(self) -> int:
        return self.settings.depth

    @property
    def calls(self) -> bool:
        return any(find_switch(name).calls for name in self.switches)

    @property
    def heeds(self) -> bool:
        return "heed" in self.switches

    def scope_against(self, other: Player) -> tuple[Scope, int]:
        """Two searches that differ in their shortlists alone part only where those are made."""
        widest = super().scope_against(other)
        if widest[0] != Scope.ALL or not isinstance(other, Search):
            return widest
        switches = [find_switch(name) for name in self.switches + other.switches]
        alike = self.leaf.sha256 == other.leaf.sha256 and self.settings == other.settings
        if not alike or any(switch.shun for switch in switches):
            return widest
        scored = {score.shortlist for score in self.scores + other.scores}
        ranks_roads = "road" in scored or any(switch.road for switch in switches)
        scope = Scope.OWN_TURNS if ranks_roads else Scope.ROBBER
        # A plan is judged as if its turn had ended, so its roads are ranked one turn later.
        late = first_late_turn(self.settings.usual_turns) - 1
        return scope, late if not scored and all(switch.late for switch in switches) else 0
