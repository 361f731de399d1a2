"""From a file of conf/player/, and the keys that override it, to the player itself."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import MISSING, asdict, dataclass, fields, replace
from pkgutil import resolve_name
from typing import Any, get_type_hints

from pydantic import ConfigDict, Field, SerializerFunctionWrapHandler, StrictStr, model_serializer
from pydantic_core import to_jsonable_python

from ntuple.arena.lineups import Lineup
from ntuple.configs.schema import Config, Depth, Reference, override, parse
from ntuple.defaults import shipped_config
from ntuple.errors import UserError
from ntuple.game.rules import Rules
from ntuple.players.interface import Player
from ntuple.players.kinds import KINDS
from ntuple.players.settings import SearchSettings
from ntuple.sources.leaves import LeafSource, find_leaf
from ntuple.store.store import Store

_USUAL = shipped_config("player", "search")  # for what a file leaves out


class PlayerFile(Config):
    """Any other key is a field of its kind."""

    model_config = ConfigDict(extra="allow")

    kind: StrictStr = _USUAL["kind"]
    leaf: Reference | None = None
    depth: Depth | None = None
    search: dict[str, Any] = Field(default_factory=dict)

    @model_serializer(mode="wrap")
    def _as_written(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        unset = [key for key in ("leaf", "depth", "search") if not getattr(self, key)]
        return {key: value for key, value in dump(self).items() if key not in unset}


class PlayerKeys(Config):
    """The keys of conf/_player.yaml. Hydra leaves out a group from which nothing is chosen."""

    player: PlayerFile | None = None
    leaf: Reference | None
    depth: Depth | None
    search: dict[str, Any] = Field(default_factory=dict)
    default_depth: Depth | None = Field(None, exclude=True)  # a stored config has its depth

    def find_player(
        self, store: Store, rules: Rules, leaf: LeafSource | None = None
    ) -> PlayerSource:
        """`leaf` stands in for the key of that name."""
        file = self.player or PlayerFile()
        return PlayerSource.of(
            file,
            leaf or leaf_of(file, store, rules, self.leaf),
            self.depth or file.depth or self.default_depth,
            {**file.search, **self.search},
        )


@dataclass(frozen=True)
class PlayerSource:
    """A player, with all that a run must store to seat it again.

    Stages hand these to each other. `leaf`, `depth` and `search` are empty for a kind without them.
    """

    player: Player
    kind: str
    own: dict[str, Any]  # the fields that only its kind has
    leaf: LeafSource | None
    depth: int | None
    search: dict[str, Any]  # every setting, so that later defaults cannot change it

    @staticmethod
    def of(
        file: PlayerFile, leaf: LeafSource | None, depth: int | None, search: Mapping[str, Any]
    ) -> PlayerSource:
        """A player of the file's kind, with these in place of the file's own."""
        own = dict(file.model_extra or {})
        kind, values = _kind(file), _own_fields(file)
        settings = search_settings(search, depth)
        leaf = leaf if _has(kind, "leaf") else None
        values |= {"leaf": leaf.leaf} if leaf else {}
        if not _has(kind, "settings"):
            player = kind(**values)
            if not player.compiled:  # with its code as text, and the files that it reads
                own = to_jsonable_python({key: each for key, each in _fields(player) if each})
            return PlayerSource(player, file.kind, own, leaf, None, {})
        every = {key: value for key, value in asdict(settings).items() if key != "depth"}
        player = kind(**values, **{"settings": settings})
        return PlayerSource(player, file.kind, own, leaf, settings.depth, every)

    def changed(
        self,
        leaf: LeafSource | None = None,
        depth: int | None = None,
        search: Mapping[str, Any] | None = None,
    ) -> PlayerSource:
        """The same player with another leaf, depth or some other settings."""
        search = {**self.search, **(search or {})}
        return PlayerSource.of(self._bare_file(), leaf or self.leaf, depth or self.depth, search)

    @property
    def name(self) -> str:
        return str(self.own.get("name", self.kind))

    @property
    def label(self) -> str:
        if self.kind == _USUAL["kind"] and self.leaf:
            return f"{self.leaf.label} at depth {self.depth}"
        return self.name

    @property
    def reference(self) -> str | None:
        """Of its leaf."""
        return self.leaf.reference if self.leaf else None

    def as_keys(self) -> dict[str, Any]:
        """The `PlayerKeys` that find this player again, from any folder and in any version."""
        keys = {"leaf": self.reference, "depth": self.depth, "search": self.search}
        return {"player": self._bare_file(), **keys}

    def as_file(self) -> PlayerFile:
        """The player file that seats this player."""
        keys = self.as_keys()
        return keys.pop("player").model_copy(update=keys)

    def _bare_file(self) -> PlayerFile:
        return PlayerFile(kind=self.kind, **self.own)


def search_player(leaf: LeafSource, depth: int, search: Mapping[str, Any]) -> PlayerSource:
    return PlayerSource.of(PlayerFile(), leaf, depth, search)


def find_lineup(lineup: Lineup, store: Store, rules: Rules) -> tuple[Lineup, dict[str, Player]]:
    """As a run stores it, and the players of the files that it names."""
    sources = {}
    for name, written in lineup.players.items():
        file = parse(PlayerFile, written, f"player.{name}")
        sources[name] = PlayerSource.of(file, leaf_of(file, store, rules), file.depth, file.search)
    files = {name: each.as_file().model_dump(mode="json") for name, each in sources.items()}
    return replace(lineup, players=files), {name: each.player for name, each in sources.items()}


def leaf_of(
    file: PlayerFile, store: Store, rules: Rules, reference: str | None = None
) -> LeafSource | None:
    """The leaf that `reference` names, or else the file's. None if its kind plays without one."""
    if not _has(_kind(file), "leaf"):
        return None
    return find_leaf(store, reference or file.leaf or _USUAL["leaf"], rules)


def search_settings(search: Mapping[str, Any], depth: int | None) -> SearchSettings:
    """From a config's `search` node and its `depth`."""
    if "depth" in search:
        raise UserError("Write depth beside search, not inside it.")
    return override(SearchSettings(), {**search, **({"depth": depth} if depth else {})}, "search")


def _kind(file: PlayerFile) -> type[Player]:
    if file.kind not in KINDS:
        raise UserError(f"Unknown kind of player '{file.kind}'. Choose from: {', '.join(KINDS)}.")
    kind = KINDS[file.kind]
    return resolve_name(f"ntuple.{kind}") if isinstance(kind, str) else kind


def _fields(player: Any) -> list[tuple[str, Any]]:
    return [(field.name, getattr(player, field.name)) for field in fields(player)]


def _has(kind: Any, name: str) -> bool:
    return any(field.name == name for field in fields(kind))


def _own_fields(file: PlayerFile) -> dict[str, Any]:
    kind: Any = _kind(file)
    given, types = file.model_extra or {}, get_type_hints(kind, include_extras=True)
    known = {field.name: field for field in fields(kind) if field.name not in ("leaf", "settings")}
    for key in given:
        if key not in known:
            raise UserError(f"Unknown key '{key}' for a player of the kind {file.kind}.")
    for key, field in known.items():
        if key not in given and field.default is field.default_factory is MISSING:
            raise UserError(f"A player of the kind {file.kind} needs the key '{key}'.")
    return {key: parse(types[key], value, f"player.{key}") for key, value in given.items()}
