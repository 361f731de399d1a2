"""The games that a net's training sets aside for validation."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ntuple.errors import UserError
from ntuple.game.records import Games
from ntuple.leaves.net.leaf import NetLeaf
from ntuple.training.net.labelling import Labeller
from ntuple.training.net.samples import Samples, joined
from ntuple.training.net.settings import Target

EVERY = 5  # of the games that training reads too, one in so many may be held out
_RESULTS = Target(keep=0.25, keep_setup=0.25, lam=1, subtract_luck=True)


@dataclass(frozen=True)
class HeldOut:
    """Games go by seed, since two runs with one seed play on the same boards and dice."""

    seeds: np.ndarray
    samples: Samples  # labelled with results, less luck

    def others(self, games: Games) -> np.ndarray:
        """The indexes of the games that training may see."""
        return np.flatnonzero(~np.isin(games.seed, self.seeds))


def hold_out(
    shards: Sequence[Games], most: int, every: int, net: NetLeaf, workers: int = 1
) -> HeldOut:
    """Take one game in `every` from the last shards, which are usually the strongest play."""
    seeds: list[int] = []
    parts = []
    for index in reversed(range(len(shards))):
        if len(seeds) == most:
            break
        games = shards[index]
        chosen = np.flatnonzero(games.seed % every == 0)[: most - len(seeds)]
        seeds += games.seed[chosen].tolist()
        if len(chosen):
            parts.append(Labeller(net, _RESULTS).label(games, chosen, index, workers))
    if not sum(len(each.target) for each in parts):
        raise UserError("The data has too few games to hold some out. Play more.")
    return HeldOut(np.array(seeds), joined(parts))
