"""From the keywords of a Python function, such as `new_game`, to the player that they choose."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from ntuple.arena.minds import Minds
from ntuple.configs.composition import compose
from ntuple.configs.migration import migrated, refuse_removed
from ntuple.configs.overrides import from_keywords
from ntuple.configs.schema import parse
from ntuple.game.rules import Rules
from ntuple.leaves.file import SHIPPED
from ntuple.leaves.interface import Leaf
from ntuple.players.interface import Player
from ntuple.sources.arms import Arms, armed
from ntuple.sources.leaves import HAND, LeafSource
from ntuple.sources.players import PlayerKeys
from ntuple.store.store import Store

_UNUSED = ("format", "workers", "executor", "ray_address")


class _GameConfig(PlayerKeys):
    arm: Arms
    store: str
    trust_code: bool


class SeatKeys:
    """The keys that choose a player, whose leaf may still depend on the table."""

    def __init__(self, keys: Mapping[str, Any]) -> None:
        keys = dict(keys)
        is_loaded, folder = isinstance(keys.get("leaf"), Leaf), keys.pop("config_dir", None)
        self._loaded = LeafSource(keys.pop("leaf"), "") if is_loaded else None
        values = compose("_game", list(from_keywords(keys)), folder and Path(folder))
        refuse_removed(values)
        used = {key: value for key, value in migrated(values).items() if key not in _UNUSED}
        self._config = parse(_GameConfig, used)
        self.store = Store(self._config.store, self._config.trust_code)

    def player(self, rules: Rules) -> Player:
        source = self._config.find_player(self.store, rules, self._loaded)
        return armed(source.player, self._config.arm)


def seated(rules: Rules, keys: Mapping[str, Any]) -> tuple[Player, list[Minds]]:
    """The player, and its spare tables. Both are kept if the keys name no file and no run."""
    leaf = keys.get("leaf")
    is_fixed = isinstance(leaf, Leaf) or leaf in (None, HAND, *SHIPPED)
    # Keys inside a player or an arm can name a user's function, and so a file.
    by_name = not any(isinstance(keys.get(group), Mapping) for group in ("player", "arm"))
    if is_fixed and by_name and keys.keys() <= _GameConfig.model_fields.keys():
        return _kept(rules, _Asked(keys))
    return SeatKeys(keys).player(rules), []


class _Asked:
    """Keys that can be hashed, and are equal if they read alike."""

    def __init__(self, keys: Mapping[str, Any]) -> None:
        self.keys, leaf = dict(keys), keys.get("leaf")
        named = {**keys, "leaf": leaf.sha256} if isinstance(leaf, Leaf) else keys
        self._text = repr(list(from_keywords(named)))

    def __hash__(self) -> int:
        return hash(self._text)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Asked) and self._text == other._text


@lru_cache(16)
def _kept(rules: Rules, asked: _Asked) -> tuple[Player, list[Minds]]:
    return SeatKeys(asked.keys).player(rules), []
