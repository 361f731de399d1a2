"""The functions of `ntuple` that are no commands: leaves, games and players as objects."""

import operator
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ntuple.analysis.game import Game
from ntuple.analysis.setting_up import set_up
from ntuple.configs.composition import compose
from ntuple.configs.overrides import from_keywords
from ntuple.configs.schema import override
from ntuple.game.named_actions import Action as Action
from ntuple.game.rules import Rules, check_range
from ntuple.leaves.file import OTHER_TABLES
from ntuple.leaves.interface import Leaf
from ntuple.players.interface import Player
from ntuple.stages.browse.game_log import find_game
from ntuple.stages.framework.arms import Arms, armed
from ntuple.stages.framework.command import split
from ntuple.stages.framework.leaf_source import LeafSource, find_leaf
from ntuple.stages.framework.player_source import PlayerKeys
from ntuple.store.store import Store

_Path = str | os.PathLike[str]
_MAX_SEED = 2**63 - 1


def load_leaf(
    leaf: _Path = "default", store: _Path | None = None, trust_code: bool = False
) -> Leaf:
    """A shipped leaf's name, such as `hand`, `default` or `neural`, a run or a leaf file."""
    location = compose("_store", [])["store"] if store is None else os.fspath(store)
    return find_leaf(Store(location, trust_code), os.fspath(leaf)).leaf


def new_game(seed: int = 0, rules: Mapping[str, Any] | None = None, **keys: Any) -> Game:
    """The game of a seed, before its first move.

    The keys choose its player: `player`, `leaf`, `depth`, `search`, `arm` and `store`.
    """
    check_range("seed", seed, 0, _MAX_SEED)
    chosen_rules = override(Rules(), rules or {}, "rules")
    return Game(chosen_rules, _Seat(keys).player(chosen_rules), operator.index(seed))


def load_game(data: _Path, game: int = 0, turn: int | None = None, **keys: Any) -> Game:
    """A game of a selfplay run or of a file of games, as `turn` begins or else at its end."""
    seat = _Seat(keys)
    games, index = find_game(seat.store, os.fspath(data), game)
    return Game._stored(games, index, turn, seat.player(games.rules))


def game_from(position: Mapping[str, Any], **keys: Any) -> Game:
    """The game in a position, as `Game.position()` gives it. The keys are those of `new_game`.

    An impossible position is refused. Each seat knows only what it can see there.
    """
    found = set_up(position)
    return Game._joined(*found, _Seat(keys).player(found.rules))


def catanatron_player(color: Any, seed: int = 0, **keys: Any) -> Any:
    """A player as a `catanatron.Player`. The keys are those of `new_game`."""
    from ntuple.engines.catanatron.player import CatanatronPlayer

    seat = _Seat(keys)
    tables = (Rules(players=players, points_to_win=points) for players, points in OTHER_TABLES)
    players = {each.identity(): each for each in map(seat.player, (Rules(), *tables))}
    usual, *others = players.values()
    return CatanatronPlayer(color, usual, seed, others)


class _GameConfig(PlayerKeys):
    arm: Arms


class _Seat:
    """The keys that choose a player, whose leaf may still depend on the table."""

    def __init__(self, keys: dict[str, Any]) -> None:
        is_loaded, folder = isinstance(keys.get("leaf"), Leaf), keys.pop("config_dir", None)
        self._loaded = LeafSource(keys.pop("leaf"), "") if is_loaded else None
        values = compose("_game", list(from_keywords(keys)), folder and Path(folder))
        self._config, settings = split(_GameConfig, values)
        self.store = Store(settings.store, settings.trust_code)

    def player(self, rules: Rules) -> Player:
        source = self._config.find_player(self.store, rules, self._loaded)
        return armed(source.player, self._config.arm)
