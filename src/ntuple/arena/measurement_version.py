"""The measurement version: a hash of the tables of fixed pairs, and of all estimated from them.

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
from ntuple.leaves.hand import HandLeaf
from ntuple.leaves.interface import Leaf
from ntuple.players.builders import Builder
from ntuple.players.search.player import Search
from ntuple.statistics.estimates import FEW_SEEDS, estimate, is_decided, seeds_needed
from ntuple.statistics.intervals import holm, wilson_interval

_SEEDS = range(4)
_DIGITS = 8  # the later ones differ between maths libraries


def measurement_version() -> str:
    figures = [
        _measured(Rules(), shipped_leaf("v1")),
        _measured(Rules(players=3, trading=False, turn_cap=70), HandLeaf()),  # some are capped
        holm([0.04, 0.01, 0.03, 0.6, 0.011]),
        [asdict(wilson_interval(wins, 20)) for wins in (0, 7, 20)],
    ]
    rounded = json.loads(json.dumps(figures), parse_float=lambda x: round(float(x) * 10**_DIGITS))
    return hashlib.sha256(json.dumps(rounded).encode()).hexdigest()[:12]


def _measured(rules: Rules, leaf: Leaf) -> list[object]:
    settings, others = v1_settings(1), (Builder("eta"), Builder("fast"))[: rules.players - 2]
    arm, control = Search(leaf, settings, ("random_robber",)), Search(leaf, settings)
    pairing = Pairing(rules, arm, control, others, leaf)
    played = play_batch(pairing, Batch(_SEEDS))
    few = played.games
    copies = (few.assign(seed=few["seed"] + copy * len(_SEEDS)) for copy in range(FEW_SEEDS))
    many = pd.concat(copies, ignore_index=True)  # enough that the intervals are not widened
    evaluations = [cost.evaluations for cost in costs(pairing, played.baseline)]
    return [few.to_dict("list"), evaluations, _estimates(few), _estimates(many)]


def _estimates(games: pd.DataFrame) -> list[object]:
    fixed, anytime = estimate(games), estimate(games, open_ended=True)
    return [
        *map(asdict, (fixed, anytime, estimate(games, identical=True))),
        [is_decided(anytime.effect, threshold / 100) for threshold in range(-100, 100)],
        seeds_needed(games, 0.01),
    ]
