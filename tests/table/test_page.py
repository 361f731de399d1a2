"""Each kind of action at the table, in Chromium."""

import pytest
from tables import position

RICH = {"wood": 4, "brick": 3, "sheep": 3, "wheat": 4, "ore": 4}
OFFER = {"give": {"ore": 1}, "take": {"wood": 1}, "answers": []}


@pytest.fixture
def at(table, sit):
    def open_at(found, width=360, **options):
        table.post("/new-game", position=found, seat=0)
        return sit(table.url, width, **options)

    return open_at


def own(table):
    return table.turn()["position"]["seats"][0]


def answers(table):
    return [move for move in table.turn()["log"] if move["actor"] == 0]


def test_each_purchase_and_a_bank_trade_of_two_lots(at, table):
    red = at(position(hand=RICH), 1440)
    red.fits()
    red.click("city")
    assert red.places() == [f"vertex-{vertex}" for vertex in own(table)["settlements"]]
    red.moves(red.click, red.places()[0])
    while red.page.is_disabled("[data-key=settlement]"):
        red.click("road")
        edges = [key.split("-")[1:] for key in red.places()]
        built = {*own(table)["settlements"], *own(table)["cities"]}
        onward = next(ends for ends in edges if not built & {*map(int, ends)})
        red.moves(red.click, "-".join(["edge", *onward]))
    red.click("settlement")
    red.moves(red.click, red.places()[0])
    red.moves(red.click, "buy_dev")
    seat = own(table)
    assert [len(seat["settlements"]), len(seat["cities"]), sum(seat["dev_cards"].values())] == [
        2,
        1,
        1,
    ]

    red = at(position(hand={"wood": 4, "ore": 4}), 360)
    red.click("trade", *["give-wood"] * 4, "take-sheep", "take-sheep")
    assert red.page.is_disabled("[data-key=bank]")
    red.fits()
    red.moves(red.click, *["give-ore"] * 4, "bank")
    assert red.hand() == [0, 0, 2, 0, 0]


def test_each_development_card(at, table):
    red = at(position(dev_cards={"monopoly": 1, "knight": 1}))
    red.moves(red.click, "monopoly", "take-ore", "send")
    assert red.hand() == [0, 0, 0, 0, 3] and red.page.is_disabled("[data-key=knight]")
    assert "1 ore from blue" in red.page.inner_text("#v-log")

    red = at(position(dev_cards={"year_of_plenty": 1}))
    red.moves(red.click, "year_of_plenty", "take-wood", "take-wheat", "send")
    assert red.hand() == [1, 0, 0, 1, 0]

    red = at(position(dev_cards={"road_building": 1}))
    assert red.moves(red.click, "road_building") == "free_road"
    assert [red.moves(red.click, red.places()[0]) for _ in range(2)] == ["free_road", "main"]
    assert len(own(table)["roads"]) == 4

    red = at(position("before_roll", dev_cards={"knight": 1}))
    assert red.moves(red.click, "knight") == "robber" and len(red.places()) == 18
    legal = table.turn()["legal"]
    shared = next(a for a, b in zip(legal[1:], legal, strict=False) if a["tile"] == b["tile"])
    phase = red.moves(red.click, f"hex-{shared['tile']}", f"victim-{shared['seat']}")
    seen = table.turn()["position"]
    assert (phase, sum(red.hand()), seen["robber"]) == ("before_roll", 1, shared["tile"])
    assert seen["seats"][shared["seat"]]["cards"] == 4


def test_a_discard_is_chosen_whole_and_taken_back_whole(at):
    found = position("discard", {"wood": 5, "ore": 3})
    found["seats"][0]["to_discard"] = 4
    red = at(found, 360)
    red.click("give-wood", "give-ore", "give-ore", "give-less-ore", "give-wood")
    assert red.page.is_disabled("[data-key=discard]")
    red.fits()
    assert red.moves(red.click, "give-wood", "discard") == "robber"
    assert red.hand() == [2, 0, 0, 0, 2]
    assert red.moves(red.click, "take-back") == "discard" and red.hand() == [5, 0, 0, 0, 3]


def test_an_offer_and_the_choice_of_a_partner(at, table):
    red = at(position(hand={"wood": 3, "brick": 2}), 360)
    red.moves(red.click, "trade", "give-wood", "give-wood", "give-brick", "take-sheep", "offer")
    assert answers(table)[0]["words"] == "offer 2 wood and 1 brick for 1 sheep"

    terms = {"give": {"wheat": 1}, "take": {"ore": 2}}
    found = position(
        "choose_partner", {"ore": 2}, offer=OFFER | {"answers": ["accept", terms, "decline"]}
    )
    red = at(found, 360)
    red.fits()
    assert red.page.is_disabled("[data-key=partner-3]")
    red.moves(red.click, "partner-2")
    assert red.hand() == [0, 0, 0, 1, 0]
    red.moves(red.click, "take-back")
    assert red.moves(red.click, "withdraw") == "main" and red.hand() == [0, 0, 0, 0, 2]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        (["accept"], "accept the offer"),
        (["decline"], "decline the offer"),
        (["counter", "take-ore", "send"], "counter with 1 wood for 2 ore"),
    ],
)
def test_each_answer(at, table, keys, words):
    red = at(position("answer", {"wood": 1}, offer=OFFER, turn=3, mover=3), 360)
    assert " ".join(red.page.inner_text(".terms").split()) == "You give 1 wood and get 1 ore"
    red.fits()
    red.moves(red.click, *keys)
    assert answers(table)[0]["words"] == words


def test_the_keyboard_alone_places_rolls_asks_and_takes_back(table, sit):
    table.post("/new-game")
    red = sit(table.url)
    red.press("b", "ArrowDown", "ArrowRight")
    chosen = red.page.evaluate("document.activeElement.dataset.key")
    assert chosen != red.places()[0] and red.page.inner_text("#v-pointed").startswith("Build a")
    phases = [red.moves(red.press, "Enter") for _ in range(4)]
    assert phases == ["setup_road", "setup_settlement", "setup_road", "before_roll"]
    assert int(chosen.split("-")[1]) in own(table)["settlements"]
    assert red.moves(red.press, "r") != "before_roll"
    assert red.moves(red.press, "u") == "before_roll"

    table.post("/new-game", position=position(hand={"wood": 4}))
    red.page.wait_for_selector("[data-phase=main]")
    red.press("t", *["Enter"] * 4, *["Tab"] * 2, "Enter")
    red.page.focus("[data-key=bank]")
    red.moves(red.press, "Enter")
    assert sum(red.hand()) == 1
    red.moves(red.press, "e")
    assert table.turn()["position"]["turn"] > 0


def test_a_finger_confirms_a_place_and_the_bots_moves_are_marked(table, sit):
    table.post("/new-game")
    red = sit(table.url, 360, has_touch=True)
    for _ in range(2):
        stamp, place = red.get("stamp"), f"[data-key={red.places()[0]}]"
        red.page.tap(place)
        assert "Tap again" in red.page.inner_text("#v-pointed") and table.turn()["stamp"] == stamp
        red.moves(red.page.tap, place)
    assert red.page.locator(".mark.fresh").count() == 12
    assert red.page.locator(".turn.fresh").count() == 6


@pytest.mark.parametrize("width", [360, 1440])
def test_a_hint_has_choices_reasons_rollouts_and_the_count(at, table, width):
    red = at(position("robber", this_turn={"rolled": True}), width)
    red.click("hint", "choice-1", "rollouts")
    red.page.wait_for_selector(".choices .rolled")
    red.fits()
    assert red.page.locator(".choices > li").count() == 4
    assert red.page.locator(".why td").count() and red.page.locator("div.count").count() == 3
    second = red.page.inner_text("[data-key=choice-1]").lower()
    red.moves(red.click, "follow")
    assert answers(table)[0]["words"] in second and not red.page.is_visible("#v-advice")


def test_a_second_tab_follows_and_a_game_that_was_set_aside_comes_back(at, table, sit):
    first = at(position(hand=RICH))
    second = sit(table.url)
    first.moves(first.click, "buy_dev")
    stamp = first.get("stamp")
    second.page.wait_for_selector(f"[data-stamp='{stamp}']")
    first.moves(first.click, "new-game")
    first.moves(first.page.select_option, "[data-key=go-back]", stamp.split("-")[0])
    first.page.reload()
    first.wait()
    assert (first.get("stamp"), first.hand()) == (stamp, [4, 3, 2, 3, 3])
