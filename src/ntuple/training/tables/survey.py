"""What a leaf reads and predicts over a batch of games."""

from dataclasses import dataclass

import numpy as np

from ntuple.game.records import Games
from ntuple.leaves.interface import Leaf
from ntuple.leaves.positions import chances_of
from ntuple.leaves.tables.layout import Layout
from ntuple.leaves.tables.reader import IndexReader
from ntuple.training.episodes import replay_episodes


@dataclass(frozen=True)
class Survey:
    visits: np.ndarray  # for each weight, how often it was read
    chances: np.ndarray  # the leaf's, by position between turns and by seat
    won: np.ndarray  # of the same shape: whether that seat went on to win
    game: np.ndarray  # the seed of each position's game


def survey(leaf: Leaf, layout: Layout | None, games: Games) -> Survey:
    visits, read = np.zeros(layout.size if layout else 0, np.int64), layout and IndexReader(layout)
    chances, indexes = [], []
    for episodes in replay_episodes(games):
        if read:
            np.add.at(visits, read(episodes.positions).ravel(), 1)
        chances.append(chances_of(leaf.scores(episodes.positions)))
        indexes.append(episodes.chosen[episodes.positions.board_of])
    game = np.concatenate(indexes)
    won = games.winner[game, None] == np.arange(games.rules.players)
    return Survey(visits, np.concatenate(chances), won, games.seed[game])
