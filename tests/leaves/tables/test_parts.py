import numpy as np

from ntuple.arena.play import play_games
from ntuple.game.rules import Rules
from ntuple.leaves.tables.layout import Layout
from ntuple.leaves.tables.leaf import TablesLeaf
from ntuple.leaves.tables.parts import TableParts
from ntuple.players.builders import Builder
from ntuple.training.episodes import replay_episodes


def test_the_parts_add_up_to_the_score_and_each_is_its_own_tables():
    layout = Layout([["knights", "wait"], ["ore", "cities"], ["pips"]], hex_windows=True)
    weights = np.random.default_rng(0).integers(-999, 999, layout.size, np.int16)
    (episodes,) = replay_episodes(play_games(Rules(), [Builder("eta")] * 4, [0]))
    leaf, positions = TablesLeaf(layout, Rules(), weights), episodes.positions
    parts = TableParts(layout, weights)(positions)
    assert parts.shape[2] == 4
    assert (parts.sum(axis=2) == leaf.scores(positions)).all()
    for table, (start, shape) in enumerate(zip(layout.starts, layout.shapes, strict=False)):
        own, alone = slice(start, start + np.prod(shape)), np.zeros_like(weights)
        alone[own] = weights[own]
        assert (TablesLeaf(layout, Rules(), alone).scores(positions) == parts[..., table]).all()
