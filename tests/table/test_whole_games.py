"""`ntuple play` from its command line to its run in the store."""

import json
from pathlib import Path

import pytest
from loopback import free_port
from tables import Client, plain_choice, position, table_of

import ntuple
from ntuple.leaves.file import SHIPPED
from ntuple.store.store import Store
from ntuple.table.course import course_of
from ntuple.table.saved import Shelf, open_shelf


def click_a_move(red):
    """The first of these that the page offers. Returns the next phase."""
    keys = red.page.locator("#v-dock button:enabled").evaluate_all(
        "all => all.map(b => b.dataset.key)"
    )
    for key in ("roll", "decline-all", "discard", *(key for key in keys if "victim" in key)):
        if key in keys:
            return red.moves(red.click, key)
    if red.get("phase") == "discard":
        red.click(next(key for key in keys if key.startswith("give") and "less" not in key))
        return "discard"
    if places := sorted(red.places(), reverse=True):  # corners before edges
        stamp = red.get("stamp")
        red.click(places[0])
        if red.page.locator("[data-key^=victim]").count():
            return "robber"
        red.page.wait_for_selector(f"#v-table:not([data-stamp='{stamp}'])")
        return red.wait()
    return red.moves(red.click, "buy_dev" if "buy_dev" in keys else "end_turn")


def test_a_whole_game_by_clicks_outlives_a_kill_and_ends_as_a_run(cli, store, sit, tmp_path):
    command = ("play", f"store={store}", f"port={free_port()}", "seed=4", "rollouts=4", "workers=1")
    server = cli.start(*command)
    url = server.stdout.readline().removesuffix("\n")
    assert url == f"http://127.0.0.1:{command[2][5:]}/"
    red = sit(url)
    while click_a_move(red) != "main" or Client(url).turn()["position"]["turn"] < 8:
        pass
    assert "serves this game" in cli.refused(*command, "port=0")
    assert "Cannot serve on port" in cli.refused(*command, "seed=5")

    before = Client(url).turn()
    server.kill()
    red.page.wait_for_selector("text=The server does not answer")
    assert cli.start(*command).stdout.readline() == f"{url}\n"
    red.page.wait_for_selector("#v-notice", state="hidden")
    assert Client(url).turn() == before
    red.moves(red.click, "take-back")
    while click_a_move(red) != "over":
        pass

    red.page.wait_for_selector("#v-lessons", timeout=600_000)  # it may have to compile
    view, (run,) = Client(url).turn(), Store(str(store)).of_stage("play")
    assert run.id[:8] in red.page.inner_text("#v-dock")
    result = cli.json("resume", f"run={run.id}", command[1])
    assert (result["winner"], result["taken_back"]) == (view["winner"], 1)
    assert max(result["points"]) >= 10 and result["player"] == "default at depth 2"
    end = ntuple.load_game(run.id, store=store).position()
    assert end == view["position"] | {"seed": 4}

    (tutor,) = Store(str(store)).of_stage("review")
    choices = ntuple.resume(tutor.id, store=store).frame()
    worst = choices[choices["preferred"]].sort_values("gain").iloc[-1]
    assert set(choices["seat"]) == {0} and tutor.inputs.keys() == {run.id}
    assert worst["choice"] in red.page.inner_text("[data-key=lesson-0]")
    red.page.set_viewport_size({"width": 360, "height": 700})
    red.click("lesson-0")
    then = json.loads(worst["position"])["seats"]
    assert red.page.locator("#v-pieces .road").count() == sum(len(s["roads"]) for s in then)
    red.fits()
    assert cli.json("view", f"data={run.id}", command[1])["games"] == 1
    assert cli.json("log", f"data={run.id}", command[1])["events"] > 100
    assert red.moves(red.click, "again") == "setup_settlement"


def test_a_game_from_a_file_under_other_rules_is_stored_and_opens(
    cli, store, new_store, browser, tmp_path
):
    start = position(hand={"ore": 6, "wheat": 3}, dev_cards={"knight": 1}, turn=12, seed=9)
    start["rules"] |= {"players": 2, "points_to_win": 4}
    del start["seats"][2:], start["seats"][1]["hand"]
    start["seats"][1]["cards"] = 3
    (tmp_path / "last night.json").write_text(json.dumps(start), encoding="utf-8-sig")
    keys = (f"position='{tmp_path / 'last night.json'}'", "player=eta", "rules.trading=false")
    with table_of(store, *keys, "rollouts=4") as table:
        view = table.turn()
        assert view["position"]["rules"] == start["rules"] | {"trading": False}
        while view["legal"]:
            view = table.move(plain_choice(view))
        view = table.until(lambda view: view["lessons"])
    assert view["lessons"]["decisions"] > 0

    run, where = f"data={view['run']}", f"store={store}"
    cli.json("log", run, where, "seat=0", "out=game.jsonl")
    hands = cli.json("track", "log=game.jsonl")["hands"]
    for name, seat in zip(("red", "blue"), view["position"]["seats"], strict=True):
        assert {kind: held["mean"] for kind, held in hands[name].items()} == seat["hand"]
    assert cli.json("reproduce", f"run={view['run']}", where, f"into={new_store()}")["identical"]
    page = browser.new_page()
    page.goto(f"file://{cli.json('view', run, where)['page']}#game-0&turn=13&seat=red")
    page.wait_for_selector("#v-where:has-text('Turn 13')")


@pytest.mark.parametrize(
    ("key", "complaint"),
    [
        ("seat=3 rules.players=3", "seats 0 to 2"),
        ("judge=eta", "must search"),
        ("position=absent.json", "Cannot read the position"),
        ("position=text.json", "is not JSON"),
        ("position=wrong.json", "distance rule"),
        ("offers=-1", "offers"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_served(cli, store, tmp_path, key, complaint):
    wrong = position()
    wrong["seats"][0]["settlements"] += wrong["seats"][0]["roads"][0]
    wrong["seats"][0]["settlements"] = [*{*wrong["seats"][0]["settlements"]}]
    (tmp_path / "wrong.json").write_text(json.dumps(wrong))
    (tmp_path / "text.json").write_text("terrain: [wood]")
    assert complaint in cli.refused("play", f"store={store}", "port=0", *key.split())
    assert not (store / "tables").exists()


def test_a_saved_game_that_is_damaged_or_newer_is_named_and_left_alone(store):
    with table_of(store, "player=eta") as table:
        table.move(plain_choice(table.turn()))
    (file,) = store.glob("tables/*/0.json")
    saved = json.loads(file.read_text())
    for record, complaint in (
        ({"format": 2}, "newer version"),
        ({"moves": [1]}, "impossible move"),
        ({"seat": "x"}, "damaged"),
    ):
        file.write_text(text := json.dumps(saved | {"record": saved["record"] | record}))
        with pytest.raises(ntuple.UserError, match=complaint), table_of(store, "player=eta"):
            pass
        assert file.read_text() == text


def test_a_game_is_found_and_finished_after_its_leaf_has_lost_the_name_default(
    store, sit, monkeypatch
):
    keys = ("depth=1", "seed=2", "trading=false", "rules.turn_cap=10", "rollouts=2")
    with monkeypatch.context() as earlier_release:
        earlier_release.setitem(SHIPPED, "default", SHIPPED["v2"])
        with table_of(store, *keys) as table:
            table.move(plain_choice(table.turn()))
            left = table.move(plain_choice(table.turn()))
    (file,) = store.glob("tables/*/0.json")
    moves = Shelf(file.parent).latest.record.moves

    with table_of(store, *keys) as table:
        assert table.turn()["position"] != left["position"]
        with open_shelf(file.parent):
            assert "serves this game" in table.post("/take-over", 400, number=0)["error"]
        red = sit(table.url, width=360)
        red.fits()
        red.moves(red.page.select_option, "[data-key=go-back]", "-1")
        view = table.turn()
        assert (view["position"], view["elsewhere"]) == (left["position"], [])
        assert not file.exists()
        table.post("/take-over", 400, number=0)
        while view["legal"]:
            view = table.move(plain_choice(view))
        run = table.until(lambda view: view["lessons"])["run"]
    record = (kept := Store(str(store))).config(kept.find(run))["record"]
    assert record["taken_over"] == [len(moves)] and tuple(record["moves"][: len(moves)]) == moves


def test_a_saved_game_of_the_first_format_opens():
    saved = Shelf(Path(__file__).parents[1] / "fixtures" / "table-1").latest
    end = course_of(saved.record).states[-1]
    assert (saved.record.seat, end["winner"], end["turn"]) == (1, 0, 84)
