"""The pages in Chromium, against what Python knows of the same games."""

import json
import re
import shutil
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
import yaml
from pages import SMALLEST_TEXT

import ntuple
from ntuple.game.geometry import HEX_CENTRE
from ntuple.store.store import Store

ARM = "</script><img src=x onerror=alert(1)><b>\"'&"
SEATS = ("red", "blue", "white", "orange")
FIXTURES = Path(__file__).parents[2] / "fixtures"


@pytest.fixture(scope="module")
def explained(new_store, tmp_path_factory):
    folder, store = tmp_path_factory.mktemp("ideas"), new_store()
    (folder / "arm").mkdir()
    (folder / "arm" / "mine.yaml").write_text(yaml.safe_dump({ARM: {"switches": ["leader"]}}))
    keys = {"player": "v1", "depth": 1, "seeds": "0-1", "luck": False, "config_dir": folder}
    run = ntuple.evaluate(arm="mine", store=store, quiet=True, **keys).run
    result = ntuple.explain(run, store=store, quiet=True)
    return SimpleNamespace(store=store, run=run, page=result.page, rows=result.frame())


def listed(page):
    return page.locator("#v-entries li").evaluate_all("rows => rows.map(r => +r.dataset.entry)")


def choose(page, entry):
    page.click(f"#v-entries [data-entry='{entry}']")
    page.wait_for_selector(f"#v-stage[data-entry='{entry}']")


def at(page):
    return int(page.get_attribute("#v-stage", "data-at"))


def hands(page):
    cards = page.locator(".seat .card b").all_inner_texts()
    return [
        [float(count.strip("~")) for count in cards[seat : seat + 5]]
        for seat in range(0, len(cards), 5)
    ]


def pieces(page):
    kinds = ("road", "settlement", "city")
    return [[page.locator(f"#v-pieces .{k}.seat-{s}").count() for k in kinds] for s in range(4)]


def pieces_in(position):
    return [[len(s[k]) for k in ("roads", "settlements", "cities")] for s in position["seats"]]


def test_filters_and_orders_list_the_rows_that_the_file_has(explained, visit):
    page, rows = visit(explained.page), explained.rows
    assert listed(page) == list(rows.index)
    page.select_option("[name=Standing]", "level")
    page.select_option("[name=Outcome]", "both lost")
    wanted = rows.query("standing == 'level' and not arm_won and not control_won").index
    assert listed(page) == list(wanted) and 0 < len(wanted) < len(rows)
    page.wait_for_selector(f"#v-stage[data-entry='{wanted[0]}']")

    page.click("#splits [data-group=early]")
    assert listed(page) == list(rows.query("stage == 'early'").index)
    page.click("#v-clear")
    page.select_option("#v-order", "-Turn")
    assert rows["turn"][listed(page)].tolist() == sorted(rows["turn"], reverse=True)
    page.locator("#v-search").press_sequentially("seed 1")  # its letters are no commands here
    assert sorted(listed(page)) == list(rows.query("seed == 1").index)
    page.fill("#v-search", "no such move")
    assert page.is_visible("#v-empty") and not page.is_visible("#v-board")


def test_a_departure_shows_its_position_with_both_moves_marked(explained, visit):
    page = visit(explained.page)
    for row in explained.rows.query("kind == 'robber'").tail(3).itertuples():
        choose(page, row.Index)
        position = json.loads(row.position)
        assert at(page) == row.shared_moves
        assert hands(page) == [list(seat["hand"].values()) for seat in position["seats"]]
        assert pieces(page) == pieces_in(position)
        for side in ("arm", "control"):
            words, tile = re.match(r"m(.*) \(hex (\d+)", getattr(row, f"{side}_move")).groups()
            shown = page.inner_text(f".choice.{side}")
            assert words in shown and f"{getattr(row, f'{side}_value'):.1%}" in shown
            box = page.eval_on_selector(
                f".mark.{side} .ring",
                "r => (b => [b.x + b.width / 2, b.y + b.height / 2])(r.getBBox())",
            )
            assert complex(box[0], -box[1]) == pytest.approx(100 * HEX_CENTRE[int(tile)], abs=1)
    page.wait_for_url(re.compile(f"#departure-{row.Index + 1}&"))
    linked = visit(explained.page, fragment=f"#{page.url.partition('#')[2]}")
    assert linked.inner_text("#v-title") == page.inner_text("#v-title")


def test_keys_and_buttons_step_through_both_games(explained, visit):
    page, rows = visit(explained.page), explained.rows
    row = next(rows.query("arm_winner != control_winner").itertuples())
    choose(page, row.Index)
    page.check("#v-talk")
    for key, moved in (("ArrowRight", 1), ("ArrowRight", 2), ("ArrowLeft", 1), ("d", 0)):
        page.keyboard.press(key)
        assert at(page) == row.shared_moves + moved
    page.keyboard.press("Shift+ArrowRight")
    assert page.inner_text("#v-where") == f"Turn {row.turn + 1}, the arm's game"
    page.keyboard.press("g")
    assert page.inner_text("#v-where") == f"Turn {row.turn + 1}, the control's game"
    page.click("[data-action=end]")
    for winner in (row.control_winner, row.arm_winner):
        assert page.get_attribute(".seat:has(.winner)", "data-seat") == SEATS[winner]
        assert page.inner_text(".seat:has(.winner) .chance b") == "100%"
        page.click(".choice.arm")
    page.keyboard.press("s")
    assert (at(page), pieces(page)) == (0, [[0, 0, 0]] * 4)
    for key, entry in (("j", row.Index + 1), ("k", row.Index)):
        page.keyboard.press(key)
        page.wait_for_selector(f"#v-stage[data-entry='{entry}']")
        assert at(page) == rows["shared_moves"][entry]


def test_the_movers_view_has_its_own_cards_and_only_counts_of_the_others(explained, visit):
    page, unsure, unseen = visit(explained.page), 0, 0
    page.keyboard.press("v")
    for row in explained.rows.itertuples():
        choose(page, row.Index)
        shown = hands(page)
        for seat, truth in enumerate(json.loads(row.position)["seats"]):
            cards, facts = list(truth["hand"].values()), page.inner_text(f".facts >> nth={seat}")
            assert sum(shown[seat]) == pytest.approx(sum(cards), abs=0.25)
            assert shown[seat] == cards or seat != row.seat
            unsure += shown[seat] != cards
            if held := sum(truth["dev_cards"].values()):
                assert (f"holds {held} unseen" in facts) == (seat != row.seat)
                unseen += seat != row.seat
    assert unsure and unseen
    assert not page.is_visible("#v-why") and not page.is_visible(".choice .value")
    assert "value" not in page.inner_text("#v-entries")
    assert page.locator(".hand.counted").count() == 3


@pytest.mark.parametrize("command", [ntuple.explain, ntuple.write_report])
def test_a_name_stays_text_and_a_phone_needs_no_sideways_scrolling(explained, visit, command):
    result = command(explained.run, store=explained.store, quiet=True)
    page = visit(getattr(result, "page", result.path), width=320)
    assert ARM in page.inner_text("h1") and ARM in page.title()
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert page.evaluate(SMALLEST_TEXT) >= 10
    assert not re.search(r"-0\.0+\b(?!\.)|\w_\w+ version", page.inner_text("body"))
    assert at(page) == explained.rows["shared_moves"][0]
    assert page.locator(".badge").all_text_contents() == ["C", "A"]


def test_explain_leads_with_each_groups_part_of_the_whole_on_a_scale(explained, visit):
    page, rows = visit(explained.page), explained.rows
    parts = rows.groupby("stage")["gain"].sum()
    largest = parts.idxmin() if parts.sum() < 0 else parts.idxmax()
    assert re.match("By kind of decision, the largest part.*robber", page.inner_text("#lead"))
    assert page.locator(".split.largest button").all_inner_texts()[1] == largest
    for stage, gain in parts.items():
        shown = page.inner_text(f".split:has([data-group={stage}]) > :last-child")
        assert float(shown) == pytest.approx(gain / 16, abs=1e-4)
    ends = page.locator(".split .interval").evaluate_all(
        "lines => lines.flatMap(l => ['x1', 'x2'].map(end => parseFloat(l.getAttribute(end))))"
    )
    assert min(ends) > 0 and max(ends) < 100 and page.locator(".scale text").count() >= 6


def test_the_list_shows_the_number_that_it_sorts_by_and_finds_whole_words(explained, visit):
    page, rows = visit(explained.page), explained.rows
    page.select_option("#v-order", "+Gain")
    figures = page.locator("#v-entries .figure").all_inner_texts()
    gains = [float(figure.split()[1].replace("\u2212", "-")) for figure in figures]
    assert gains == pytest.approx(sorted(rows["gain"]), abs=1e-3)
    page.fill("#v-search", "move the robber")
    either = (rows["arm_move"] + rows["control_move"]).str.contains("move the robber")
    assert sorted(listed(page)) == list(rows.index[either])
    page.fill("#v-search", "1")
    assert sorted(listed(page)) == list(rows.query("seed == 1").index)


def test_every_reason_shows_what_differs(explained, visit):
    page, amounts = visit(explained.page), []
    for entry in explained.rows.index:
        choose(page, entry)
        amounts += page.locator(".reasons .amount").all_inner_texts()
    amounts = [*filter(None, amounts)]  # a row about no feature has none
    assert amounts and all(map(str.__ne__, amounts[::2], amounts[1::2]))


def test_a_field_keeps_its_letters_and_the_keyboard_reaches_every_row(explained, visit):
    page = visit(explained.page)
    before = at(page)
    page.focus("[name=Decision]")
    page.keyboard.press("e")
    assert at(page) == before
    page.focus("#v-search")
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowDown")
    page.wait_for_selector("#v-stage[data-entry='1']")
    page.focus("#v-talk")
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    assert "begins" in page.inner_text("#v-moves [aria-current]:focus")


def test_seats_differ_without_their_colours(explained, visit):
    page = visit(explained.page)
    looks = """road => {
        const [paving, pattern] = [1, 2].map((n) => getComputedStyle(road.children[n]));
        const pale = paving.stroke == "rgb(255, 255, 255)";
        return [pale, pattern.stroke, pattern.strokeDasharray].join();
    }"""
    assert len({page.eval_on_selector(f"#v-pieces .road.seat-{s}", looks) for s in range(4)}) == 4
    for seat, name in enumerate(SEATS):
        initials = page.locator(f"#v-pieces .seat-{seat} .initial").all_text_contents()
        assert set(initials) == {name[0].upper()}


def test_view_steps_through_a_stored_game_with_the_leafs_chances(store, visit, tmp_path):
    run = ntuple.selfplay(games=5, trading=False, store=store, quiet=True).run
    result = ntuple.view(run, tmp_path, game=2, shown=2, leaf="v1", store=store)
    page = visit(result.page)
    assert "games 2 to 3 of 5" in page.inner_text("#selection")
    choose(page, 1)
    for _ in range(30):
        page.keyboard.press("Shift+ArrowRight")
    game = ntuple.load_game(run, game=3, turn=30, leaf="v1", store=store)
    assert pieces(page) == pieces_in(game.position())
    assert hands(page) == [list(hand.values()) for hand in game.hands]
    chances = [f"{chance:.0%}" for chance in game.win_chances()]
    assert page.locator(".chance b").all_inner_texts() == chances


def test_view_opens_a_matchs_games(store, visit, tmp_path):
    pytest.importorskip("catanatron")
    keys = {"opponent": "random", "seeds": "0-1", "player": "v1", "depth": 1, "workers": 1}
    from ntuple.configs.functions import as_function

    match = as_function("match")(**keys, store=store, quiet=True)
    page = visit(ntuple.view(match.run, tmp_path, store=store).page)
    for row in pd.read_parquet(match.games_file).itertuples():
        choose(page, row.Index)
        page.keyboard.press("e")
        assert page.get_attribute(".seat:has(.winner)", "data-seat") == SEATS[row.winner]
        own = page.locator(f".seat[data-seat={SEATS[row.seat]}]")
        assert own.locator("bdi").inner_text() == match.player
        assert int(own.locator(".points b").inner_text()) == row.points


def test_view_opens_the_first_releases_games(visit, tmp_path):
    shutil.unpack_archive(FIXTURES / "0.1.0" / "store.zip", tmp_path / "old")
    store = Store(str(tmp_path / "old"))
    run = store.of_stage("evaluate")[0].id
    for data in (FIXTURES / "0.1.0" / "games.parquet", run):
        page = visit(ntuple.view(data, tmp_path, shown=2, store=tmp_path / "old").page)
        page.keyboard.press("e")
        winner = page.get_attribute(".seat:has(.winner)", "data-seat")
        assert f"{winner} won" in page.inner_text("#v-title")
    with pytest.raises(ntuple.UserError, match="stores no games"):
        ntuple.view(store.of_stage("train")[0].id, tmp_path, store=tmp_path / "old")
    with pytest.raises(ntuple.UserError, match="the data has games 0 to"):
        ntuple.view(run, tmp_path, game=999, store=tmp_path / "old")
