"""The tallies against a slow replay that follows their definitions."""

from collections import Counter

import pytest

from ntuple.arena.play import play_games
from ntuple.arena.tallies import TALLY, tally_game
from ntuple.errors import UserError
from ntuple.game.actions import Kind, first_of, kind_of, outcome_of, second_of
from ntuple.game.cards import unpack
from ntuple.game.replay import board_of, replay
from ntuple.game.rules import Rules
from ntuple.players.builders import Builder


def slow_tallies(games, game):
    board, history, tallies = board_of(games, game), list(replay(games, game)), Counter()
    robber, paid = None, Counter()
    for before, move, _ in history:
        seat = before.mover
        if kind_of(move) == Kind.ROBBER:
            leader = max(((seat + step) % 4 for step in (1, 2, 3)), key=lambda s: before.points[s])
            worth = {t: int(before.stake[t, leader]) * int(board.hex_pips[t]) for t in range(19)}
            del worth[before.robber]
            tallies[seat, "robber_moves"] += 1
            tallies[seat, "best_hex_blocks"] += worth[first_of(move)] == max(worth.values())
            tallies[seat, "leader_robberies"] += second_of(move) == leader
            robber, paid = before, Counter()
        for tile in range(19) if kind_of(move) == Kind.ROLL else ():
            for owner in range(4) if board.token[tile] == outcome_of(move) else ():
                cards = int(before.stake[tile, owner])
                if tile != before.robber:
                    paid[tile, owner] += cards
                else:
                    tallies[owner, "cards_lost"] += cards
                    tallies[robber.mover, "cards_denied"] += cards * (owner != robber.mover)
    end = history[-1][2]
    if robber.mover != end.winner and end.turn - robber.turn < 4:
        left = unpack(end.hand[end.winner])
        tallies[robber.mover, "avoidable_wins"] = any(
            owner == end.winner and tile != robber.robber and cards > left[board.terrain[tile]]
            for (tile, owner), cards in paid.items()
        )
    return tallies


@pytest.fixture
def games():
    return play_games(Rules(trading=False), [Builder("eta"), Builder("fast")] * 2, range(30))


def test_the_tallies_follow_their_definitions(games):
    seen = Counter()
    for game in range(len(games)):
        expected, found = slow_tallies(games, game), tally_game(games, game).tallies
        for name in TALLY.names:
            assert found[name].tolist() == [expected[seat, name] for seat in range(4)], name
            seen[name] += found[name].sum()
    assert all(seen.values())


def test_it_gives_the_points_before_each_move(games):
    expected = [before.points.tolist() for before, _, _ in replay(games, 0)]
    assert tally_game(games, 0).points.tolist() == expected


def test_an_impossible_game_is_refused(games):
    games.moves[0] = Kind.BUY_DEV
    with pytest.raises(UserError, match="impossible"):
        tally_game(games, 0)
