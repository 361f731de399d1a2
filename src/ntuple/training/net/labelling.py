"""From stored games to samples, in parts of bounded size."""

from collections.abc import Iterator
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
from ntuple.training.episodes import Episodes, lambda_returns, most_positions, replay_episodes
from ntuple.training.net.rollouts import Rollouts
from ntuple.training.net.samples import Samples, Writer, new_writer, write_position
from ntuple.training.net.settings import Target

PART_POSITIONS = 200_000  # about 320 MB


def parts_of(games: Games, chosen: np.ndarray, target: Target) -> Iterator[np.ndarray]:
    """The indexes of the chosen games, in even parts of about PART_POSITIONS at most."""
    if len(chosen):
        parts = -(-_room(games, chosen, target) // PART_POSITIONS)
        yield from np.array_split(chosen, min(parts, len(chosen)))


class Draft(NamedTuple):
    """Samples that still lack the targets which the net's own chances decide."""

    samples: Samples
    # For each batch of games: the row of each of its positions, or -1 if that is not kept
    batches: list[tuple[Episodes, np.ndarray]]


def label(
    leaf: NetLeaf,
    games: Games,
    chosen: np.ndarray,
    target: Target,
    seed: int,
    teacher: Leaf | None = None,
) -> Samples:
    """The samples of the chosen games, with TD(lambda) returns by the net as it stands.

    A teacher's win chances take the place of those returns.
    """
    return completed(draft(leaf, games, chosen, target, seed, teacher), leaf, target, teacher)


def draft(
    leaf: NetLeaf, games: Games, chosen: np.ndarray, target: Target, seed: int, teacher: Leaf | None
) -> Draft:
    """Most of the work of `label`. Only rollouts make it depend on the net's weights."""
    # Luck and rollouts need a leaf that is fast, and sound from the first step of the training.
    guide = leaf.tables if leaf.tables.weights.any() else HandLeaf()
    writer, _kept_alive = new_writer(leaf, _room(games, chosen, target))
    rollouts = Rollouts(target, leaf, guide, games.rules) if target.branches else None
    bits, batches = np.random.PCG64(seed), []
    luck_leaf = guide if target.subtract_luck and not teacher else None
    for episodes in replay_episodes(games, chosen, luck_leaf):
        keys = bits.random_raw(len(episodes.chosen)).view(np.int64)
        rows = np.full(len(episodes.luck), -1)
        _write_kept(writer, episodes, keys, float(target.keep), float(target.keep_setup), rows)
        batches.append((episodes, rows))
        if rollouts:
            rollouts.branch(writer, episodes, keys)
    return Draft(Samples(*(array[: writer.work["rows"]] for array in writer.samples)), batches)


def completed(
    drafted: Draft, leaf: NetLeaf, target: Target, teacher: Leaf | None, workers: int = 1
) -> Samples:
    def fill(targets: np.ndarray, batch: tuple[Episodes, np.ndarray]) -> None:
        episodes, rows = batch
        chances = chances_of((teacher or leaf).scores(episodes.positions))
        returns = chances if teacher else lambda_returns(episodes, chances, target.lam)
        targets[rows[rows >= 0]] = returns[rows >= 0]

    list(ThreadExecutor(workers).map(fill, drafted.samples.target, drafted.batches))
    return drafted.samples


def _room(games: Games, chosen: np.ndarray, target: Target) -> int:
    """The most samples that the games can give."""
    return int((most_positions(games)[chosen] + target.branches * target.siblings).sum())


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
