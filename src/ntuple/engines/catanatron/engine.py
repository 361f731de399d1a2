"""One way to drive both Catanatron 3.2.1 and its later source, whose interfaces differ."""

import hashlib
import inspect
import itertools
import pkgutil
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from ntuple.engines.catanatron.bots import BOTS
from ntuple.errors import UserError
from ntuple.game.rules import Rules

try:
    import catanatron
    import catanatron.game
    from catanatron.models.actions import generate_playable_actions
except ModuleNotFoundError as error:
    raise UserError(
        f"Catanatron is not installed ({error}). Install the extra: pip install catanatron"
    ) from error

Game: TypeAlias = Any
TheirAction: TypeAlias = Any

Player: Any = catanatron.Player
COLOURS = list(catanatron.Color)
TURN_LIMIT: int = catanatron.game.TURNS_LIMIT
LEGACY = not hasattr(catanatron.ActionType, "DISCARD_RESOURCE")
"""Whether this is the interface, and so the rules, of release 3.2.1."""

_GET_SOURCE = (
    "lacks it; install the source that we tested: "
    "pip install git+https://github.com/bcollazo/catanatron@41ba0db"
)
_LISTED_FROM_SETS = ("MARITIME_TRADE", "PLAY_YEAR_OF_PLENTY", "MOVE_ROBBER")


class Step(NamedTuple):
    """An action that was played, and what chance made of it."""

    action: TheirAction
    result: Any


class _Seed(int):
    """Release 3.2.1 takes a seed of 0 for no seed at all."""

    def __bool__(self) -> bool:
        return True


def source_digest() -> str:
    """Names the Catanatron in use. Its source changes between releases, so a version would not."""
    root = Path(catanatron.__file__).parent
    files = [*root.glob("*.py"), *root.glob("models/*.py"), *root.glob("players/*.py")]
    digest = hashlib.sha256()
    for file in sorted(files):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


def bot_class(name: str) -> Any:
    if name not in BOTS:
        raise UserError(f"Unknown Catanatron bot '{name}'. Choose from: {', '.join(BOTS)}.")
    try:
        return pkgutil.resolve_name(BOTS[name])
    except ModuleNotFoundError as error:
        raise UserError(
            f"Cannot load Catanatron's bot '{name}' ({error}). Release 3.2.1 {_GET_SOURCE}"
        ) from error


def new_game(players: Sequence[Any], seed: int, rules: Rules | None = None) -> Game:
    """Catanatron seeds the global `random`, then shuffles the seats, the board and the deck."""
    return catanatron.Game(list(players), seed=_Seed(seed), **settings_for(rules or Rules()))


def settings_for(rules: Rules) -> dict[str, Any]:
    settings = {"discard_limit": rules.discard_limit, "vps_to_win": rules.points_to_win}
    if rules.friendly_robber:
        if "friendly_robber" not in inspect.signature(catanatron.Game).parameters:
            raise UserError(f"This Catanatron has no friendly robber. Release 3.2.1 {_GET_SOURCE}")
        settings["friendly_robber"] = True
    return settings


def rules_of(game: Game) -> Rules:
    return Rules(
        players=len(game.state.colors),
        points_to_win=game.vps_to_win,
        discard_limit=game.state.discard_limit,
        turn_cap=TURN_LIMIT,
        trading=False,
        friendly_robber=getattr(game.state, "friendly_robber", False),
    )


def restarted(game: Game) -> Game:
    """A game with the same seats, board and settings, before its first move."""
    theirs, outside, settings = game.state, random.getstate(), settings_for(rules_of(game))
    fresh = catanatron.Game(theirs.players, seed=1, catan_map=theirs.board.map, **settings)
    random.setstate(outside)
    for name in ("players", "colors", "color_to_index"):
        setattr(fresh.state, name, getattr(theirs, name))
    (fresh.state if LEGACY else fresh).playable_actions = generate_playable_actions(fresh.state)
    return fresh


def playable(game: Game) -> list[TheirAction]:
    return (game.state if LEGACY else game).playable_actions


def is_over(game: Game) -> bool:
    return game.winning_color() is not None or game.state.num_turns >= TURN_LIMIT


def log_of(game: Game) -> list[Any]:
    """Its own list, whose entries copies of the game share."""
    return game.state.actions if LEGACY else game.state.action_records


def history(game: Game, start: int = 0) -> list[Step]:
    if not LEGACY:
        return [Step(*record) for record in log_of(game)[start:]]
    return [
        Step(played, played.value[2] if _is_robbery(played) else played.value)
        for played in log_of(game)[start:]
    ]


def repeat(game: Game, step: Step) -> None:
    """Play a step with the result that it names. This draws no random number."""
    if not LEGACY:
        game.execute(step.action, validate_action=False, action_record=step)
    elif _is_robbery(step.action):
        value = (*step.action.value[:2], step.result)
        game.execute(step.action._replace(value=value), validate_action=False)
    else:
        game.execute(step.action._replace(value=step.result), validate_action=False)


def advance(game: Game) -> Step:
    """Let the player whose move it is play, from a list whose order is the same in any process.

    Some actions come out of sets. Fixing PYTHONHASHSEED is not enough for those: bank trades hold
    None, whose hash is its address before Python 3.12.
    """
    actions = playable(game)
    ordered: list[TheirAction] = []
    for (kind, _), group in itertools.groupby(actions, _group):
        alike = list(group)
        ordered += sorted(alike, key=repr) if kind in _LISTED_FROM_SETS else alike
    actions[:] = ordered
    game.play_tick()
    return history(game, -1)[0]


def _is_robbery(action: TheirAction) -> bool:
    return action.action_type.name == "MOVE_ROBBER"


def _group(action: TheirAction) -> tuple[str, Any]:
    return action.action_type.name, action.value[0] if _is_robbery(action) else None
