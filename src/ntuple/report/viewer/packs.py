"""All that the viewer shows of one entry of its list, compressed: it opens one at a time."""

import gzip
import json
from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ntuple.arena.hindsight import Hindsight
from ntuple.belief.events import RESOURCE_NAMES
from ntuple.belief.export import SEAT_NAMES
from ntuple.game.action_codes import named
from ntuple.game.actions import Action, Kind, kind_of, outcome_of, without_outcome
from ntuple.game.move_words import MoveWords
from ntuple.game.state import Phase
from ntuple.leaves.interface import Leaf
from ntuple.report.board_style import TERRAIN_NAMES
from ntuple.report.viewer.frames import cards_of, changes, frames


class ShownGame(NamedTuple):
    game: Hindsight
    players: Sequence[str]  # who sat in each seat
    witness: int | None = None  # if set, only what this seat saw of the game is known


def pack(
    games: Sequence[ShownGame],
    leaf: Leaf | None,
    viewers: Iterable[int],
    departure: Mapping[str, Any] | None = None,
) -> str:
    """One game, or an arm's and its control's. `viewers` are the seats whose view is offered."""
    board, viewers = games[0].game.board, list(viewers)
    words = MoveWords(board, SEAT_NAMES)
    moves, numbers = np.unique(
        np.concatenate([each.game.moves for each in games]), return_inverse=True
    )
    by_game = np.split(numbers, np.cumsum([len(each.game.moves) for each in games]))
    content = {
        "board": {
            "terrain": [TERRAIN_NAMES[kind] for kind in board["terrain"]],
            "tokens": board["token"].tolist(),
            "harbours": [(*RESOURCE_NAMES, "3:1")[kind] for kind in board["harbour"]],
        },
        "moves": [{"words": words(move), **move_fields(move)} for move in moves.tolist()],
        "games": [
            {
                "players": list(each.players),
                "moves": own.tolist(),
                **_game(each.game, leaf, viewers),
            }
            for each, own in zip(games, by_game, strict=False)
        ],
        "faceDown": bool(board["face_down_discards"]),
        "guessed": games[0].witness is not None,
        "departure": departure,
    }
    text = json.dumps(content, separators=(",", ":"))
    return b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


@lru_cache(maxsize=1 << 14)
def move_fields(move: Action) -> dict[str, Any]:
    action = named(without_outcome(move))
    fields = {name: getattr(action, name) for name in ("kind", "vertex", "ends", "tile", "seat")}
    fields["roll"] = outcome_of(move) if kind_of(move) == Kind.ROLL else None
    return {name: value for name, value in fields.items() if value is not None}


def _game(game: Hindsight, leaf: Leaf | None, viewers: list[int]) -> dict[str, Any]:
    views, hands = {}, cards_of(game.states["hand"])
    for seat in viewers:
        known = game.knowledge(seat, leaf)
        counts = {"mean": known.cards, "fewest": known.fewest, "most": known.most}
        # In tenths of a card, and less the truth: a seat is mostly right, and zeros take no room.
        views[seat] = {
            **{n: changes(np.rint(10 * (c - hands)).astype(np.int16)) for n, c in counts.items()},
            "chances": _percent(known.chances),
        }
    return {
        "frames": changes(frames(game.states)),
        "starts": game.starts.tolist(),
        "placements": int((game.states["phase"][game.starts] <= Phase.SETUP_ROAD).sum()),
        "chances": _percent(game.chances(leaf) if leaf else None),
        "views": views,
        "over": bool(game.states["phase"][-1] == Phase.OVER),
    }


def _percent(chances: np.ndarray | None) -> list[list[int]] | None:
    """By seat, then by position."""
    return None if chances is None else np.rint(100 * chances.T).astype(int).tolist()
