import copy
import json
import random
from pathlib import Path

import pytest

import ntuple
from ntuple.analysis.setting_up import set_up
from ntuple.belief.keeping import allows, save_belief
from ntuple.game.state import STATE

KEYS = {"leaf": "hand", "depth": 1}
FIXTURE = Path(__file__).parents[1] / "fixtures" / "position-1"


@pytest.mark.parametrize(
    "rules", [{}, {"players": 3, "face_down_discards": True}, {"players": 2, "turn_cap": 30}]
)
def test_every_position_of_a_game_goes_through_json_unchanged(rules):
    game, loaded = ntuple.new_game(2, rules, **KEYS), set()
    while True:
        position = json.loads(json.dumps(game.position()))
        state = set_up(position).state
        differing = {name for name in STATE.names if (state[name] != game._state[name]).any()}
        assert differing <= ({"last_settlement"} if position["phase"] != "setup_road" else set())
        if (key := (position["phase"], game.turn > 40)) not in loaded:
            loaded.add(key)
            twin = ntuple.game_from(position, **KEYS)
            assert (twin.legal_actions(), twin.hands) == (game.legal_actions(), game.hands)
            assert twin.position() == position
            while not twin.over and twin.turn < game.turn + 8:
                assert all(allows(agent.belief, twin._state) for agent in twin._table.agents)
                twin.play()
        if game.over:
            break
        game.play()
    assert len({phase for phase, _ in loaded}) >= 8


@pytest.mark.parametrize("rules", [{}, {"players": 3, "face_down_discards": True}])
def test_a_seats_view_gives_a_game_that_looks_the_same_to_that_seat(rules):
    game, other_deals, moves = ntuple.new_game(2, rules, **KEYS), 0, 0
    while True:
        if (moves := moves + 1) % 5 == 0 or game.over:
            for seat in (game.seat, (game.seat + 1) % 3):
                view = json.loads(json.dumps(game.position(seat)))
                assert "seed" not in view
                for number, shown in enumerate(view["seats"]):
                    assert ("hand" in shown) == ("dev_cards" in shown) == (number == seat)
                twin = ntuple.game_from(view, seed=moves, **KEYS)
                assert twin.position(seat) == view and twin.winner == game.winner
                assert seat != game.seat or twin.legal_actions() == game.legal_actions()
                other_deals += twin.hands != game.hands
        if game.over:
            break
        game.play()
    assert other_deals > 50


@pytest.mark.parametrize("rules", [{}, {"players": 3, "face_down_discards": True}])
def test_with_its_events_a_seat_knows_what_it_knew_in_the_game(rules):
    game = ntuple.new_game(2, rules | {"trading": False}, **KEYS)
    for turn in range(60):
        game.play_turn()
        if turn % 6 == 5:
            seat = turn // 24
            view, events = game.position(seat), game.events(seat)
            twin = ntuple.game_from(view, seed=turn, events=events, **KEYS)
            own, given = (each._table.agents[seat].belief for each in (game, twin))
            assert allows(own, twin._state) and twin.position(seat) == view
            assert sorted(save_belief(own)["live"]["chance"]) == pytest.approx(
                sorted(save_belief(given)["live"]["chance"])
            )
    for wrong, cause in [
        (events[:5], "do not lead to these hands"),
        ([*events, {"event": "steal", "player": "pink", "from": "red"}], "unknown player"),
        ([object()], "Event 0 cannot be followed"),
        ("log.jsonl", "takes a list"),
    ]:
        with pytest.raises(ntuple.UserError, match=cause):
            ntuple.game_from(view, events=wrong, **KEYS)
    with pytest.raises(ntuple.UserError, match="one seat has its hand"):
        ntuple.game_from(game.position(), events=events, **KEYS)


@pytest.mark.parametrize(
    ("edits", "rule"),
    [
        ({("seats", 1, "cards"): 90}, "do not fit together"),
        ({("seats", 1, "hand"): {"ore": 1}}, "both hand and cards"),
        ({("seats", 1, "dev_count"): 26}, "more development cards"),
        ({("bank",): {"gold": 1}}, "no resource"),
        ({("this_turn", "bought_count"): 9}, "part of the mover's dev_count"),
    ],
)
def test_an_impossible_view_is_refused_with_its_rule(position, edits, rule):
    view = ntuple.game_from(position, **KEYS).position(0)
    for path, value in edits.items():
        edit(view, path, value)
    with pytest.raises(ntuple.UserError, match=rule):
        ntuple.game_from(view, **KEYS)


def test_a_game_from_its_first_position_is_the_same_game():
    game = ntuple.new_game(2, **KEYS)
    twin = ntuple.game_from(game.position(), **KEYS)
    while game.turn < 40:
        assert twin.play() == game.play()


@pytest.fixture
def position():
    return json.loads((FIXTURE / "position.json").read_text())


def test_a_saved_position_keeps_its_meaning(position):
    game, facts = ntuple.game_from(position, leaf="v1"), (FIXTURE / "facts.json").read_text()
    assert json.loads(facts) == {
        "points": game.points,
        "legal_actions": [repr(action) for action in game.legal_actions()],
    }


def test_one_edit_is_enough_to_give_a_seat_cards_or_a_city(position):
    before, own = ntuple.game_from(position, **KEYS), position["seats"][position["mover"]]
    own["hand"] = {"wheat": 2, "ore": 3}
    own["cities"].append(own["settlements"].pop())
    game = ntuple.game_from(position, **KEYS)
    assert game.points[game.seat] == before.points[game.seat] + 1
    assert game.play(ntuple.Action("city", vertex=own["settlements"][0]))
    assert not any(game.hands[game.seat].values())


def test_the_keys_of_new_game_change_a_positions_seed_and_rules(position):
    game = ntuple.game_from(position, seed=5, rules={"trading": False}, **KEYS)
    edited = position | {"seed": 5, "rules": position["rules"] | {"trading": False}}
    twin = ntuple.game_from(edited, **KEYS)
    assert game.position() == edited != position
    assert [game.play_turn() for _ in range(4)] == [twin.play_turn() for _ in range(4)]
    assert game.hands == twin.hands


def edit(position, path, value):
    *steps, last = path
    for step in steps:
        position = position[step]
    position[last] = value(position[last]) if callable(value) else value


OFFER = {"give": {"ore": 9}, "take": {"wood": 1}}


@pytest.mark.parametrize(
    ("edits", "rule"),
    [
        ({("seats", 0, "hand", "ore"): 300}, "ore cards, and the game has only 19"),
        ({("seats", 0, "hand", "ore"): -1}, r"seats\.0\.hand\.ore"),
        ({("seats", 0, "hand"): {"gold": 1}}, "'gold' is no resource"),
        ({("seats", 1, "dev_cards", "monopoly"): 3}, "monopoly cards, and the game has only 2"),
        ({("seats", 1, "knights"): 5}, "largest_army takes the most .* must be 1"),
        ({("longest_road",): 3}, "longest_road takes the most and at least 5"),
        ({("seats", 0, "settlements"): lambda own: [*own, own[0]]}, "has two buildings"),
        ({("seats", 0, "settlements"): lambda own: [*own, own[0] + 1]}, "distance rule"),
        ({("seats", 0, "settlements"): lambda own: [*own, 7]}, "7, which is no vertex"),
        ({("seats", 0, "cities"): [0, 2, 4, 6, 20]}, "5 cities, and may have only 4"),
        ({("seats", 0, "roads"): []}, "no road to its building"),
        ({("seats", 0, "roads"): lambda own: [*own, [0, 2]]}, "two neighbouring vertices"),
        ({("seats", 0, "roads"): lambda own: [*own, own[0][::-1]]}, "has two roads"),
        ({("seats", 0, "roads"): lambda own: [*own, [60, 61]]}, "leads to no building of seat 0"),
        ({("seats",): lambda seats: seats[:3]}, "3 seats, and rules.players is 4"),
        ({("terrain",): lambda own: ["ore", *own]}, "4 of the terrain ore, and the game has 3"),
        ({("tokens",): lambda own: own[1:] + own[:1]}, "desert's token"),
        ({("tokens",): lambda own: [each for each in own if each]}, "the desert takes a 0"),
        ({("tokens",): lambda own: [each or 7 for each in own]}, "the desert takes a 0"),
        ({("robber",): 19}, "hex from 0 to 18"),
        ({("mover",): lambda mover: (mover + 1) % 4}, "is the mover in turn"),
        ({("phase",): "over"}, "phase cannot be over"),
        ({("rules", "points_to_win"): 3, ("seats", 0, "dev_cards", "point"): 3}, "must be over"),
        ({("phase",): "discard"}, "to_discard"),
        ({("phase",): "answer"}, "an offer is open"),
        ({("phase",): "answer", ("offer",): OFFER}, "does not hold the cards"),
        ({("this_turn", "bought"): {"monopoly": 2}}, "must hold the cards that it has bought"),
        ({("robbr",): 3}, "Unknown key 'position.robbr'"),
        ({("format",): 2}, "newer version"),
    ],
)
def test_an_impossible_position_is_refused_with_its_rule(position, edits, rule):
    for path, value in edits.items():
        edit(position, path, value)
    with pytest.raises(ntuple.UserError, match=rule):
        ntuple.game_from(position, **KEYS)


def test_any_edit_is_refused_or_plays_on(position):
    def paths(node, path=()):
        yield path
        keys = (
            node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ()
        )
        for key in keys:
            yield from paths(node[key], (*path, key))

    values = [None, True, -1, 0, 1, 2, 3, 14, 64, 300, 2**70, 1.5, "", "ore", [], {}, [1, 2]]
    values += ["robber", "free_road", "before_roll", "setup_road", "setup_settlement"]
    chance, places, played = random.Random(0), list(paths(position))[1:], 0
    player = ntuple.game_from(position, **KEYS)._player
    for _ in range(1500):
        edited = copy.deepcopy(position)
        edit(edited, chance.choice(places), chance.choice(values))
        try:
            game = ntuple.Game._joined(*set_up(edited), player)
        except ntuple.UserError:
            continue
        played += game.over or bool(game.play_turn())
    assert played > 50
    with pytest.raises(ntuple.UserError, match=r"json\.loads"):
        ntuple.game_from(json.dumps(position))
