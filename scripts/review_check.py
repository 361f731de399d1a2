"""How well `review` and `grade` agree with games, without trades, and how long they take.

Usage: .venv/bin/python scripts/review_check.py losses|grades|times [STORE [WORKERS]]

Every step is a run, so a second start reuses those that have finished.
"""

import sys
import time
from itertools import combinations

import numpy as np

import ntuple

STORE = {"store": sys.argv[2]} if sys.argv[2:] else {}
STORE |= {"workers": int(sys.argv[3])} if sys.argv[3:] else {}
NO_TRADES = {"rules": {"trading": False}, **STORE}
FROZEN = {"search": "v2", "depth": 1}
JUDGE = {"leaf": "v2_neural", "search": "v2", **STORE}


def text(interval, digits=3):
    return "{1:+.{0}f} ({2:+.{0}f}, {3:+.{0}f})".format(digits, *vars(interval).values())


def losses():
    """Each player's loss among copies of itself, and what `v2` gains in one seat among `hand`."""
    players = {name: {"player": name} for name in ("v1", "v2")}
    players["hand"] = {"player": "v1", "leaf": "hand", "depth": 1}
    for name, keys in players.items():
        games = ntuple.selfplay(games=16, seed=1_100_000, **keys, **NO_TRADES)
        review = ntuple.review(games.run, games=16, **JUDGE)
        print(name, "loses", text(review.loss), flush=True)
        for kind in review.kinds:
            print("   ", kind.kind, text(kind.loss))
    hand = {f"control_{key}": value for key, value in players["hand"].items()}
    seeds = range(1_100_000, 1_100_128)
    played = ntuple.evaluate(player="v2", lineup="mirror", seeds=seeds, **hand, **NO_TRADES)
    print("v2 gains", text(played.own_gain), "among hand")


def trained_leaves():
    data = ntuple.selfplay(leaf="v2", games=6000, seed=1_100_001, **FROZEN, **NO_TRADES).run
    keys = {"curve": {"games": 0}, **STORE}
    rough = {"optimiser": {"rate": 0.008, "weight_decay": 0.2}, "average": 0}
    runs = {
        "new tables, small": ntuple.train(data, layout="small", **keys),
        "new tables, standard": ntuple.train(data, layout="standard", **keys),
        "v2, trained on": ntuple.train(data, init="v2", **keys),
        "v2, trained on roughly": ntuple.train(data, init="v2", steps=[0.004], average=0, **keys),
        "v2_neural, trained on roughly": ntuple.neural(data, init="v2_neural", **rough, **keys),
    }
    return {name: result.run for name, result in runs.items()}


def grades():
    """Each leaf's lead over `v2`, by its grade and by games."""
    leaves = {name: name for name in ("hand", "v1", "v1_neural", "v2_neural")} | trained_leaves()
    games = ntuple.selfplay(leaf="v2", games=50, seed=1_100_002, **FROZEN, **NO_TRADES)
    review = ntuple.review(games.run, games=50, rollouts=8, **JUDGE)
    graded = ntuple.grade(review.run, ["v2", *leaves.values()], **STORE)
    by_pair = {frozenset((each.first, each.second)): each for each in graded.contrasts}
    found, baseline = {"v2": (0.0, 0.0, 0.0)}, None
    for name, leaf in leaves.items():
        contrast = by_pair[frozenset((leaf, "v2"))]
        lead = contrast.difference.mean * (1 if contrast.first == leaf else -1)
        margin = contrast.difference.high - contrast.difference.mean
        seeds = range(1_101_000, 1_101_600)
        keys = {"leaf": leaf, "control_leaf": "v2", "lineup": "mirror", "baseline": baseline}
        played = ntuple.evaluate(seeds=seeds, **keys, **FROZEN, **NO_TRADES)
        gain, baseline = played.own_gain, baseline or played.run
        found[leaf] = lead, gain.mean, gain.high - gain.mean
        print(f"{name}: grade {lead:+.4f} +-{margin:.4f}, games {text(gain)}", flush=True)

    leads, gains, _ = np.array([row for leaf, row in found.items() if leaf != "hand"]).T
    slope, correlation = np.polyfit(leads, gains, 1)[0], np.corrcoef(leads, gains)[0, 1]
    print(f"without hand: correlation {correlation:.2f}, games {slope:.2f} times the grade")
    alike = []
    for one, other in combinations(found, 2):
        contrast = by_pair[frozenset((one, other))]
        apart = found[contrast.first][1] - found[contrast.second][1]
        if contrast.difference.low > 0:
            told = abs(apart) > np.hypot(found[one][2], found[other][2])
            alike.append(np.sign(apart) if told else 0)
    print(
        f"The grade parts {len(alike)} of {len(by_pair)} pairs. Games agree on {alike.count(1)}, "
        f"disagree on {alike.count(-1)}, and cannot tell {alike.count(0)}."
    )


def times():
    """With the default keys, for games with trades and without."""
    for trading in (True, False):
        keys = {"player": "champion", "rules": {"trading": trading}, **STORE}
        games = ntuple.selfplay(games=10, seed=1_100_003, **keys).run
        compiled = ntuple.review(games, games=1, seat=0, rollouts=2, horizon=1, **STORE)
        ntuple.grade(compiled.run, ["neural"], reuse=False, **STORE)
        started = time.monotonic()
        review = ntuple.review(games, reuse=False, **STORE)
        reviewed = time.monotonic()
        ntuple.grade(review.run, ["neural"], reuse=False, **STORE)
        print(
            f"trading={trading}: loss {text(review.loss)}, {review.decisions} decisions; "
            f"review {reviewed - started:.0f} s, grade {time.monotonic() - reviewed:.1f} s"
        )


if __name__ == "__main__":
    {"losses": losses, "grades": grades, "times": times}[sys.argv[1]]()
