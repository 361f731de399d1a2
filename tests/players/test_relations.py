"""Grudges, the call and refusals to trade, read off whole games."""

from collections import Counter

from ntuple.arena.lineups import Lineup
from ntuple.arena.play import play_games
from ntuple.game.actions import Kind, first_of, kind_of, second_of
from ntuple.game.replay import board_of, replay
from ntuple.game.rules import Rules
from ntuple.leaves.hand import HandLeaf
from ntuple.players.relations import call_of, leader_of
from ntuple.players.search.player import Search
from ntuple.players.settings import SearchSettings

RETALIATORS = (2, 3)


def search(*switches):
    return Search(HandLeaf(), SearchSettings(depth=1), switches)


def histories(first, other="retaliator", seeds=8):
    others = Lineup("any", (other, other)).fill(search(), 4)
    games = play_games(Rules(), [first, search(), *others], range(seeds))
    return [(board_of(games, game), list(replay(games, game))) for game in range(seeds)]


def partners_of_seat_0(player):
    """How many of its trades were with the leader, and how many with others."""
    trades = Counter()
    for board, history in histories(player, "eta", 8):
        for before, move, _ in history:
            if kind_of(move) == Kind.CONFIRM and 0 in (before.mover, first_of(move)):
                trades[before.mover + first_of(move) == leader_of(board, before, 0)] += 1
    return trades[True], trades[False]


def test_refusing_the_leader_and_the_embargo():
    assert all(partners_of_seat_0(search()))
    with_leader, with_others = partners_of_seat_0(search("refuse_leader"))
    assert with_leader == 0 < with_others
    assert partners_of_seat_0(search("embargo")) == (0, 0)


def answers_to_robbery(other):
    """In the round after a robbery: the share of steals from the thief, and trades with them."""
    steals, trades = [], 0
    for _, history in histories(search(), other):
        robbed = {}
        for before, move, _ in history:
            recent = {pair for pair, turn in robbed.items() if before.turn - turn <= 4}
            if kind_of(move) == Kind.ROBBER:
                if any(victim == before.mover for _, victim in recent):
                    steals.append((second_of(move), before.mover) in recent)
                if second_of(move) in RETALIATORS:
                    robbed[before.mover, second_of(move)] = before.turn
            elif kind_of(move) == Kind.CONFIRM:
                pair = before.mover, first_of(move)
                trades += pair in recent or pair[::-1] in recent
    return sum(steals) / len(steals), trades


def test_a_retaliator_robs_back_and_stops_trading():
    (plain_share, plain_trades), (share, trades) = map(
        answers_to_robbery, ("baseline", "retaliator")
    )
    assert share > plain_share + 0.15
    assert trades == 0 < plain_trades


def test_rivals_who_are_behind_stop_trading_with_the_seat_that_a_call_names():
    def trades_with_the_named(player):
        trades = 0
        for board, history in histories(player):
            named = -1
            for before, move, after in history:
                if move == Kind.END_TURN and before.mover == 0:
                    named = call_of(board, after, 0)
                pair = {before.mover, first_of(move)}
                if kind_of(move) == Kind.CONFIRM and named in pair:
                    (rival,) = pair - {named}
                    trades += rival in RETALIATORS and before.points[rival] < before.points[named]
        return trades

    assert trades_with_the_named(search("call")) == 0 < trades_with_the_named(search())
