"""Two games that the person cannot tell apart must look the same to the browser, byte for byte."""

import json
from collections import Counter
from itertools import count

import pytest
from tables import plain_choice, position, table_of

from ntuple.errors import UserError
from ntuple.game.actions import (
    NO_VICTIM,
    Kind,
    action,
    kind_of,
    second_of,
    with_outcome,
    without_outcome,
)
from ntuple.game.cards import KINDS
from ntuple.table.course import course_of


def all_that_is_sent(table, saved):
    table.room._shelf.keep(saved)
    view = table.post("/go-back", number=saved.number)
    hint = table.request("/hint", json.dumps({"stamp": view["stamp"], "rolled": True}))
    assert hint[0] == 200
    return [table.request("/table"), hint, table.request("/")]


def changed(saved, **changes):
    return saved.model_copy(update={"record": saved.record.model_copy(update=changes)})


def twins(saved):
    """Each has another seed, and another card at one move that red did not see."""
    moves, states = saved.record.moves, course_of(saved.record).states
    for at in reversed(range(max(len(moves) - 150, 0), len(moves))):
        move, kind = moves[at], kind_of(moves[at])
        unseen_steal = kind == Kind.ROBBER and second_of(move) not in (0, NO_VICTIM)
        face_down = kind == Kind.DISCARD and saved.record.rules.face_down_discards
        if states["actor"][at] == 0 or not (unseen_steal or face_down or kind == Kind.BUY_DEV):
            continue
        for card in range(KINDS):
            other = (
                action(kind, card, 0) if face_down else with_outcome(without_outcome(move), card)
            )
            twin = changed(saved, moves=(*moves[:at], other, *moves[at + 1 :]), seed=987654321)
            try:
                shown = course_of(twin.record).states
            except UserError:
                continue
            if other != move and shown["phase"][-1] == states["phase"][-1]:
                yield Kind(kind), twin


@pytest.mark.parametrize("face_down", [False, True])
def test_no_hidden_card_and_no_seed_changes_what_is_sent(table, face_down):
    start = position("before_roll")
    start["rules"] |= {"face_down_discards": face_down, "discard_limit": 4}
    number, tried = table.post("/new-game", position=start)["number"], Counter()
    wanted = Counter({Kind.ROBBER: 2, Kind.BUY_DEV: 2, Kind.DISCARD: 2 * face_down})
    games = count()
    while wanted - tried:
        view = table.turn()
        if not view["legal"]:
            assert next(games) < 10, f"it found only {tried}"
            number = table.post("/new-game", position=start)["number"]
            continue
        saved = table.room._shelf.games[number]
        assert "seed" not in json.dumps(view)
        news = [move for move in view["log"][view["read"] :] if move["kind"] == "monopoly"]
        for kind, twin in twins(saved) if view["position"]["phase"] == "main" and not news else ():
            if tried[kind] < wanted[kind]:
                assert all_that_is_sent(table, twin) == all_that_is_sent(table, saved)
                tried[kind] += 1
                break
        table.move(plain_choice(view))


def test_the_comparison_sees_a_card_that_the_person_does_see(table):
    sent = []
    for hands in ([{"wood": 1}, {"ore": 2}], [{"ore": 2}, {"wood": 1}]):
        found = position(hand=hands[0])
        found["seats"][1]["hand"] = hands[1]
        number = table.post("/new-game", position=found)["number"]
        sent.append(
            all_that_is_sent(
                table, table.room._shelf.games[number].model_copy(update={"number": 0})
            )
        )
    assert sent[0][0] != sent[1][0] and sent[0][1] != sent[1][1]


FAILS_ONCE = """
failed = []

def decide(seen):
    if seen.position["phase"] == "main" and not failed:
        failed.append(seen)
        raise ValueError(seen.position["seats"][seen.seat]["hand"])
    return seen.legal_actions[0]
"""


def test_a_bot_of_ones_own_plays_and_its_failure_shows_no_card(store, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "player").mkdir()
    (tmp_path / "player" / "mine.yaml").write_text("kind: python\nfunction: fails_once:decide")
    (tmp_path / "fails_once.py").write_text(FAILS_ONCE)
    with table_of(store, "player=mine", "seed=424242", folder=tmp_path) as table:
        stamp = table.post("/new-game", position=position())["stamp"]
        table.post("/move", stamp=stamp, actions=[{"kind": "end_turn"}])
        trouble = table.until(lambda view: view["trouble"])["trouble"]
        assert trouble == "A bot has failed. The terminal says why."
        table.post("/retry")
        assert table.turn()["position"]["turn"] == 4
