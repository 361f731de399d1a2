"""What an evaluation compares: its config, and the players that it seats."""

import hashlib
from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from ntuple.arena.lineups import Lineup
from ntuple.arena.pairs import Pairing
from ntuple.arena.seeds import format_seeds, parse_seeds
from ntuple.configs.schema import Depth, Reference, Seeds, parse
from ntuple.defaults import shipped_config
from ntuple.errors import UserError
from ntuple.game.rules import Rules
from ntuple.sources.arms import NO_ARM, Arm, Arms, arm_name, armed, check_matters
from ntuple.sources.leaves import HAND, LeafSource, find_leaf, leaf_in, usual_leaf
from ntuple.sources.players import PlayerFile, PlayerKeys, PlayerSource, find_lineup, leaf_of
from ntuple.store.store import Store

BASELINE_SETUP = ("control leaf", "control", "lineup", "rules")
"""The parts of a setup that decide the baseline games, which have the control in both slots."""
_METHOD = ("until_decided", "no_worse_than", "sprt", "luck", "luck_leaf", "branch", "baseline")
_USUAL = {key: shipped_config(".", "evaluate")[key] for key in _METHOD}
_MIRROR = parse(Lineup, shipped_config("lineup", "mirror"))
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

    @property
    def open_ended(self) -> bool:
        """Whether the results decide when play stops."""
        return bool(self.until_decided or self.no_worse_than or self.sprt)


def between(
    player: PlayerSource, control: PlayerSource, rules: Rules, seeds: range | str, **keys: Any
) -> EvaluateConfig:
    """Unless `keys` say otherwise, one seat of the player at a table of the control's."""
    alike = (player.kind, player.own, player.search) == (control.kind, control.own, control.search)
    control_file = PlayerFile(kind=control.kind, search=control.search, **control.own)
    return EvaluateConfig(
        **player.as_keys(),
        control_player=None if alike else control_file,
        control_leaf=control.reference,
        control_depth=control.depth,
        rules=rules,
        seeds=format_seeds(seeds) if isinstance(seeds, range) else seeds,
        **{"arm": NO_ARM, "lineup": _MIRROR, **_USUAL, **keys},
    )


class Comparison:
    """The player with the arms on, against the control. Making one checks the config."""

    def __init__(self, config: EvaluateConfig, store: Store) -> None:
        rules, arms = config.rules, config.arm
        self.name, self.seeds = arm_name(arms), parse_seeds(config.seeds)
        self.player = player = config.find_player(store, rules)
        self.control = control = _control(config, player, store)
        luck = _luck_leaf(config, control, store)
        tested = armed(player.player, arms)
        against = armed(control.player, {name: arm.control for name, arm in arms.items()})
        lineup, found = find_lineup(config.lineup, store, rules)
        others = lineup.fill(against, rules.players, found)
        check_matters(self.name, tested, against, others, rules)
        self.identical = tested.identity() == against.identity()
        if self.identical and any(arm != Arm() for arm in arms.values()):
            raise UserError(
                f"Arm {self.name} would have no effect: its control is the same player."
            )
        self.pairing = Pairing(rules, tested, against, others, leaf_in(luck), config.branch)
        same = {key: getattr(config, key) for key in ("arm", "until_decided", "branch")}
        # What the run stores. Borrowed baseline games change no result, so they are no part of it.
        self.config = between(
            *(player, control, rules, self.seeds),
            **same,
            lineup=lineup,
            sprt=_bounds(config),
            luck=config.luck,
            luck_leaf=luck and luck.reference,
        )
        self.label = self._label()
        # Evaluations with the same setup and the same play are samples of one quantity.
        self.setup = {
            "leaf": _checksum(player.leaf),
            "control leaf": _checksum(control.leaf),
            "arm": _digest(tested.identity()),
            "control": _digest(against.identity()),
            "lineup": _digest([other.identity() for other in others]),
            "rules": _digest(rules),
            "luck leaf": _checksum(luck),
        }

    def _label(self) -> str:
        named = [] if list(self.config.arm) == list(NO_ARM) else [self.name]
        label = ", ".join([*named, *_contrasts(self.player, self.control)]) or self.name
        ours, theirs = (each.leaf and each.leaf.leaf.mark for each in (self.player, self.control))
        return f"{label} ({ours})" if ours and ours == theirs else label


def _bounds(config: EvaluateConfig) -> tuple[float, float] | None:
    given = [key for key in ("until_decided", "no_worse_than", "sprt") if getattr(config, key)]
    if len(given) > 1:
        raise UserError(f"{given[0]} and {given[1]} each say when to stop. Give one of them.")
    if config.sprt and config.sprt[0] >= config.sprt[1]:
        raise UserError("sprt takes two own gains, the lower first, such as sprt=[0,0.02].")
    return (-config.no_worse_than, 0.0) if config.no_worse_than else config.sprt


def _control(config: EvaluateConfig, player: PlayerSource, store: Store) -> PlayerSource:
    if file := config.control_player:
        depth = config.control_depth or config.depth or file.depth or config.default_depth
        leaf = leaf_of(file, store, config.rules, config.control_leaf)
        return PlayerSource.of(file, leaf, depth, file.search)
    leaf = find_leaf(store, config.control_leaf, config.rules) if config.control_leaf else None
    return player.changed(leaf, config.control_depth)


def _luck_leaf(config: EvaluateConfig, control: PlayerSource, store: Store) -> LeafSource | None:
    if not config.luck:
        return None
    if config.luck_leaf:
        return find_leaf(store, config.luck_leaf, config.rules)
    # Better leaves than `v1` take longer, and were found to remove no more of the variance.
    usual = usual_leaf(config.rules, "v1")
    return control.leaf if control.leaf and usual.reference == HAND else usual


def _contrasts(player: PlayerSource, control: PlayerSource) -> Iterator[str]:
    if (player.kind, player.name) != (control.kind, control.name):
        yield f"{player.label} vs {control.label}"
        return
    if player.leaf and control.leaf and player.reference != control.reference:
        by_kind = player.leaf.leaf.kind != control.leaf.leaf.kind
        yield " vs ".join(
            f"{each.leaf.kind} {each.label}" if by_kind and each.run else each.label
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
    if not source.player.compiled:
        return {"code": _digest(source.player.identity())[:8]}
    return source.own | source.search


def _checksum(source: LeafSource | None) -> str:
    return source.leaf.sha256 if source else ""


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()
