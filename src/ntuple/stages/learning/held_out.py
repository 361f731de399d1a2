"""Which games a net is measured on: only those that nothing behind it has learned from."""

import hashlib
from dataclasses import replace
from itertools import count
from typing import Any

from ntuple.configs.schema import parse
from ntuple.errors import UserError
from ntuple.leaves.origin import streams_learned
from ntuple.sources.leaves import find_leaf
from ntuple.stages.framework.fresh_seeds import SeedBlock
from ntuple.stages.framework.session import Session
from ntuple.stages.learning.fitting import Material
from ntuple.stages.learning.selfplay import BUILDERS, SelfplayConfig, selfplay
from ntuple.training.net.held_out import EVERY


def unseen_runs(material: Material, most: int, session: Session) -> list[str]:
    """Those of the data, or, if they are too small, a run of new games like the data's last."""
    data = material.data
    leaves = [each for each in (material.init, material.teacher) if each]
    learned = {each.reference: streams_learned(each.leaf) for each in leaves}
    unseen = [
        run
        for run, config in data.configs.items()
        # A leaf cannot have learned from games that it played itself.
        if all(config["leaf"] == leaf or config["seed"] not in learned[leaf] for leaf in learned)
    ]
    wanted = max(min(most, sum(data.sizes) // EVERY), 1)
    if 2 * sum(data.configs[run]["games"] for run in unseen) >= wanted * EVERY:
        return unseen
    last, used = data.runs[-1], data.streams.union(*learned.values())
    games = session.store.result(last)["sha256"]
    hashes = (hashlib.sha256(f"{games} {attempt}".encode()).hexdigest() for attempt in count())
    streams = (SeedBlock.picked_by(each).streams(0)[0] for each in hashes)
    seed = next(each for each in streams if each not in used)
    config: dict[str, Any] = data.configs[last.id] | {"games": wanted, "seed": seed}
    try:
        for name in {config["leaf"], *config["pool"]} - {None, *BUILDERS}:
            find_leaf(session.store, name)
    except UserError:  # a leaf that played them has gone
        config |= {"leaf": leaves[0].reference, "pool": []}
    unnamed = replace(session, resuming=None, labels=replace(session.labels, name=None))
    return [selfplay(parse(SelfplayConfig, config), unnamed, "held-out games").run]
