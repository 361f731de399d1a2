"""An even sample of the positions of some games, small enough to go over many times."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ntuple.game.records import Games
from ntuple.leaves.interface import Leaf
from ntuple.leaves.positions import Positions, chances_of
from ntuple.training.episodes import lambda_returns, most_positions, replay_episodes


class Sample(NamedTuple):
    positions: Positions  # with a board for each game
    chances: np.ndarray  # the leaf's, by position and seat
    targets: np.ndarray  # TD(lambda) returns, less luck

    @property
    def game(self) -> np.ndarray:
        return self.positions.board_of


def sample_positions(leaf: Leaf, shards: Sequence[Games], size: int, lam: float) -> Sample:
    """Of about `size` positions, or of all if there are fewer."""
    total, players = sum(most_positions(games).sum() for games in shards), shards[0].rules.players
    # Never a multiple of the players, or in each game one seat would always be the next to move.
    stride = round(total / size / players) * players + 1
    parts, games_before, positions_before = [], 0, 0
    for games in shards:
        for episodes in replay_episodes(games, luck_leaf=leaf.fast_leaf):
            boards, board_of, states = episodes.positions
            chances = chances_of(leaf.scores(episodes.positions))
            targets = lambda_returns(episodes, chances, lam)
            kept = np.arange(-positions_before % stride, len(states), stride)
            game = games_before + board_of[kept]
            parts.append((boards, game, states[kept], chances[kept], targets[kept]))
            games_before += len(boards)
            positions_before += len(states)
    *positions, chances, targets = (
        np.concatenate(each, dtype=each[0].dtype) for each in zip(*parts, strict=True)
    )
    return Sample(Positions(*positions), chances, targets)
