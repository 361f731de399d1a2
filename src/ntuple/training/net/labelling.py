"""From stored games to samples, in parts of bounded size."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from ntuple.compiler.jit import Array, jit
from ntuple.executors.threads import ThreadExecutor
from ntuple.game.records import Games
from ntuple.game.streams import draw, fraction
from ntuple.leaves.hand import HandLeaf
from ntuple.leaves.interface import Leaf
from ntuple.leaves.net.leaf import NetLeaf
from ntuple.leaves.positions import chances_of
from ntuple.training.episodes import (
    TASK_GAMES,
    Episodes,
    lambda_returns,
    most_positions,
    replay_episodes,
)
from ntuple.training.net.samples import Samples, Writer, joined, new_writer, write_position
from ntuple.training.net.settings import Target

PART_POSITIONS = 200_000  # about 320 MB


def parts_of(games: Games, chosen: np.ndarray) -> Iterator[np.ndarray]:
    """The indexes of the chosen games, in even parts of about PART_POSITIONS at most."""
    if len(chosen):
        parts = -(-most_positions(games)[chosen].sum() // PART_POSITIONS)
        yield from np.array_split(chosen, min(parts, len(chosen)))


class Draft(NamedTuple):
    """Samples that still lack the targets which the net's own chances decide."""

    samples: Samples
    # For each batch of games: the row of each of its positions, or -1 if that is not kept
    batches: list[tuple[Episodes, np.ndarray]]


@dataclass(frozen=True)
class Labeller:
    """Gives TD(lambda) returns by the net as it stands, or else a teacher's win chances."""

    leaf: NetLeaf
    target: Target
    teacher: Leaf | None = None

    def label(self, games: Games, chosen: np.ndarray, seed: int, workers: int = 1) -> Samples:
        def piece(_: None, task: Callable[[], Draft]) -> Samples:
            return self.complete(task())

        pieces = ThreadExecutor(workers).map(piece, None, self.tasks(games, chosen, seed))
        return joined(list(pieces))

    def tasks(self, games: Games, chosen: np.ndarray, seed: int) -> list[Callable[[], Draft]]:
        """Most of the work, in pieces that do not depend on the net's weights."""
        keys = np.random.PCG64(seed).random_raw(len(chosen)).view(np.int64)
        pieces = (slice(first, first + TASK_GAMES) for first in range(0, len(chosen), TASK_GAMES))
        return [partial(self._draft, games.take(chosen[each]), keys[each]) for each in pieces]

    def complete(self, drafted: Draft) -> Samples:
        for episodes, rows in drafted.batches:
            chances = chances_of((self.teacher or self.leaf).scores(episodes.positions))
            if not self.teacher:
                chances = lambda_returns(episodes, chances, self.target.lam)
            drafted.samples.target[rows[rows >= 0]] = chances[rows >= 0]
        return drafted.samples

    def _draft(self, games: Games, keys: np.ndarray) -> Draft:
        leaf, target, batches = self.leaf, self.target, []
        # Luck needs a leaf that is fast, and sound from the first step of the training.
        guide = leaf.tables if leaf.tables.weights.any() else HandLeaf()
        writer, _kept_alive = new_writer(leaf, most_positions(games).sum())
        luck_leaf = guide if target.subtract_luck and not self.teacher else None
        for episodes in replay_episodes(games, luck_leaf=luck_leaf):
            own, rows = keys[episodes.chosen], np.full(len(episodes.luck), -1)
            _write_kept(writer, episodes, own, float(target.keep), float(target.keep_setup), rows)
            batches.append((episodes, rows))
        written = (array[: writer.work["rows"]].copy() for array in writer.samples)
        return Draft(Samples(*written), batches)


@jit
def _write_kept(
    writer: Writer,
    episodes: Episodes,
    keys: Array,
    keep: float,
    keep_setup: float,
    rows: Array,
) -> None:
    """Write a share of the positions: `keep`, or after a placement `keep_setup`."""
    for position in range(len(rows)):
        game, state = episodes.positions.board_of[position], episodes.positions.states[position]
        board, number = episodes.positions.boards[game], position - episodes.start[game]
        share = keep_setup if number < 2 * board.players else keep
        if fraction(draw(keys[game], number)) < share:
            rows[position] = write_position(writer, board, state)
