"""The functions of `ntuple` that are no commands: leaves, games and players as objects."""

import os
from collections.abc import Mapping
from numbers import Integral
from pathlib import Path
from typing import Any

from ntuple.analysis.game import Game
from ntuple.analysis.setting_up import set_up
from ntuple.configs.composition import compose
from ntuple.configs.overrides import from_keywords
from ntuple.configs.schema import override
from ntuple.errors import UserError
from ntuple.game.named_actions import Action as Action
from ntuple.game.rules import Rules, check_range
from ntuple.leaves.file import OTHER_TABLES
from ntuple.leaves.interface import Leaf
from ntuple.players.interface import Player
from ntuple.sources.arms import Arms, armed
from ntuple.sources.leaves import LeafSource, find_leaf
from ntuple.sources.players import PlayerKeys
from ntuple.stages.browse.game_log import find_game
from ntuple.stages.framework.command import split
from ntuple.store.store import Store

_Path = str | os.PathLike[str]
_LARGEST = 2**63 - 1


def load_leaf(
    leaf: _Path = "default", store: _Path | None = None, trust_code: bool = False
) -> Leaf:
    """A shipped leaf's name, such as `hand`, `default` or `neural`, a run or a leaf file."""
    location = compose("_store", [])["store"] if store is None else _text("store", store)
    return find_leaf(Store(location, trust_code), _text("leaf", leaf)).leaf


def new_game(seed: int = 0, rules: Mapping[str, Any] | None = None, **keys: Any) -> Game:
    """The game of a seed, before its first move.

    The keys choose its player: `player`, `leaf`, `depth`, `search`, `arm` and `store`.
    """
    seed, chosen_rules = _seed(seed), override(Rules(), _changes(rules), "rules")
    return Game(chosen_rules, _Seat(keys).player(chosen_rules), seed)


def load_game(data: _Path, game: int = 0, turn: int | None = None, **keys: Any) -> Game:
    """A game of a selfplay run or of a file of games, as `turn` begins or else at its end."""
    seat, turn = _Seat(keys), None if turn is None else _whole("turn", turn)
    games, index = find_game(seat.store, _text("data", data), _whole("game", game))
    return Game._stored(games, index, turn, seat.player(games.rules))


def game_from(
    position: Mapping[str, Any],
    seed: int | None = None,
    rules: Mapping[str, Any] | None = None,
    **keys: Any,
) -> Game:
    """The game in a position, as `Game.position()` gives it. The keys are those of `new_game`.

    `seed` and `rules` change those of the position. An impossible position is refused. Each seat
    knows only what it can see there.
    """
    found = set_up(position, _changes(rules))
    if seed is not None:
        found = found._replace(seed=_seed(seed))
    return Game._joined(*found, _Seat(keys).player(found.rules))


def catanatron_player(color: Any, seed: int = 0, **keys: Any) -> Any:
    """A player as a `catanatron.Player`. The keys are those of `new_game`."""
    from ntuple.engines.catanatron.player import CatanatronPlayer

    seat = _Seat(keys)
    tables = (Rules(players=players, points_to_win=points) for players, points in OTHER_TABLES)
    players = {each.identity(): each for each in map(seat.player, (Rules(), *tables))}
    usual, *others = players.values()
    return CatanatronPlayer(color, usual, _seed(seed), others)


def _whole(name: str, value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise UserError(f"{name} is {value!r}; it must be a whole number.")
    if abs(int(value)) > _LARGEST:
        raise UserError(f"{name} is too large: the limit is {_LARGEST}.")
    return int(value)


def _seed(value: object) -> int:
    seed = _whole("seed", value)
    check_range("seed", seed, 0, _LARGEST)
    return seed


def _text(name: str, value: object) -> str:
    if not isinstance(value, str | os.PathLike):
        kind = type(value).__name__
        raise UserError(
            f"{name} takes a name or a path, not a {kind}. Of a result, give its `run`."
        )
    return os.fspath(value)


def _changes(rules: object) -> Mapping[str, Any]:
    if rules is None:
        return {}
    if not isinstance(rules, Mapping):
        raise UserError(f"rules is {rules!r}; it must be a dictionary, such as {{'players': 3}}.")
    return rules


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
