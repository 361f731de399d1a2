import numpy as np

from ntuple.arena.play import play_games
from ntuple.game.rules import Rules
from ntuple.leaves.tables.layout import WINDOWS, Layout
from ntuple.leaves.tables.leaf import TablesLeaf
from ntuple.leaves.tables.parts import score_parts
from ntuple.players.builders import Builder
from ntuple.training.episodes import replay_episodes


def test_the_parts_add_up_to_the_score_and_name_their_buckets():
    layout = Layout([["knights", "wait"], ["ore", "cities"], ["pips"]], hex_windows=True)
    weights = np.random.default_rng(0).integers(-999, 999, layout.size, np.int16)
    leaf = TablesLeaf(layout, Rules(), weights)
    (episodes,) = replay_episodes(play_games(Rules(), [Builder("eta")] * 4, [0]))
    (board,), _, states = episodes.positions
    scores = leaf.scores(episodes.positions)
    for position in range(0, len(states), 7):
        seat, state = position % 4, states[position]
        parts = score_parts(leaf, board, state, seat)
        assert [part.features for part in parts] == [*layout.tuples, WINDOWS]
        assert sum(part.score for part in parts) == scores[position, seat]
        cities = int(state["cities"][seat]).bit_count()
        assert parts[1].buckets[1] == ("0", "1", "2", "3", "4+")[cities]
