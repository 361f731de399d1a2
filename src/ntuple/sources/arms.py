"""Arms: what sets the player under test apart from its control."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Annotated, Any

from pydantic import Field, SerializerFunctionWrapHandler, model_serializer

from ntuple.configs.schema import Config, override
from ntuple.errors import UserError
from ntuple.game.rules import Rules
from ntuple.players.interface import Player
from ntuple.players.own_scores import SHORTLISTS, OwnScore
from ntuple.players.search.player import Search
from ntuple.players.switches.catalogue import SWITCHES_BY_NAME, find_switch
from ntuple.sources.functions import Function


class Changes(Config):
    switches: tuple[str, ...] = ()
    search: dict[str, Any] = Field(default_factory=dict)  # changes to the search settings
    hand: dict[str, Any] = Field(default_factory=dict)  # changes to the hand leaf
    robber_score: Function | None = None
    road_score: Function | None = None

    @model_serializer(mode="wrap")
    def _without_absent_scores(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return {key: value for key, value in dump(self).items() if value is not None}

    def scores(self) -> list[OwnScore]:
        return [
            OwnScore(shortlist, **score.model_dump())
            for shortlist, score in zip(
                SHORTLISTS, (self.robber_score, self.road_score), strict=True
            )
            if score
        ]


class Arm(Changes):
    control: Changes = Changes()  # for an arm that is not measured against the plain search


# By name, so that Hydra merges the files of `arm=[need,block_leader]` into one mapping.
Arms = Annotated[dict[str, Arm], Field(min_length=1)]


NO_ARM: Mapping[str, Arm] = {"baseline": Arm()}


def arm_name(arms: Mapping[str, Changes]) -> str:
    return "+".join(arms)


def armed(player: Player, arms: Mapping[str, Changes]) -> Player:
    """The player with all of `arms` on at once. Their order matters only to users' own scores."""
    name = arm_name(arms)
    search = _merged({key: arm.search for key, arm in arms.items()})
    hand = _merged({key: arm.hand for key, arm in arms.items()})
    switches = [switch for arm in arms.values() for switch in arm.switches]
    scores = dict.fromkeys(score for arm in arms.values() for score in arm.scores())
    if not isinstance(player, Search):
        if search or hand or switches or scores:
            raise _no_effect(name, "it changes only a search")
        return player
    if hand and not player.leaf.adjustable:
        raise _no_effect(name, "it changes only the hand leaf. Use leaf=hand")
    for score in scores:
        score.address()  # so that one which does not compile is refused before any game
    return replace(
        player,
        leaf=override(player.leaf, hand, f"arm.{name}.hand") if hand else player.leaf,
        settings=override(player.settings, search, f"arm.{name}.search"),
        switches=_in_order({*player.switches, *switches}),
        scores=(*player.scores, *scores),
    )


def check_matters(
    name: str, arm: Player, control: Player, others: Sequence[Player], rules: Rules
) -> None:
    """Refuse a switch that can change no move at this table, and settings of which none can."""
    if not isinstance(arm, Search):
        return
    for switch in map(find_switch, arm.switches):
        if switch.shun and not (switch.weigh or rules.trading):
            raise _no_effect(name, "it refuses trades, and player trades are off")
        if switch.calls and not others:
            raise _no_effect(name, "a table of two has no third player to heed a call")
        if switch.calls and not any(other.heeds for other in others):
            raise _no_effect(name, "nobody at this table heeds a call. Use lineup=retaliators")
    if name in NO_ARM or not isinstance(control, Search):
        return
    if replace(arm, settings=control.settings).identity() == control.identity():
        ours, theirs = asdict(arm.settings), asdict(control.settings)
        reasons = [
            each.idle(key, rules)
            for key in ours
            if ours[key] != theirs[key]
            for each in (arm, control)
        ]
        if reasons and all(reasons):
            raise _no_effect(name, str(reasons[0]))


def _no_effect(name: str, reason: str) -> UserError:
    return UserError(f"Arm {name} would have no effect: {reason}.")


def _in_order(switches: set[str]) -> tuple[str, ...]:
    """The catalogue's order, in which a switch that adds to a score follows one that sets it."""
    for name in switches:
        find_switch(name)
    return tuple(name for name in SWITCHES_BY_NAME if name in switches)


def _merged(changes_by_arm: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for name, changes in changes_by_arm.items():
        for key, value in changes.items():
            if merged.setdefault(key, value) != value:
                raise UserError(f"Arm {name} and an arm before it both set {key}. Drop one.")
    return merged
