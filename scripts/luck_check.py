"""Whether luck is subtracted without bias, and whether the intervals cover, on real games.

Usage: .venv/bin/python scripts/luck_check.py EVALUATION [STORE]

Give it an evaluation of thousands of seeds. The terms are those of slot 0 in its baseline games.
"""

import sys
from itertools import islice

import numpy as np
import pandas as pd

from ntuple.arena.luck.planned import PlannedLuck
from ntuple.arena.seating import Seating
from ntuple.game.actions import Kind, kind_of
from ntuple.game.records import Games
from ntuple.stages.evaluation.evaluate import load_evaluation
from ntuple.stages.evaluation.stored import stored_comparison
from ntuple.stages.framework.plan import Finished
from ntuple.statistics.estimates import estimate, per_seed
from ntuple.statistics.intervals import Interval, Mean, wilson_interval
from ntuple.store.store import Store

TERMS = {"rolls": Kind.ROLL, "draws": Kind.BUY_DEV, "steals": Kind.ROBBER}
BLOCK_SEEDS, MOST_FILES = 64, 200


def shown(found: Interval) -> str:
    return f"{found.mean:+.4f} ({found.low:+.4f}, {found.high:+.4f})"


def terms(seating: Seating, planned: PlannedLuck) -> pd.DataFrame:
    games, rows = seating.games, []
    seating.shared = [0] * len(games)
    for game in range(len(games)):
        by_move, kinds = planned.luck(games, game)[:, 0], [*map(kind_of, games.moves_of(game))]
        row = {name: by_move[np.equal(kinds, kind)].sum() for name, kind in TERMS.items()}
        rows.append(row | {"endings": seating.luck(planned, game, 0)[0] - by_move.sum()})
    return pd.DataFrame(rows)


def main(evaluation: str, location: str = "mlruns") -> None:
    store = Store(location)
    run = store.finished(evaluation)
    pairing = stored_comparison(store, run).pairing
    assert pairing.luck_leaf, "This evaluation subtracted no luck."
    artifacts = store.artifacts(run)
    files = (name for name in sorted(artifacts.names()) if name.startswith("baseline/"))
    baseline = Games.concat([Games.read(artifacts.path(n)) for n in islice(files, MOST_FILES)])
    first = baseline.take(range(0, len(baseline), pairing.rules.players))
    found = terms(Seating(first, pairing.seated(None, 0), None), PlannedLuck(pairing.luck_leaf))
    for name, values in found.items():
        print(f"{name}, in {len(values):,} games: {shown(Mean.of(values).interval())}")

    games = load_evaluation(Finished(store, run)).games_frame()
    seeds = per_seed(games)
    for name in ("effect", "own_gain"):
        subtracted = Mean.of(seeds[f"raw_{name}"] - seeds[name]).interval()
        print(f"all that is taken from {name}, second courses too: {shown(subtracted)}")
    pooled = seeds["raw_effect"].mean()
    blocks = games.groupby((games["seed"] - games["seed"].min()) // BLOCK_SEEDS)
    estimates = [estimate(block) for _, block in blocks]
    covered = sum(each.effect.low <= pooled <= each.effect.high for each in estimates)
    print(f"{len(estimates)} blocks of {BLOCK_SEEDS} seeds, and a plain effect of {pooled:+.4f}")
    print(f"the share that covers it: {shown(wilson_interval(covered, len(estimates)))}")
    print(f"widened as rare: {sum(each.rare for each in estimates)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
