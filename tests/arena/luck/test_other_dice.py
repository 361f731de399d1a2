import numpy as np

from ntuple.arena.luck.other_dice import POINTS_SHORT, OtherDice, ending_start
from ntuple.arena.luck.planned import PlannedLuck
from ntuple.arena.play import play_games
from ntuple.arena.tallies import tally_game
from ntuple.game.actions import Kind
from ntuple.game.replay import replay
from ntuple.game.rules import Rules
from ntuple.game.state import all_points
from ntuple.leaves.file import shipped_leaf
from ntuple.players.builders import Builder
from ntuple.players.search.player import Search
from ntuple.players.settings import SearchSettings

RULES = Rules(trading=False)


def table():
    search = Search(shipped_leaf("v1"), SearchSettings(depth=1))
    return [search, search, Builder("eta"), Builder("fast")]


def test_an_ending_starts_with_the_first_close_turn_after_the_parting():
    games, close = play_games(RULES, table(), range(5)), RULES.points_to_win - POINTS_SHORT
    for game in range(len(games)):
        moves = games.moves_of(game)
        starts = [
            index + 1
            for index, (_, move, after) in enumerate(replay(games, game))
            if move == Kind.END_TURN and max(all_points(after, seat) for seat in range(4)) >= close
        ]
        for parting in (0, *range(len(moves) - 40, len(moves) + 1)):
            expected = next((start for start in starts if parting < start < len(moves)), None)
            assert ending_start(RULES, moves, tally_game(games, game), parting) == expected


def test_an_endings_luck_averages_zero_and_removes_noise_that_planned_luck_leaves():
    games, planned = play_games(RULES, table(), range(500)), PlannedLuck(shipped_leaf("v1"))
    other, left, luck = OtherDice(RULES, table(), planned), [], []
    for game in range(len(games)):
        by_move = planned.luck(games, game)
        start = ending_start(RULES, games.moves_of(game), tally_game(games, game), 0)
        left.append((games.winner[game] == 0) - by_move[:, 0].sum())
        own = by_move[start:].sum(axis=0)
        luck.append(other.ending_luck(games.take([game]), start, own)[0] if start else 0.0)
    left, luck = np.array(left), np.array(luck)
    assert abs(luck.mean()) < 3 * luck.std() / np.sqrt(len(luck))
    assert (left - luck).var() < 0.92 * left.var()
