import pytest
from positions import Position, act

from ntuple.arena.loop import make_move, next_move
from ntuple.arena.play import play_games, seat_players
from ntuple.game.actions import Kind, first_of, kind_of
from ntuple.game.cards import Resource
from ntuple.game.replay import replay
from ntuple.game.rules import Rules
from ntuple.leaves.hand import HandLeaf
from ntuple.players.builders import Builder, RandomPlayer
from ntuple.players.search.player import Search
from ntuple.players.seat import SeatedPlayer
from ntuple.players.settings import SearchSettings


@pytest.mark.parametrize("players", [2, 4])
def test_every_player_keeps_to_the_variants_even_when_the_bank_runs_low(players):
    """The loop refuses an illegal action. Without discards, the hands empty the bank."""
    counting = Search(HandLeaf(), SearchSettings(depth=1, belief="counts"), ("unpruned",))
    table = [Search(HandLeaf()), RandomPlayer(), counting, Builder("eta")][:players]
    for limit in (7, 95):
        rules = Rules(players, 15, limit, friendly_robber=True, face_down_discards=True)
        games = play_games(rules, table, range(5))
        assert (games.winner >= 0).any()
    for before, move, _ in replay(games, 0):
        if kind_of(move) == Kind.ROBBER:
            beside = [seat for seat in range(players) if before.stake[first_of(move), seat]]
            assert all(before.points[seat] >= 3 for seat in beside if seat != before.mover)


def test_a_plan_is_dropped_when_a_pile_that_looked_full_runs_out():
    position = Position(face_down_discards=True, trading=False).settle(0, 24)
    position.give(0, wood=12, wheat=2).give(1, ore=17)
    seated = SeatedPlayer(Search(HandLeaf(), SearchSettings(belief="counts")), position.board, 0, 0)
    played = []
    while position.state.turn == 0:
        played.append(seated.decide(position.state))
        position.play(played[-1])
    assert played[:2] == [act(Kind.BANK_TRADE, 4, 1 << 5 * Resource.ORE)] * 2
    assert seated.fallbacks == 0


def test_a_knight_spares_the_rival_that_it_leaves_with_too_few_points():
    position = Position(players=2, friendly_robber=True, trading=False)
    position.settle(0, 27).settle(1, 24, 38).army(1, 3).army(0, 3)
    position.give_dev(0, knight=1).give(1, ore=3)
    search = Search(HandLeaf(), SearchSettings(belief="counts"))
    table, _kept_alive = seat_players(Rules(2, friendly_robber=True), [search] * 2)
    table["state"] = position.state
    while position.state.turn == 0:
        move = next_move(table, position.board)  # refuses an illegal action
        make_move(table, position.board, move)
        position.play(move)
    assert position.state.army_holder == 0
    assert not position.state.stake[position.state.robber, 1]
