"""Setting up a position, in Chromium."""

import json

import pytest
from tables import position

import ntuple


@pytest.fixture
def editor(table, sit):
    def open_editor(width=1440):
        table.post("/new-game", position=position(hand={"wood": 1}))
        red = sit(table.url, width)
        red.click("editor")
        return red

    return open_editor


def verdict(red):
    red.page.wait_for_selector("[data-checked=true]")
    return red.page.inner_text("#v-prompt")


def saved(red):
    with red.page.expect_download() as download:
        red.click("save")
    return json.loads(download.value.path().read_text())


def centre(red, selector):
    box = red.page.locator(selector).bounding_box()
    return pytest.approx([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2], abs=8)


@pytest.mark.parametrize("width", [360, 1440])
def test_a_broken_rule_is_named_and_marked_where_it_is_broken(editor, width):
    red, start = editor(width), position()
    assert verdict(red) == "Red acts next."
    red.fits()
    road = start["seats"][3]["roads"][0]
    (beside,) = set(road) - set(start["seats"][3]["settlements"])
    red.click("brush-3", f"vertex-{beside}")
    assert "distance rule" in verdict(red) and red.page.is_disabled("[data-key=play-on]")
    assert centre(red, ".mark.fault .ring").expected == centre(
        red, f"[data-key=vertex-{beside}] .spot"
    )
    red.click("undo", "tool-terrain", "brush-ore", f"hex-{start['terrain'].index('wood')}")
    assert verdict(red) == "It has 4 of the terrain ore, and the game has 3."
    assert red.page.locator(".mark.fault").count() == 4
    red.click("undo")
    red.page.fill("[data-key=red-ore]", "20")
    assert "the game has only 19" in verdict(red)
    assert red.page.locator(".player.broken").count() == 4


def test_an_edited_position_is_saved_opened_advised_on_and_played_on(editor, table, tmp_path):
    red, start = editor(), position()
    city, (wood, ore) = (
        start["seats"][1]["settlements"][0],
        map(start["terrain"].index, ("wood", "ore")),
    )
    red.click("brush-1", f"vertex-{city}", "hex-0")
    red.click("tool-terrain", "brush-ore", f"hex-{wood}", "brush-wood", f"hex-{ore}")
    red.click("tool-tokens", f"brush-{start['tokens'][ore]}", f"hex-{wood}")
    red.click(f"brush-{start['tokens'][wood]}", f"hex-{ore}")
    red.click("tool-harbours", f"brush-{start['harbours'][1]}", "harbour-0")
    red.click(f"brush-{start['harbours'][0]}", "harbour-1")
    red.page.check("[data-key=blue-known]")
    for key, number in {
        "blue-ore": 3,
        "blue-wheat": 2,
        "blue-knights": 3,
        "white-cards": 7,
    }.items():
        red.page.fill(f"[data-key={key}]", str(number))
    red.page.select_option("[data-key=mover]", "1")
    assert verdict(red) == "Blue acts next."
    found = saved(red)
    assert (found["robber"], found["largest_army"], found["terrain"][wood]) == (0, 1, "ore")
    assert (found["tokens"][wood], found["harbours"][0]) == (
        start["tokens"][ore],
        start["harbours"][1],
    )
    game = ntuple.game_from(found, player="eta")
    assert (game.seat, game.points[1], sum(game.hands[2].values())) == (1, 5, 7)

    red.page.reload()
    red.wait()
    red.click("editor")
    assert saved(red) == found
    red.click("clear")
    assert "two buildings of its setup" in verdict(red)
    for text in ("[1", json.dumps(found | {"robber": 40}), json.dumps(found)):
        (tmp_path / "mine.json").write_text(text)
        red.page.set_input_files("input[type=file]", tmp_path / "mine.json")
        said = "not a position file" if text == "[1" else "robber must be on a hex"
        red.page.wait_for_selector(
            "text=Blue acts next." if text == json.dumps(found) else f"text={said}"
        )

    red.click("hint")
    assert "city" in red.page.inner_text(".choices")
    known, counted = (
        red.page.locator(f".count[data-seat={seat}] b").all_inner_texts()
        for seat in ("red", "white")
    )
    assert known == ["1", "0", "0", "0", "0"] and all(text.startswith("~") for text in counted)
    red.moves(red.click, "play-on")
    assert (table.turn()["seat"], red.hand()) == (1, [0, 0, 0, 2, 3])


def test_an_offer_can_be_set_up_for_advice(editor):
    red = editor()
    red.page.select_option("[data-key=mover]", "2")
    red.page.select_option("[data-key=phase]", "answer")
    red.page.select_option("[data-key=asked]", label="red")
    for key, number in {"give-wood": 0, "give-ore": 2, "take-brick": 0, "take-wood": 1}.items():
        red.page.fill(f"[data-key=offer-{key}]", str(number))
    assert verdict(red) == "Red acts next."
    red.click("hint")
    assert "Accept the offer" in red.page.inner_text(".choices")
