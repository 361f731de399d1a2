"""What the server refuses, and which offers it puts to the person."""

import json
import threading
from collections import Counter

import pytest
from tables import JSON, plain_choice, position, table_of

from ntuple.table.saved import Shelf
from ntuple.table.server import MAX_REQUEST_BYTES
from ntuple.table.sitting import Sitting


@pytest.fixture
def stamp(table):
    return table.post("/new-game", position=position(hand={"wood": 1}))["stamp"]


def test_it_answers_only_its_own_host_name_and_origin(table, stamp):
    body, own = json.dumps({"stamp": stamp, "actions": [{"kind": "end_turn"}]}), table.url[:-1]
    for path, sent in (("/", None), ("/table", None), ("/move", body)):
        for host in ("example.test", f"127.0.0.1.example.test:{table.port}"):
            assert table.request(path, sent, JSON | {"Host": host})[0] == 400
        for origin in ("http://example.test", "null", "http://127.0.0.1:1", f"{own}.example.test"):
            assert table.request(path, sent, JSON | {"Origin": origin})[0] == 403
    assert table.request("/move", body, {"Content-Type": "text/plain"})[0] == 415
    assert table.turn()["stamp"] == stamp
    assert table.request("/table", None, {"Host": f"localhost:{table.port}"})[0] == 200
    assert table.request("/move", body, JSON | {"Origin": own})[0] == 200


@pytest.mark.parametrize(
    ("actions", "complaint"),
    [
        ([{"kind": "roll"}], "not legal"),
        ([{"kind": "city", "vertex": 2**62}], "not legal"),
        ([{"kind": "offer", "give": ["ore"], "take": ["wood"]}], "does not hold"),
        ([{"kind": "offer", "give": ["wood"], "take": ["ore"] * 99}], "Cannot read the cards"),
        ([{"kind": "end_turn"}, {"kind": "roll"}], "Only discards"),
        ([{"kind": "road", "ends": "x"}], "a list is needed"),
        ([{"kind": "roll", "total": 8}], "Unknown key"),
        ([], "1 or more"),
    ],
)
def test_an_illegal_move_is_refused_and_changes_nothing(table, stamp, actions, complaint):
    assert complaint in table.post("/move", 400, stamp=stamp, actions=actions)["error"]
    assert table.turn()["stamp"] == stamp


def test_a_stale_move_and_a_body_that_is_too_large_or_no_json_are_refused(table):
    old = table.post("/new-game", position=position(hand={"wood": 8}))["stamp"]
    trade = {"kind": "bank_trade", "give": ["wood"] * 4, "take": ["ore"]}
    now = table.move(trade)["stamp"]
    table.post("/move", 409, stamp=old, actions=[trade])
    assert table.post("/take-back", stamp=now)["takenBack"] == 1
    table.post("/move", 409, stamp=old, actions=[trade])
    assert table.request("/check", " " * (MAX_REQUEST_BYTES + 1))[0] == 413
    for body in (b"{", b"\xff", b"[" * 20_000, b"[]", b"1" * 9000):
        assert table.request("/move", body)[0] == 400
    table.post("/go-back", 400, number=10**6)
    for path in ("/advice", "/new-game"):
        table.post(path, 400, position={"seats": 3})


def test_the_page_is_answered_while_a_bot_thinks_and_a_move_can_be_taken_back(
    table, stamp, monkeypatch
):
    thinking, done, think = threading.Event(), threading.Event(), Sitting.unasked_action

    def slowly(sitting):
        thinking.set()
        done.wait()
        return think(sitting)

    monkeypatch.setattr(Sitting, "unasked_action", slowly)
    view = table.post("/move", stamp=stamp, actions=[{"kind": "end_turn"}])
    thinking.wait()
    assert table.until(lambda _: True)["actor"] == 1
    assert (
        "not your move"
        in table.post("/move", 400, stamp=view["stamp"], actions=[{"kind": "roll"}])["error"]
    )
    table.post("/take-back", stamp=view["stamp"])
    done.set()
    assert table.turn()["position"]["turn"] == 0


def test_a_move_that_cannot_be_saved_is_not_made(table, stamp, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Shelf, "keep", full)
        view = table.post("/move", stamp=stamp, actions=[{"kind": "end_turn"}])
    assert view["stamp"] == stamp and "No space left" in view["trouble"]
    assert table.move({"kind": "end_turn"})["position"]["turn"] > 0


def offers_by_round(table, declining=False):
    rounds, view = Counter(), table.turn()
    while view["position"]["turn"] < 32:
        seen = view["position"]
        if asked := seen["phase"] == "answer":
            rounds[seen["turn"] // 4] += 1
            assert {"kind": "accept", "words": "accept the offer"} in view["legal"]
        view = table.move(plain_choice(view), declining=declining and asked)
    return rounds


def test_offers_are_few_and_payable_and_can_all_be_refused(store):
    keys = ("seed=2", "depth=1")
    with table_of(store, *keys) as table:
        assert 1 <= max(offers_by_round(table).values()) <= 3
    with table_of(store, *keys, "offers=100") as table:
        table.post("/new-game")
        assert max(offers_by_round(table).values()) > 3
        table.post("/new-game")
        assert list(set(offers_by_round(table, declining=True).values())) == [1]
    with table_of(store, *keys, "offers=0") as table:
        table.post("/new-game")
        assert not offers_by_round(table)
