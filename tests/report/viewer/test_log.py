"""Reading, searching and linking to a stored game, in Chromium."""

import re
from types import SimpleNamespace

import numpy as np
import pytest

import ntuple
from ntuple.arena.hindsight import Hindsight
from ntuple.game.actions import Kind, kind_of
from ntuple.game.cards import unpack
from ntuple.game.trades import terms_with
from ntuple.report.viewer.frames import cards_of
from ntuple.stages.browse.game_log import find_game
from ntuple.store.store import Store

RESOURCES = ("wood", "brick", "sheep", "wheat", "ore")


@pytest.fixture(scope="module")
def viewed(new_store, tmp_path_factory):
    """Games 7 to 9 on a page, and game 8 as Python knows it."""
    store = new_store()
    run = ntuple.selfplay(games=10, player="v1", depth=1, store=store, quiet=True).run
    page = ntuple.view(run, tmp_path_factory.mktemp("page"), game=7, store=store).page
    return SimpleNamespace(page=page, game=Hindsight.of(*find_game(Store(str(store)), run, 8)))


def go(page, game, at, more=""):
    turn = int(game.states["turn"][at])
    page.evaluate(f"location.hash = '#game-8&turn={turn}&move={at - game.starts[8 + turn]}{more}'")
    page.wait_for_selector(f"#v-stage[data-entry='1'][data-at='{at}']")


def made(game, kind):
    return [at for at, move in enumerate(game.moves) if kind_of(move) == kind]


def test_the_marked_row_is_the_last_move_and_a_trade_says_what_was_paid(viewed, visit):
    page, game = visit(viewed.page), viewed.game
    roll = made(game, Kind.ROLL)[5]
    go(page, game, roll)
    assert "Turn 5 begins" in page.inner_text("#v-moves [aria-current]")
    assert not re.search(r"roll \d| \u2013 ", page.inner_text("#v-moves"))
    page.keyboard.press("ArrowRight")
    assert re.search(r"blue: roll \d", page.inner_text("#v-moves [aria-current]"))

    trade = made(game, Kind.CONFIRM)[0]
    go(page, game, trade + 1)
    state = game.states.view(np.recarray)[trade]
    gave, got = (
        " and ".join(f"{n} {name}" for name, n in zip(RESOURCES, unpack(cards), strict=True) if n)
        for cards in terms_with(state, ntuple.Action.from_code(game.moves[trade]).seat)
    )
    assert f"gave {gave} for {got}" in page.inner_text("#v-moves [aria-current]")


def test_a_count_that_is_nearly_sure_is_still_drawn_as_a_guess(viewed, visit):
    page, game = visit(viewed.page), viewed.game
    known, truth = game.knowledge(0, None), cards_of(game.states["hand"])
    assert (known.fewest <= truth).all() and (truth <= known.most).all()
    unsure = known.fewest < known.most
    nearness = np.where(unsure, abs(known.cards - known.cards.round()), 1).min(axis=(1, 2))
    at = int(nearness.argmin())
    assert nearness[at] < 0.05
    go(page, game, at, "&seat=red")
    shown = page.locator(".seat .card b").all_inner_texts()
    assert [text.startswith("~") for text in shown] == unsure[at].ravel().tolist()


def test_a_link_and_a_reload_return_to_the_game_the_turn_and_the_filter(viewed, visit):
    page = visit(viewed.page, fragment="#game-9")
    assert page.inner_text("#v-title").startswith("Game 9")
    page.fill("#v-search", "8")
    page.wait_for_selector("#v-stage[data-entry='1']")
    page.fill("#v-turn", "21")
    page.wait_for_url(re.compile("#game-8&turn=21&search=8$"))
    page.reload()
    page.wait_for_selector(f"#v-stage[data-entry='1'][data-at='{viewed.game.starts[8 + 21]}']")
    assert page.locator("#v-entries li").count() == 1
    page.evaluate("location.hash = '#game-3'")
    page.wait_for_selector("#v-missing")


def test_a_search_finds_the_turns_of_a_move(viewed, visit):
    page, game = visit(viewed.page, fragment="#game-8"), viewed.game
    page.fill("#v-search", "move the robber")
    robberies = made(game, Kind.ROBBER)
    assert page.locator("#v-moves li").count() == len(robberies)
    page.click("#v-moves li >> nth=2")
    assert page.get_attribute("#v-stage", "data-at") == str(robberies[2] + 1)


def test_a_phone_shows_the_board_and_the_log_together_and_the_winner_has_its_points(viewed, visit):
    page = visit(viewed.page, width=320, fragment="#game-8&turn=999&seat=blue")
    board, log = (page.locator(name).bounding_box() for name in ("#v-board", "#v-moves"))
    assert log["y"] + log["height"] - board["y"] <= 568
    assert re.search(r"1[01] points\s+winner", page.inner_text(".seat:has(.winner) .who"))
    assert not re.search(r"\b([2-9]|1\d) (knight|\w+ card)\b", page.inner_text("#v-seats"))
