"""What a leaf would give away at a review's decisions."""

import json
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ntuple.analysis.position import HARBOUR_NAMES, TERRAIN_NAMES
from ntuple.analysis.review.endings import states_of, values_by
from ntuple.errors import UserError
from ntuple.game.board import Board, blank_board
from ntuple.game.rules import Rules
from ntuple.game.soundness import Inspector
from ntuple.leaves.interface import Leaf

_TIE = 1e-9


class ValuedGame(NamedTuple):
    number: int
    rules: Rules
    position: str  # any of the game's, as JSON, for its board
    endings: np.ndarray


def value_choices(leaves: Sequence[Leaf], game: ValuedGame) -> pd.DataFrame:
    """A row for each choice that has endings, and a column for each leaf, by its index."""
    board = _board_of(game)
    if not Inspector(board).are_sound(states_of(game.endings)):
        raise UserError(f"The review holds an impossible position, in game {game.number}.")
    keys = pd.DataFrame({name: game.endings[name] for name in ("move", "option")})
    groups = keys.groupby(["move", "option"], sort=False).ngroup().to_numpy()
    values = {
        index: values_by(leaf, board, game.endings, groups) for index, leaf in enumerate(leaves)
    }
    choices = keys.drop_duplicates(ignore_index=True).assign(game=game.number)
    return choices.join(pd.DataFrame(values))


def picks_of(choices: pd.DataFrame, values: pd.Series) -> pd.Series:
    """Each choice's share of a leaf's pick.

    A leaf that cannot tell some apart takes each as often, and so gains nothing from their order.
    """
    decisions = choices["decision"]
    best = values >= values.groupby(decisions).transform("max") - _TIE
    return best / best.groupby(decisions).transform("sum")


def gains_of(choices: pd.DataFrame, weights: pd.Series) -> pd.DataFrame:
    """By decision, what it gains to shift picks by these weights, which add up to 0 in each."""
    terms = choices.assign(gain=weights * choices["gain"], noise=(weights * choices["gain_error"]))
    terms["noise"] **= 2
    sums = terms.groupby(["decision", "game", "seat", "kind"], as_index=False)[["gain", "noise"]]
    return sums.sum().assign(gain_error=lambda frame: np.sqrt(frame["noise"]))


def _board_of(game: ValuedGame) -> Board:
    """Not by way of `set_up`, which holds another engine's awards to our rules."""
    board, position = blank_board(game.rules), json.loads(game.position)
    board["terrain"] = [TERRAIN_NAMES.index(name) for name in position["terrain"]]
    board["harbour"] = [HARBOUR_NAMES.index(name) for name in position["harbours"]]
    board["token"] = position["tokens"]
    return board
