"""What branching and luck save: the CPU time for one width, against plain swapped pairs.

Usage: .venv/bin/python scripts/pair_cost.py STUDY [STORE]

The variances are those of the study's per-seed effects among the builders. The times are taken
here, with the two ways taking turns on the same seeds, so that a busy machine slows both alike.
"""

import sys
from collections import Counter
from dataclasses import replace

import pandas as pd

from ntuple.arena.pairs import Batch, play_batch
from ntuple.arena.seeds import parse_seeds, split
from ntuple.configs.schema import parse
from ntuple.sources.inputs import stored_config
from ntuple.stages.evaluation.comparison import Comparison, EvaluateConfig
from ntuple.stages.evaluation.evaluate import load_evaluation
from ntuple.stages.framework.plan import Finished
from ntuple.statistics.estimates import per_seed
from ntuple.store.store import Store

TIMED_SEEDS, BATCH_SEEDS = 32, 2


def main(study: str, location: str = "mlruns") -> None:
    store, pairings, variances = Store(location), {}, {}
    for row in store.result(store.finished(study))["rows"]:
        if row["lineup"] == "builders":
            runs = [store.finished(run) for run in row["runs"]]
            games = pd.concat([load_evaluation(Finished(store, run)).games_frame() for run in runs])
            variances[row["arm"]] = per_seed(games.reset_index()).var()
            config = parse(EvaluateConfig, stored_config(store, runs[0]))
            comparison, studied = Comparison(config, store), parse_seeds(config.seeds)
            pairings[row["arm"]] = comparison.pairing

    unarmed = replace(comparison.pairing, arm=comparison.pairing.control)
    play_batch(comparison.pairing, Batch(studied[:1]))  # compiles
    plain, branched = Counter[str](), Counter[str]()
    for seeds in split(studied[:TIMED_SEEDS], BATCH_SEEDS):
        shared = play_batch(unarmed, Batch(seeds))
        batch = Batch(seeds, shared.baseline)
        for arm, pairing in pairings.items():
            whole = replace(pairing, branch=False, luck_leaf=None)
            plain[arm] += play_batch(whole, batch).cpu_seconds
            branched[arm] += play_batch(pairing, batch).cpu_seconds
            branched[arm] += shared.cpu_seconds / len(pairings)

    table = pd.DataFrame(variances).T[["raw_effect", "effect"]]
    table["plain_s"] = pd.Series(plain) / TIMED_SEEDS
    table["branched_s"] = pd.Series(branched) / TIMED_SEEDS
    before, after = table["raw_effect"] * table["plain_s"], table["effect"] * table["branched_s"]
    print(
        "The variance of a seed's effect, its CPU seconds, and the share of the time that is left"
    )
    print(table.assign(share=after / before).round(4).to_string())
    print(f"All arms to one width: {after.sum() / before.sum():.3f} of the time")


if __name__ == "__main__":
    main(*sys.argv[1:])
