"""The measurement version: a hash of a fixed pair's table, and of all that is estimated from it.

The players have the frozen settings of v1, so a change to the default search leaves it alone.
"""

import hashlib
import json
from dataclasses import asdict

import pandas as pd

from ntuple.arena.pairs import Batch, Pairing, costs, play_batch
from ntuple.arena.play_version import v1_settings
from ntuple.game.rules import Rules
from ntuple.leaves.file import shipped_leaf
from ntuple.players.builders import Builder
from ntuple.players.search.player import Search
from ntuple.statistics.estimates import FEW_SEEDS, estimate, is_decided, seeds_needed
from ntuple.statistics.intervals import holm, wilson_interval

_SEEDS = range(6)
_DIGITS = 8  # the later ones differ between maths libraries


def measurement_version() -> str:
    leaf, settings = shipped_leaf("v1"), v1_settings(1)
    arm, control = Search(leaf, settings, ("random_robber",)), Search(leaf, settings)
    pairing = Pairing(Rules(), arm, control, (Builder("eta"), Builder("fast")), leaf)
    played = play_batch(pairing, Batch(_SEEDS))
    few = played.games
    copies = (few.assign(seed=few["seed"] + copy * len(_SEEDS)) for copy in range(FEW_SEEDS))
    many = pd.concat(copies, ignore_index=True)  # enough that the intervals are not widened
    figures = [
        few.to_dict("list"),
        [cost.evaluations for cost in costs(pairing, played.baseline)],
        [_estimates(games) for games in (few, many)],
        holm([0.04, 0.01, 0.03, 0.6, 0.011]),
        [asdict(wilson_interval(wins, 20)) for wins in (0, 7, 20)],
    ]
    rounded = json.loads(json.dumps(figures), parse_float=lambda x: round(float(x) * 10**_DIGITS))
    return hashlib.sha256(json.dumps(rounded).encode()).hexdigest()[:12]


def _estimates(games: pd.DataFrame) -> list[object]:
    fixed, anytime = estimate(games), estimate(games, open_ended=True)
    return [
        *map(asdict, (fixed, anytime, estimate(games, identical=True))),
        [is_decided(anytime.effect, threshold / 100) for threshold in range(-100, 100)],
        seeds_needed(games, 0.01),
    ]
