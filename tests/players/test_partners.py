import numpy as np
import pytest
from positions import Position, cards

from ntuple.arena.play import play_games
from ntuple.arena.signature import v1_settings
from ntuple.game.actions import Kind, offer
from ntuple.game.replay import board_of, replay
from ntuple.game.rules import Rules
from ntuple.leaves.file import shipped_leaf
from ntuple.leaves.hand import HandLeaf
from ntuple.players.agent import Manner
from ntuple.players.builders import Builder
from ntuple.players.search.player import Search
from ntuple.players.seat import SeatedPlayer
from ntuple.players.settings import SearchSettings


def weights_of(seated):
    return seated._agent["relations"]["partners"]["weights"]


def test_a_game_tells_searches_from_builders():
    leaf = shipped_leaf("v1")
    player = Search(leaf, SearchSettings(depth=1))
    players = [player, Search(leaf, v1_settings(1)), Builder("fast"), Builder("eta")]
    games, learned = play_games(Rules(), players, range(8)), []
    for game in range(len(games)):
        seated = SeatedPlayer(player, board_of(games, game), 0, seed=0)
        for step in replay(games, game):
            seated.witness(*step)
        learned.append(weights_of(seated)[1:])
    mean = np.mean(learned, axis=0)
    assert mean.argmax(axis=1).tolist() == [Manner.JUDGE, Manner.SPENDER, Manner.SAVER]
    assert mean[0, Manner.JUDGE] > 0.8 and mean[1:, Manner.JUDGE].max() < 0.1


def test_a_rival_who_pays_three_cards_for_one_is_found_to_be_a_collector():
    player = Search(shipped_leaf("v1"), SearchSettings(belief="counts", collectors=0.25))
    position = Position().settle(1, 23).give(0, brick=1).give(1, sheep=3, wood=1)
    # The bank is public, so with no other cards about, the rival's hand is known.
    seated = SeatedPlayer(player, position.board, 0, seed=0)
    trade = offer(cards(brick=1), cards(sheep=3))
    for move in [trade, Kind.ACCEPT, Kind.DECLINE, Kind.DECLINE, Kind.WITHDRAW] * 12:
        before = position.state.copy()
        seated.witness(before, int(move), position.play(move).state)
    assert weights_of(seated)[1].argmax() == Manner.COLLECTOR


@pytest.mark.parametrize(("collectors", "asked"), [(0.0, False), (0.9, True)])
def test_only_a_collector_is_asked_three_cards_for_one(collectors, asked):
    settings = SearchSettings(belief="counts", depth=1, collectors=collectors)
    position = Position().settle(0, 30).settle(1, 23).give(0, brick=1, wheat=2)
    position.give(1, ore=3, wood=1)
    seated = SeatedPlayer(Search(HandLeaf(), settings), position.board, 0, seed=0)
    assert (seated.decide(position.state) == offer(cards(brick=1), cards(ore=3))) == asked


def test_bluffs_rule_out_no_manner():
    """A rival keeps asking for what no builder wants."""
    position = Position(mover=1).settle(1, 23).give(1, ore=3, wheat=1)
    player = Search(shipped_leaf("v1"), SearchSettings(belief="counts"))
    seated = SeatedPlayer(player, position.board, 0, seed=0)
    for move in [offer(cards(ore=1), cards(brick=3)), *[Kind.DECLINE] * 3] * 20:
        before = position.state.copy()
        seated.witness(before, int(move), position.play(move).state)
    assert (
        weights_of(seated)[1, Manner.JUDGE] > 0.9
        and weights_of(seated)[1, : Manner.COLLECTOR].min() > 1e-4
    )
