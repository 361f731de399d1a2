from dataclasses import replace

import numpy as np
import pytest
from yardstick import v1_tables

from ntuple.arena.luck.planned import PlannedLuck
from ntuple.arena.play import play_games
from ntuple.game.actions import NO_VICTIM, Kind, kind_of, second_of, with_outcome, without_outcome
from ntuple.game.board import PIPS
from ntuple.game.cards import unpack
from ntuple.game.replay import replay
from ntuple.game.rules import Rules
from ntuple.players.builders import Builder
from ntuple.players.search.player import Search
from ntuple.players.settings import SearchSettings


def table():
    return [Search(v1_tables(), SearchSettings(depth=1))] * 2 + [Builder("eta"), Builder("fast")]


def ways(before, move):
    if kind_of(move) == Kind.ROBBER and second_of(move) != NO_VICTIM:
        return unpack(before.hand[second_of(move)])
    return {Kind.ROLL: PIPS, Kind.BUY_DEV: unpack(before.deck)}.get(kind_of(move))


@pytest.mark.parametrize("rules", [Rules(), Rules(friendly_robber=True, face_down_discards=True)])
def test_luck_has_mean_zero_before_every_event_of_a_game(rules):
    games, planned = play_games(rules, table(), [0]), PlannedLuck(v1_tables())
    kinds = set()
    for index, (before, move, _) in enumerate(replay(games, 0)):
        if (counts := ways(before, move)) is None:
            continue
        mean = np.zeros(4)
        for outcome in np.flatnonzero(counts):
            moves = np.append(games.moves[:index], with_outcome(without_outcome(move), outcome))
            luck = planned.luck(replace(games, moves=moves, length=np.array([index + 1])), 0, index)
            mean += counts[outcome] * luck[-1]
            kinds |= {kind_of(move)} if luck[-1].any() else set()
        assert mean == pytest.approx(0, abs=1e-9)
    assert kinds == {Kind.ROLL, Kind.BUY_DEV, Kind.ROBBER}


def test_on_real_games_luck_averages_zero_and_explains_much_of_the_result():
    games, planned = play_games(Rules(), table(), range(200)), PlannedLuck(v1_tables())
    luck = np.array([planned.luck(games, game).sum(axis=0)[0] for game in range(len(games))])
    won = games.winner == 0
    assert abs(luck.mean()) < 3 * luck.std() / np.sqrt(len(luck))
    assert (won - luck).var() < 0.7 * won.var()
