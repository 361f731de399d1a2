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
    return Game(chosen_rules, _player(**keys)[0], operator.index(seed))


def load_game(data: _Path, game: int = 0, turn: int | None = None, **keys: Any) -> Game:
    """A game of a selfplay run or of a file of games, as `turn` begins or else at its end."""
    player, store = _player(**keys)
    return Game._stored(*find_game(store, os.fspath(data), game), turn, player)


def game_from(position: Mapping[str, Any], **keys: Any) -> Game:
    """The game in a position, as `Game.position()` gives it. The keys are those of `new_game`.

    An impossible position is refused. Each seat knows only what it can see there.
    """
    return Game._joined(*set_up(position), _player(**keys)[0])


def catanatron_player(color: Any, seed: int = 0, **keys: Any) -> Any:
    """A player as a `catanatron.Player`. The keys are those of `new_game`."""
    from ntuple.engines.catanatron.player import CatanatronPlayer

    return CatanatronPlayer(color, _player(**keys)[0], seed)


class _GameConfig(PlayerKeys):
    arm: Arms


def _player(*, config_dir: _Path | None = None, **keys: Any) -> tuple[Player, Store]:
    loaded = LeafSource(keys.pop("leaf"), "") if isinstance(keys.get("leaf"), Leaf) else None
    folder = None if config_dir is None else Path(config_dir)
    config, settings = split(_GameConfig, compose("_game", list(from_keywords(keys)), folder))
    store = Store(settings.store, settings.trust_code)
    return armed(config.find_player(store, loaded).player, config.arm), store
