"""A bot is shown what its seat sees, and no more."""

import json
from collections import Counter

import numpy as np
import pytest
from own_bots import WATCHER, player, watched

import ntuple
from ntuple import Action
from ntuple.arena.play import play_games
from ntuple.belief.export import game_events
from ntuple.belief.keeping import allows
from ntuple.belief.log import format_event
from ntuple.game.replay import replay
from ntuple.game.rules import Rules
from ntuple.players.builders import Builder

RULES = [Rules(), Rules(players=3, face_down_discards=True, friendly_robber=True, tokens="random")]


@pytest.mark.parametrize("rules", RULES)
def test_each_seat_of_each_game_is_shown_its_view_and_its_log(write, rules):
    bot = player(write("watcher", WATCHER), rules)
    games = play_games(rules, [bot, Builder("eta"), bot, Builder()][: rules.players], [3, 4])
    assert [each.shown[0].seat for each in watched(bot)] == [0, 2, 0, 2]
    for number, instance in enumerate(watched(bot)):
        index, seat, shown = number // 2, instance.shown[0].seat, iter(instance.shown)
        game = ntuple.Game._stored(games, index, None, Builder(), move=0)
        while not game.over:
            if game.seat == seat:
                seen = next(shown)
                assert seen.position == game.position(seat)
                assert seen.legal_actions == game.legal_actions()
            game.forward()
        assert next(shown, None) is None
        events = [event for seen in instance.shown for event in seen.events]
        logged = [json.loads(format_event(each)) for each in game_events(games, index, seat)][1:]
        assert events == logged[: len(events)] and len(events) > 0.9 * len(logged)


@pytest.mark.parametrize("rules", RULES)
def test_a_sampled_world_fits_all_that_the_seat_has_seen(write, rules):
    bot = player(write("watcher", WATCHER), rules)
    games = play_games(rules, [bot, *[Builder("eta")] * (rules.players - 1)], [5])
    states = [before for before, _, _ in replay(games, 0) if before["actor"] == 0]
    found = Counter()
    for seen, state in zip(watched(bot)[0].shown, states, strict=True):
        worlds = [seen.sample_world(leaf="hand", depth=1) for _ in range(2)]
        for world in worlds:
            assert world.position(0) | {"bank": None} == seen.position | {"bank": None}
            assert world.suggest() in seen.legal_actions or world.suggest().proposal_code()
            assert all(allows(agent.belief, world._state) for agent in world._table.agents)
        assert allows(worlds[0]._table.agents[0].belief, state)
        assert worlds[0].position()["seed"] != worlds[1].position()["seed"]
        found[bool((worlds[0]._state["hand"] == state["hand"]).all())] += 1
    # Counting cards mostly tells the hands, and dealing them blindly hardly ever would.
    assert found[True] > len(states) / 5 and found[False]


def twins(rules):
    """Pairs of games that a seat cannot tell apart, whose hidden cards, deck and dice differ."""
    for seed in range(6):
        game = ntuple.new_game(seed, rules, player="eta")
        while not game.over:
            move, actor = game.suggest(), game.seat
            face_down = move.kind == "discard" and rules.get("face_down_discards")
            if (
                move.kind == "buy_dev"
                or face_down
                or (move.kind == "robber" and move.seat is not None)
            ):
                one, other = game.copy(), game.copy()
                other._seed += 1000
                one.play(move)
                other.play(game.legal_actions()[-1] if face_down else move)
                if one.position()["seats"] != other.position()["seats"]:
                    for each in (one, other):
                        if Action("end_turn") in each.legal_actions():
                            each.play(Action("end_turn"))
                    if one.seat not in (actor, move.seat) and not (one.over or other.over):
                        yield move.kind, one, other
            game.play()


def test_other_hidden_cards_and_dice_change_nothing_that_a_bot_or_a_policy_is_given(write):
    rl, compared = pytest.importorskip("ntuple.rl"), Counter()
    bot = player(write("watcher", WATCHER))
    for rules in ({}, {"face_down_discards": True}):
        for kind, *games in twins(rules):
            if games[0].position(games[0].seat) != games[1].position(games[1].seat):
                continue  # a pile of the bank has run low, which all can see
            given = []
            for game in games:
                game._player, game._spare, game._minds = bot, [], None
                game.suggest()
                (seen,) = watched(bot).pop().shown
                seen.random = np.random.default_rng(0)  # this alone follows from the seed
                world = seen.sample_world(player="eta").position()
                encoded = np.concatenate(rl.encode(seen)).tolist()
                given.append(
                    [
                        seen.position,
                        seen.events,
                        encoded,
                        world,
                        seen._notes,
                        seen._sheet,
                        seen._worlds,
                    ]
                )
            assert given[0] == given[1]
            compared[kind] += 1
    assert min(compared[kind] for kind in ("buy_dev", "robber", "discard")) > 2


def test_a_bot_that_follows_the_search_keeps_its_plans_and_repeats_no_offer(write):
    code = "def decide(seen):\n return seen.sample_world(leaf='hand', depth=1).suggest()"
    games = play_games(Rules(), [player(write("caller", code)), *[Builder("eta")] * 3], [1, 2])
    offers = Counter(
        (index, int(before["turn"]), int(before["hand"][0]), move)
        for index in range(2)
        for before, move, _ in replay(games, index)
        if before["actor"] == 0 and Action.from_code(move).kind == "offer"
    )
    assert len(offers) > 30 and offers.total() < 1.1 * len(offers)
