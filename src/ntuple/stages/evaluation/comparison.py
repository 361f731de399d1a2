"""What an evaluation compares: from a config, or from players that a stage has found already."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from ntuple.arena.lineups import Lineup
from ntuple.arena.pairs import Pairing
from ntuple.arena.seeds import format_seeds
from ntuple.configs.schema import Depth, Reference, Seeds
from ntuple.defaults import shipped_config
from ntuple.errors import UserError
from ntuple.game.rules import Rules
from ntuple.stages.framework.arms import NO_ARM, Arm, Arms, arm_name, armed, check_matters
from ntuple.stages.framework.leaf_source import LeafSource, find_leaf, usual_leaf
from ntuple.stages.framework.lifecycle import Plan
from ntuple.stages.framework.player_source import PlayerFile, PlayerKeys, PlayerSource, leaf_of
from ntuple.store.record import Tag
from ntuple.store.store import Store

BASELINE_SETUP = ("control leaf", "control", "lineup", "rules")
"""The parts of a setup that decide the baseline games, which have the control in both slots."""
_DEFAULTS = shipped_config(".", "evaluate")
_LABELLED_SETTINGS = 3


def _a_gain(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("it should be the least gain that matters, such as 0.03, or null")
    return value


Gain = Annotated[float, Field(gt=0, le=1), BeforeValidator(_a_gain)]
_Bound = Annotated[float, Field(ge=-1, le=1), BeforeValidator(_a_gain)]


class EvaluateConfig(PlayerKeys):
    arm: Arms
    lineup: Lineup
    seeds: Seeds
    control_player: PlayerFile | None = None
    control_leaf: Reference | None
    control_depth: Depth | None
    rules: Rules
    until_decided: Gain | None
    no_worse_than: Gain | None = None
    sprt: tuple[_Bound, _Bound] | None = None
    luck: bool
    luck_leaf: Reference | None
    branch: bool
    baseline: Reference | None

    def comparison(self, store: Store) -> Comparison:
        player, named = self.find_player(store, self.rules), self.luck and self.luck_leaf
        luck_leaf = find_leaf(store, named, self.rules) if named else None
        method = Method(self.luck, luck_leaf, self.branch, self.until_decided, self._bounds())
        control = self._control(player, store)
        return Comparison(store, player, control, self.lineup, self.rules, self.arm, method)

    def _bounds(self) -> tuple[float, float] | None:
        given = [key for key in ("until_decided", "no_worse_than", "sprt") if getattr(self, key)]
        if len(given) > 1:
            raise UserError(f"{given[0]} and {given[1]} each say when to stop. Give one of them.")
        if self.sprt and self.sprt[0] >= self.sprt[1]:
            raise UserError("sprt takes two own gains, the lower first, such as sprt=[0,0.02].")
        return (-self.no_worse_than, 0.0) if self.no_worse_than else self.sprt

    def _control(self, player: PlayerSource, store: Store) -> PlayerSource:
        if file := self.control_player:
            depth = self.control_depth or self.depth or file.depth or self.default_depth
            leaf = leaf_of(file, store, self.rules, self.control_leaf)
            return PlayerSource.of(file, leaf, depth, file.search)
        leaf = find_leaf(store, self.control_leaf, self.rules) if self.control_leaf else None
        return player.changed(leaf, self.control_depth)


@dataclass(frozen=True)
class Method:
    """How a comparison is measured. conf/evaluate.yaml explains each."""

    luck: bool = _DEFAULTS["luck"]
    luck_leaf: LeafSource | None = None
    branch: bool = _DEFAULTS["branch"]
    until_decided: float | None = _DEFAULTS["until_decided"]
    sprt: tuple[float, float] | None = _DEFAULTS["sprt"]

    @property
    def open_ended(self) -> bool:
        """Whether the results decide when play stops."""
        return bool(self.until_decided or self.sprt)


class Comparison:
    """`player` with the arms on, against `control`. Making one checks it; any seeds can play it."""

    def __init__(
        self,
        store: Store,
        player: PlayerSource,
        control: PlayerSource,
        lineup: Lineup,
        rules: Rules,
        arms: Mapping[str, Arm] = NO_ARM,
        method: Method = Method(),
    ) -> None:
        self.player, self.control, self.arms, self.name = player, control, arms, arm_name(arms)
        self.lineup, self.method = lineup, method
        self._luck_leaf = None
        if method.luck:
            self._luck_leaf = method.luck_leaf or _usual_luck_leaf(store, control, rules)
            self._luck_leaf.leaf.check_rules(rules)
        luck_leaf = self._luck_leaf.leaf if self._luck_leaf else None

        tested = armed(player.player, arms)
        against = armed(control.player, {name: arm.control for name, arm in arms.items()})
        tested.check_rules(rules)
        against.check_rules(rules)
        others = lineup.fill(against, rules.players)
        check_matters(self.name, tested, others, rules)
        self.identical = tested.identity() == against.identity()
        if self.identical and any(arm != Arm() for arm in arms.values()):
            raise UserError(
                f"Arm {self.name} would have no effect: its control is the same player."
            )
        self.pairing = Pairing(rules, tested, against, others, luck_leaf, method.branch)
        self.label = self._label()
        # Evaluations with the same setup and versions are samples of one quantity.
        self.setup = {
            "leaf": _checksum(player.leaf),
            "control leaf": _checksum(control.leaf),
            "arm": _digest(tested.identity()),
            "control": _digest(against.identity()),
            "lineup": _digest([other.identity() for other in others]),
            "rules": _digest(rules),
            "luck leaf": _checksum(self._luck_leaf),
        }

    def plan(self, seeds: range, borrowed_from: str | None) -> Plan:
        """The run whose baseline games are borrowed changes no result, so it is only an input."""
        inputs = {borrowed_from: "baseline"} if borrowed_from else {}
        inputs |= self._luck_leaf.as_input("luck_leaf") if self._luck_leaf else {}
        inputs |= self.control.as_input("control_leaf") | self.player.as_input("leaf")
        config = self._config(seeds)
        tags = {Tag.ARM: self.label, Tag.SEEDS: config.seeds}
        return Plan("evaluate", f"evaluate {self.label}", config, inputs, self.setup, tags)

    def _config(self, seeds: range) -> EvaluateConfig:
        """What the run stores, and is resumed from."""
        player, control = self.player, self.control
        alike = (player.kind, _settings(player)) == (control.kind, _settings(control))
        control_file = PlayerFile(kind=control.kind, search=control.search, **control.own)
        return EvaluateConfig(
            **player.as_keys(),
            arm=dict(self.arms),
            lineup=self.lineup,
            seeds=format_seeds(seeds),
            control_player=None if alike else control_file,
            control_leaf=control.reference,
            control_depth=control.depth,
            rules=self.pairing.rules,
            until_decided=self.method.until_decided,
            sprt=self.method.sprt,
            luck=self.method.luck,
            luck_leaf=self._luck_leaf.reference if self._luck_leaf else None,
            branch=self.method.branch,
            baseline=None,
        )

    def _label(self) -> str:
        named = [] if list(self.arms) == list(NO_ARM) else [self.name]
        label = ", ".join([*named, *_contrasts(self.player, self.control)]) or self.name
        nets = all(each.leaf and each.leaf.kind == "net" for each in (self.player, self.control))
        return f"{label} (net)" if nets else label


def _contrasts(player: PlayerSource, control: PlayerSource) -> Iterator[str]:
    if (player.kind, player.name) != (control.kind, control.name):
        yield f"{player.label} vs {control.label}"
        return
    if player.leaf and control.leaf and player.reference != control.reference:
        by_kind = player.leaf.kind != control.leaf.kind
        yield " vs ".join(
            f"{each.kind} {each.label}" if by_kind and each.run else each.label
            for each in (player.leaf, control.leaf)
        )
    if player.depth != control.depth:
        yield f"depth {player.depth} vs {control.depth}"
    ours, theirs = _settings(player), _settings(control)
    differing = [key for key in ours | theirs if ours.get(key) != theirs.get(key)]
    if len(differing) > _LABELLED_SETTINGS:
        yield f"{len(differing)} settings differ"
    else:
        yield from (f"{key} {ours.get(key, '-')} vs {theirs.get(key, '-')}" for key in differing)


def _settings(source: PlayerSource) -> dict[str, Any]:
    return source.own | source.search


def _usual_luck_leaf(store: Store, control: PlayerSource, rules: Rules) -> LeafSource:
    """Better leaves than `v1` take longer, and were found to remove no more of the variance."""
    usual = usual_leaf(store, rules, "v1")
    return control.leaf if control.leaf and usual.kind == "hand" else usual


def _checksum(source: LeafSource | None) -> str:
    return source.leaf.sha256 if source else ""


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()
