"""The functions of `ntuple` that are no commands: leaves, games and players as objects."""

import os
from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any

from ntuple.analysis.game import Game
from ntuple.analysis.history import deal_by_events
from ntuple.analysis.setting_up import rules_with, set_up
from ntuple.bots.observation import Observation as Observation
from ntuple.configs.composition import compose
from ntuple.errors import UserError
from ntuple.game.named_actions import Action as Action
from ntuple.game.rules import Rules, check_range
from ntuple.leaves.file import OTHER_TABLES
from ntuple.leaves.interface import Leaf
from ntuple.sources.leaves import find_leaf
from ntuple.sources.seats import SeatKeys, seated
from ntuple.stages.browse.game_log import find_game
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
    seed, chosen_rules = _seed(seed), checked_rules(rules)
    player, spare = seated(chosen_rules, keys)
    return Game(chosen_rules, player, seed, spare)


def load_game(
    data: _Path, game: int = 0, turn: int | None = None, move: int | None = None, **keys: Any
) -> Game:
    """A game of a selfplay run or of a file of games, as `turn` begins or else at its end.

    `move` opens it after so many moves instead. `Game.forward` makes the next one.
    """
    if turn is not None and move is not None:
        raise UserError("Give either turn or move.")
    seat, turn = SeatKeys(keys), None if turn is None else whole("turn", turn)
    move = None if move is None else whole("move", move)
    games, index = find_game(seat.store, _text("data", data), whole("game", game))
    return Game._stored(games, index, turn, seat.player(games.rules), move)


def game_from(
    position: Mapping[str, Any],
    seed: int | None = None,
    rules: Mapping[str, Any] | None = None,
    events: Sequence[Mapping[str, Any]] | None = None,
    **keys: Any,
) -> Game:
    """The game in a position, as `Game.position()` gives it. The keys are those of `new_game`.

    `seed` and `rules` change those of the position. An impossible position is refused. Each seat
    knows only what it can see there. Cards that are only counted are dealt by the seed. With a
    seat's view, `events` are all that it has seen, from which it has then counted cards.
    """
    found = set_up(position, _changes(rules), None if seed is None else _seed(seed))
    beliefs = None if events is None else deal_by_events(found, position, events)
    return Game._joined(*found, *seated(found.rules, keys), beliefs)


def catanatron_player(color: Any, seed: int = 0, **keys: Any) -> Any:
    """A player as a `catanatron.Player`. The keys are those of `new_game`."""
    from ntuple.engines.catanatron.player import CatanatronPlayer

    seat = SeatKeys(keys)
    tables = (Rules(players=players, points_to_win=points) for players, points in OTHER_TABLES)
    players = {each.identity(): each for each in map(seat.player, (Rules(), *tables))}
    usual, *others = players.values()
    return CatanatronPlayer(color, usual, _seed(seed), others)


def whole(name: str, value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise UserError(f"{name} is {value!r}; it must be a whole number.")
    if abs(int(value)) > _LARGEST:
        raise UserError(f"{name} is too large: the limit is {_LARGEST}.")
    return int(value)


def _seed(value: object) -> int:
    seed = whole("seed", value)
    check_range("seed", seed, 0, _LARGEST)
    return seed


def _text(name: str, value: object) -> str:
    if not isinstance(value, str | os.PathLike):
        kind = type(value).__name__
        raise UserError(
            f"{name} takes a name or a path, not a {kind}. Of a result, give its `run`."
        )
    return os.fspath(value)


def checked_rules(changes: object) -> Rules:
    return rules_with(_changes(changes))


def _changes(rules: object) -> Mapping[str, Any]:
    if rules is None:
        return {}
    if not isinstance(rules, Mapping):
        raise UserError(f"rules is {rules!r}; it must be a dictionary, such as {{'players': 3}}.")
    return rules
