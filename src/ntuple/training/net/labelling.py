"""From stored games to samples, in parts of bounded size."""

from collections.abc import Iterator

import numpy as np

from ntuple.arena.play import seat_players
from ntuple.compiler.jit import new_record
from ntuple.game.actions import Kind
from ntuple.game.board import blank_board
from ntuple.game.records import Games
from ntuple.game.replay import impossible_game, load_tiles
from ntuple.game.rules import MAX_SEATS
from ntuple.leaves.hand import HandLeaf
from ntuple.leaves.net.leaf import NetLeaf
from ntuple.players.search.player import Search
from ntuple.players.settings import SearchSettings
from ntuple.training.net.returns import RETURNS, TURN, label_game
from ntuple.training.net.rollouts import ROLLOUTS, branch_game
from ntuple.training.net.samples import Samples, blank_samples, set_inputs
from ntuple.training.net.settings import Target

PART_POSITIONS = 200_000  # about 160 MB
_SETUP_TURNS = 2 * MAX_SEATS
_ROLLOUT_SEARCH = SearchSettings(depth=1, belief="counts", worlds=2, explore_noise=0.25)


def parts_of(games: Games, chosen: np.ndarray, target: Target) -> Iterator[np.ndarray]:
    """The indexes of the chosen games, in even parts of about PART_POSITIONS at most."""
    if len(chosen):
        parts = -(-_room(games, chosen, target) // PART_POSITIONS)
        yield from np.array_split(chosen, min(parts, len(chosen)))


def label(leaf: NetLeaf, games: Games, chosen: np.ndarray, target: Target, seed: int) -> Samples:
    """The samples of the chosen games."""
    # Luck and rollouts need a leaf that is fast, and sound from the first step of the training.
    guide = leaf.tables if leaf.tables.weights.any() else HandLeaf()
    rules, work, plan = games.rules, new_record(RETURNS), new_record(ROLLOUTS)
    kept_alive = [leaf.install(work["net"]), guide.install(work["luck"]["leaf"])]
    set_inputs(work["writer"], leaf.net.inputs)
    for name in ("keep", "keep_setup", "lam", "subtract_luck"):
        work[name] = getattr(target, name)
    for name in ("branches", "siblings", "rollouts", "horizon"):
        plan[name] = getattr(target, name)
    if target.branches:
        table, players = seat_players(rules, [Search(guide, _ROLLOUT_SEARCH)] * rules.players)
        kept_alive.append(players)

    samples = blank_samples(_room(games, chosen, target), rules.players, len(leaf.net.inputs))
    board, offsets = blank_board(rules), games.offsets
    turns = np.zeros(rules.turn_cap + _SETUP_TURNS, TURN)
    keys = np.random.PCG64(seed).random_raw(len(chosen)).view(np.int64)
    for game, key in zip(chosen, keys, strict=True):
        load_tiles(board, games.tiles[game])
        moves = games.moves[offsets[game] : offsets[game + 1]]
        if not label_game(work, board, moves, key, turns, samples):
            raise impossible_game(games, game)
        if target.branches:
            branch_game(plan, work, table, board, moves, key, samples)
    return Samples(*(array[: work["writer"]["rows"]] for array in samples))


def _room(games: Games, chosen: np.ndarray, target: Target) -> int:
    """The most samples that the games can give. Counted from the moves, which replay checks."""
    ended = np.searchsorted(np.flatnonzero(games.moves == Kind.END_TURN), games.offsets)
    each = np.diff(ended)[chosen] + _SETUP_TURNS + target.branches * target.siblings
    return int(each.sum())
