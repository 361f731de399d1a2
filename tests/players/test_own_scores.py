"""Users' scores, called by the real shortlists."""

import numpy as np
import pytest
from positions import Position, redealt, road

from ntuple import scores
from ntuple.compiler.jit import new_record
from ntuple.errors import UserError
from ntuple.game.actions import NO_VICTIM, first_of, second_of
from ntuple.game.board import PIPS
from ntuple.game.geometry import EDGE_ENDS, HARBOUR_EDGES, HEX_CORNERS
from ntuple.players.own_scores import OwnScore
from ntuple.players.shortlists import SHORTLIST, list_roads, list_robber_moves

HEADS = {
    "robber": "def score(view, tile, victim, usual):\n    return ",
    "road": "def score(view, near, far, usual):\n    return ",
}


def ranked(position, kind, source=None, expected=0.0):
    """The score of each action."""
    shortlist = new_record(SHORTLIST)
    if source:
        shortlist["switches"][kind][0] = OwnScore(kind, "mine", "score", source).address()
    shortlist["terms"]["expected"]["cards"] = expected
    rank = list_robber_moves if kind == "robber" else list_roads
    rank(position.board, position.state, 0, 54, shortlist)
    return dict(
        zip(shortlist.actions[: shortlist["size"]].tolist(), shortlist.scores, strict=False)
    )


@pytest.fixture
def position():
    position = Position(seed=5, points_to_win=12).settle(0, 0).path(0, 0, 1, 2)
    position.city(1, 6).settle(1, 24).path(1, 24, 25, 26, 27).settle(2, 55)
    position.give(1, ore=3, wood=1).give(2, wheat=2).give_dev(1, point=1, monopoly=1).army(2, 2)
    position.state.turn = 33
    return position


def test_the_view_tells_the_public_facts(position):
    board, harbour = position.board, EDGE_ENDS[int(HARBOUR_EDGES[3])][0]
    tile = next(tile for tile in range(19) if 6 in HEX_CORNERS[tile])
    resource, pips = int(board.terrain[tile]), PIPS[board.token[tile]]
    around = [t for t in range(19) if board.terrain[t] == resource and 24 in HEX_CORNERS[t]]
    facts = {
        "me + 10 * view.players + 100 * view.leader": 140,
        "turn + 100 * view.points_to_win": 1233,
        "points(1)": 3,
        "cards(1) + 10 * view.dev_cards(1)": 24,
        "cards(NOBODY) + view.points(NOBODY)": 0,
        "knights(2) + 10 * view.road_length(1)": 32,
        f"production(1, {resource})": 2 * pips + PIPS[board.token[around]].sum(),
        f"terrain({tile}) + 10 * view.pips({tile})": resource + 10 * pips,
        f"stake(1, {tile})": 2,
        f"site_pips(6, {resource})": pips,
        f"harbour({harbour})": board.harbour[3],
        "harbour(24)": scores.NO_HARBOUR,
        "is_open(2) + 10 * view.is_open(1)": 1,
        "distance(0, 2) + 10 * view.distance(0, 4)": 20,
        "distance(0, 24)": scores.FAR,
        "expected_cards(1, ORE)": 9.5,
    }
    # One score for all of them, since each takes a second to compile. The hex picks the fact.
    listed = sorted({first_of(move) for move in ranked(position, "robber")})
    assert len(listed) >= len(facts)
    source = "from ntuple.scores import NOBODY, ORE\ndef score(view, tile, victim, usual):\n"
    for number, fact in zip(listed, facts, strict=False):
        source += f"    if tile == {number}: return view.{fact}\n"
    found = ranked(position, "robber", f"{source}    return 0", np.arange(20).reshape(4, 5) + 0.5)
    by_tile = {first_of(move): score for move, score in found.items()}
    assert {fact: by_tile[number] for number, fact in zip(listed, facts, strict=False)} == facts

    position.state = redealt(position.state, 0, seed=1)
    assert position.hand(1) != [1, 0, 0, 0, 3]
    again = ranked(position, "robber", f"{source}    return 0", np.arange(20).reshape(4, 5) + 0.5)
    assert again == found


def test_a_robber_score_gets_each_move_and_its_usual_score(position):
    source = "def part(tile):\n    return 100 * tile\n" + HEADS["robber"]
    found = ranked(position, "robber", source + "usual + part(tile) + 1e4 * victim")
    for move, usual in ranked(position, "robber").items():
        victim = scores.NOBODY if second_of(move) == NO_VICTIM else second_of(move)
        assert found.pop(move) == pytest.approx(usual + 100 * first_of(move) + 1e4 * victim)
    assert not found


def test_a_road_score_gets_the_end_that_is_reached_first():
    position = Position().settle(0, 24).path(0, 24, 25)
    found = ranked(position, "road", HEADS["road"] + "100 * near + far")
    assert found == {
        road(*ends): 100 * ends[0] + ends[1] for ends in [(24, 23), (24, 35), (25, 26), (25, 14)]
    }


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (HEADS["road"] + "view.hand[1]", "line 2: Unknown attribute 'hand'"),
        (HEADS["road"] + "view[1].hand[1]", "Cannot compile mine:score, line 2"),
        (HEADS["road"] + "view.expected_cards(1, 0)", "expected_cards"),
        (HEADS["road"] + "None", "returns none"),
        (HEADS["road"] + "sum([near, far])", "Cannot compile"),
        (HEADS["road"] + "view.cards(4)", "mine:score asked about a seat that is not"),
        (HEADS["road"] + "usual / 0", "mine:score divided by zero"),
        ("from math import nan\n" + HEADS["road"] + "nan", "mine:score gave NaN"),
        (HEADS["road"] + "(", "SyntaxError"),
        ("def score(view):\n    return 0", "view, near, far, usual"),
        ("def other(view):\n    return 0", "no function score"),
        ("from ntuple.game import state", "imports ntuple.game.state on line 1"),
        ("import weights", "imports weights"),
    ],
)
def test_a_faulty_score_is_named_in_one_line(position, source, cause):
    with pytest.raises(UserError, match=cause) as refusal:
        ranked(position, "road", source)
    assert len(str(refusal.value).splitlines()) == 1
