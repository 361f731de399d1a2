"""The search on positions where the right move is known, and in whole games."""

import numpy as np
import pytest
from positions import Position, act

from ntuple.arena.play import play_games
from ntuple.errors import UserError
from ntuple.game.actions import Kind, kind_of
from ntuple.game.chance import resolve
from ntuple.game.moves import apply_move
from ntuple.game.rules import Rules
from ntuple.game.state import Phase
from ntuple.leaves.hand import HandLeaf
from ntuple.players.builders import Builder, RandomPlayer
from ntuple.players.search.player import Search
from ntuple.players.seat import SeatedPlayer
from ntuple.players.settings import SearchSettings


def search(depth=1, **settings):
    return Search(HandLeaf(), SearchSettings(depth=depth, **settings))


def seated(position, depth=1):
    player = search(depth, belief="counts")
    return SeatedPlayer(player, position.board, position.state.actor, seed=0)


def play_on(position, depth=1):
    """The kinds of the acting seat's actions, until another seat is to act or the game ends."""
    state, seat, kinds = position.state, position.state.actor, []
    player = seated(position, depth)
    while state.actor == seat and state.phase != Phase.OVER:
        chosen = player.decide(state)
        kinds.append(kind_of(chosen))
        apply_move(position.board, state, resolve(state, chosen, 0))
    return kinds


def near_the_end(points, trading=False):
    position = Position(trading=trading).settle(0, 23).path(0, 23, 24).settle(1, 49)
    position.state.points[0] = points
    return position


@pytest.mark.parametrize("depth", [1, 2])
def test_it_finds_a_win_that_takes_bank_trades_a_road_and_two_builds(depth):
    position = near_the_end(8).give(0, wood=6, brick=2, sheep=5, wheat=2, ore=2)
    kinds = play_on(position, depth)
    assert position.state.winner == 0
    assert kinds.count(Kind.BANK_TRADE) == 2


@pytest.mark.parametrize(
    ("card", "hand", "kind"),
    [
        ("year_of_plenty", {"wheat": 1, "ore": 2}, Kind.YEAR_OF_PLENTY),
        ("monopoly", {"wheat": 2}, Kind.MONOPOLY),
        ("road_building", {"wood": 1, "brick": 1, "sheep": 1, "wheat": 1}, Kind.ROAD_BUILDING),
    ],
)
def test_it_plays_the_card_that_wins(card, hand, kind):
    position = near_the_end(9).give(0, **hand).give_dev(0, **{card: 1})
    position.give(1, ore=2, wood=5).give(2, ore=1)
    assert play_on(position)[0] == kind
    assert position.state.winner == 0


def test_it_takes_largest_army_to_win():
    position = near_the_end(8).army(0, 2).give_dev(0, knight=1)
    assert play_on(position) == [Kind.KNIGHT]
    assert position.state.winner == 0


def test_it_keeps_the_cards_for_a_winning_city_when_it_discards():
    position = near_the_end(9).give(0, wood=2, brick=2, sheep=1, wheat=2, ore=3)
    position.turn_of(0, Phase.BEFORE_ROLL).play(Kind.ROLL, 7)
    play_on(position)
    assert position.state.winner == 0


def test_it_does_without_a_forbidden_action():
    position = near_the_end(5).settle(0, 27).give(0, wheat=2, ore=3)
    best = seated(position).decide(position.state)
    other = seated(position).decide(position.state, forbidden=[best])
    assert {best, other} == {act(Kind.CITY, 23), act(Kind.CITY, 27)}


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("trading", [False, True])
def test_every_kind_of_player_finishes_games(players, trading):
    seats = [search(2, explore=0.02), Builder("eta"), RandomPlayer(), Builder("fast")][:players]
    games = play_games(Rules(players=players, trading=trading), seats, range(40))
    assert (games.winner >= 0).all()
    assert (games.winner == 0).mean() > 1 / players


def test_a_game_depends_on_its_seed_and_players_alone():
    players = [search(2), search(1, explore=0.3), Builder("eta"), Builder("fast")]
    together = play_games(Rules(), players, range(6))
    for seed in (5, 2):
        assert np.array_equal(play_games(Rules(), players, [seed]).moves, together.moves_of(seed))


def test_the_longest_shortlists_and_largest_hands_fit():
    widest = search(2, robber_moves=54, roads=12, opening_sites=54, choices=12, worlds=1)
    rules = Rules(discard_limit=95, points_to_win=14, turn_cap=120)
    assert len(play_games(rules, [widest, *[RandomPlayer()] * 3], range(2))) == 2


def test_opening_choices_widens_the_opening_and_nothing_else():
    def games(**settings):
        table = [search(2, **{"opening_choices": 0} | settings), *[Builder()] * 3]
        played = play_games(Rules(trading=False), table, range(12))
        return [played.moves_of(game).tolist() for game in range(12)]

    narrow, wide = games(choices=1), games(choices=1, opening_choices=12)
    setup = 16  # moves
    assert [each[:setup] for each in wide] == [each[:setup] for each in games(choices=12, margin=1)]
    alike = [first[:setup] == second[:setup] for first, second in zip(narrow, wide, strict=True)]
    assert alike == [first == second for first, second in zip(narrow, wide, strict=True)]
    assert any(alike) and not all(alike)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Builder("slow"), "Unknown builder"),
        (lambda: Search(HandLeaf(), switches=("spite",)), "Unknown switch"),
        (lambda: Search(HandLeaf(), switches=("need", "need")), "each once"),
        (lambda: SearchSettings(depth=3), "search.depth"),
        (lambda: SearchSettings(belief="psychic"), "search.belief"),
        (lambda: play_games(Rules(), [Builder()] * 3, [0]), "3 players are seated"),
    ],
)
def test_bad_players_are_refused(make, cause):
    with pytest.raises(UserError, match=cause):
        make()
