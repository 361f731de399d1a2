"""Arms: what sets the player under test apart from its control."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from ntuple.errors import UserError
from ntuple.leaves.hand import HandLeaf
from ntuple.leaves.leaf import Leaf
from ntuple.players.settings import SearchSettings
from ntuple.players.spec import Search
from ntuple.stages.config import Config, override


class Arm(Config):
    switches: tuple[str, ...] = ()
    search: dict[str, Any] = Field(default_factory=dict)  # changes to the search settings
    hand: dict[str, Any] = Field(default_factory=dict)  # changes to the hand leaf


# By name, so that Hydra merges the files of `arm=[need,block_leader]` into one mapping.
Arms = Annotated[dict[str, Arm], Field(min_length=1)]


def arm_name(arms: Mapping[str, Arm]) -> str:
    return "+".join(arms)


def search_settings(search: Mapping[str, Any], depth: int) -> SearchSettings:
    """From a config's `search` node and its `depth`."""
    return override(SearchSettings(), {**search, "depth": depth}, "search")


def armed_search(arms: Mapping[str, Arm], leaf: Leaf, settings: SearchSettings) -> Search:
    """The search with all of `arms` on at once."""
    name = arm_name(arms)
    search = _merged({key: arm.search for key, arm in arms.items()})
    if hand := _merged({key: arm.hand for key, arm in arms.items()}):
        if not isinstance(leaf, HandLeaf):
            raise UserError(f"Arm {name} changes the hand leaf, and no other. Use leaf=hand.")
        leaf = override(leaf, hand, f"arm.{name}.hand")
    switches = dict.fromkeys(switch for arm in arms.values() for switch in arm.switches)
    return Search(leaf, override(settings, search, f"arm.{name}.search"), tuple(switches))


def _merged(changes_by_arm: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for name, changes in changes_by_arm.items():
        for key, value in changes.items():
            if merged.setdefault(key, value) != value:
                raise UserError(f"Arm {name} and an arm before it both set {key}. Drop one.")
    return merged
