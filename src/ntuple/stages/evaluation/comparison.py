"""An evaluation's config, checked and turned into the players that it names."""

import hashlib
from contextlib import suppress
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from ntuple.arena.lineups import Lineup
from ntuple.arena.pairs import Pairing
from ntuple.arena.seeds import format_seeds, parse_seeds
from ntuple.configs.schema import Config, Depth, Reference, Seeds
from ntuple.errors import UserError
from ntuple.game.rules import Rules
from ntuple.stages.framework.arms import (
    Arm,
    Arms,
    arm_name,
    armed_search,
    check_matters,
    search_settings,
)
from ntuple.stages.framework.leaf_source import LeafSource, find_leaf
from ntuple.stages.framework.lifecycle import Plan
from ntuple.store.record import Tag
from ntuple.store.store import Store

BASELINE_SETUP = ("control leaf", "control", "lineup", "rules")
"""The parts of a setup that decide the baseline games."""


def _a_gain(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("it should be the least gain that matters, such as 0.03, or null")
    return value


class EvaluateConfig(Config):
    leaf: Reference
    arm: Arms
    lineup: Lineup
    seeds: Seeds
    depth: Depth
    control_leaf: Reference | None
    control_depth: Depth | None
    rules: Rules
    search: dict[str, Any]
    # A stage that nests evaluations leaves these as they are.
    until_decided: Annotated[
        Annotated[float, Field(gt=0, le=1)] | None, BeforeValidator(_a_gain)
    ] = None
    luck: bool = True
    luck_leaf: Reference | None = None
    branch: bool = True
    baseline: Reference | None = None


class Comparison:
    def __init__(self, config: EvaluateConfig, store: Store) -> None:
        self.seeds, self.name = parse_seeds(config.seeds), arm_name(config.arm)
        source = find_leaf(store, config.leaf)
        rival = find_leaf(store, config.control_leaf) if config.control_leaf else source
        judge = _luck_leaf(config, rival, store) if config.luck else None
        self._sources = {"luck_leaf": judge, "control_leaf": rival, "leaf": source}
        for each in filter(None, self._sources.values()):
            each.leaf.check_rules(config.rules)
        pinned = {key: each and each.reference for key, each in self._sources.items()}
        control_depth = config.control_depth or config.depth
        self.config = config.model_copy(
            update={**pinned, "control_depth": control_depth, "seeds": format_seeds(self.seeds)}
        )

        arm = armed_search(config.arm, source.leaf, search_settings(config.search, config.depth))
        against = {name: each.control for name, each in config.arm.items()}
        control = armed_search(against, rival.leaf, search_settings(config.search, control_depth))
        others = config.lineup.fill(control, config.rules.players)
        check_matters(self.name, arm, others, config.rules)
        self.identical = arm.identity() == control.identity()
        if self.identical and any(each != Arm() for each in config.arm.values()):
            raise UserError(
                f"Arm {self.name} would have no effect: its control is the same player."
            )
        luck_leaf = judge.leaf if judge else None
        self.pairing = Pairing(config.rules, arm, control, others, luck_leaf, config.branch)
        self.label = self._label(source, rival)
        # Evaluations with the same setup, on the same engine, are samples of one quantity.
        self.setup = {
            "leaf": source.leaf.sha256,
            "control leaf": rival.leaf.sha256,
            "arm": _digest(arm.identity()),
            "control": _digest(control.identity()),
            "lineup": _digest([other.identity() for other in others]),
            "rules": _digest(config.rules),
            "luck leaf": luck_leaf.sha256 if luck_leaf else "",
        }

    def plan(self, baseline: str | None) -> Plan:
        """`baseline` is the UUID of the run that lends its baseline games."""
        inputs = {baseline: "baseline"} if baseline else {}
        for role, source in self._sources.items():
            inputs |= source.as_input(role) if source else {}
        return Plan(
            "evaluate",
            f"evaluate {self.label}",
            self.config.model_copy(update={"baseline": baseline}),
            inputs,
            self.setup,
            {Tag.ARM: self.label, Tag.SEEDS: self.config.seeds},
        )

    def _label(self, source: LeafSource, rival: LeafSource) -> str:
        config = self.config
        contrasts = [] if list(config.arm) == ["baseline"] else [self.name]
        if rival.reference != source.reference:
            # Between leaves of two kinds, the kinds say more than two prefixes do.
            by_kind = source.kind != rival.kind
            names = (each.kind if by_kind else each.label for each in (source, rival))
            contrasts.append(" vs ".join(names))
        if config.control_depth != config.depth:
            contrasts.append(f"depth {config.depth} vs {config.control_depth}")
        label = ", ".join(contrasts) or "baseline"
        return f"{label} (net)" if source.kind == rival.kind == "net" else label


def _luck_leaf(config: EvaluateConfig, control: LeafSource, store: Store) -> LeafSource:
    if config.luck_leaf:
        return find_leaf(store, config.luck_leaf)
    shipped = find_leaf(store, "default")
    with suppress(UserError):
        shipped.leaf.check_rules(config.rules)
        return shipped
    return control


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()
