import itertools

import pytest
from yardstick import v1_tables

from ntuple.arena import pairs
from ntuple.arena.pairs import Batch, Pairing, costs, play_batch
from ntuple.arena.play import play_games
from ntuple.game.rules import Rules
from ntuple.leaves.hand import HandLeaf
from ntuple.players.builders import Builder, RandomPlayer
from ntuple.players.search.player import Search
from ntuple.players.settings import SearchSettings
from ntuple.statistics.estimates import estimate, per_seed
from ntuple.statistics.intervals import Interval

FAST, ETA = Builder("fast"), Builder("eta")


def search(depth=1, switches=()):
    return Search(HandLeaf(), SearchSettings(depth=depth), switches)


def block(arm, control, seeds, rules=None, **options):
    rules = rules or Rules()
    pairing = Pairing(rules, arm, control, (ETA, FAST)[: rules.players - 2], **options)
    return play_batch(pairing, Batch(seeds)).games


@pytest.mark.parametrize(("depth", "players", "seeds"), [(1, 4, 8), (2, 4, 2), (1, 3, 4)])
def test_an_arm_equal_to_its_control_scores_exactly_zero(depth, players, seeds):
    rules, options = Rules(players=players), {"branch": False, "luck_leaf": HandLeaf()}
    games = block(search(depth), search(depth), range(seeds), rules, **options)
    assert len(games) == seeds * players * 2
    assert (per_seed(games)[["effect", "raw_effect", "own_gain"]] == 0).all(axis=None)
    assert estimate(games, identical=True).effect == Interval(0, 0, 0)


def test_exchanging_arm_and_control_negates_each_seed():
    arm, control = search(), search(switches=("leader",))
    forward, backward = (
        per_seed(block(*pair, range(12), luck_leaf=HandLeaf()))
        for pair in [(arm, control), (control, arm)]
    )
    assert forward["raw_effect"].any()
    assert (forward["raw_effect"] == -backward["raw_effect"]).all()
    assert (forward["seating"] == backward["seating"]).all()


def test_a_mirror_plays_each_seating_once_and_gives_the_same_table(monkeypatch):
    arm, control = Search(v1_tables(), SearchSettings(depth=1)), search()
    pairing = Pairing(Rules(trading=False), arm, control, (control,) * 2, HandLeaf(), branch=False)
    seatings = []
    monkeypatch.setattr(
        "ntuple.arena.pairs.play_games", lambda *args: seatings.append(args) or play_games(*args)
    )
    once = play_batch(pairing, Batch(range(2))).games
    assert len(seatings) == 5
    names = itertools.count()
    monkeypatch.setattr(Search, "identity", lambda _: str(next(names)))
    assert play_batch(pairing, Batch(range(2))).games.equals(once)
    assert len(seatings) == 5 + 12


def test_a_weaker_player_scores_below_zero():
    found = estimate(block(RandomPlayer(), search(), range(12)))
    assert found.effect.high < 0
    assert found.own_gain.high < 0


def test_robbing_at_random_is_found_harmful_and_its_luck_is_only_noise():
    leaf, settings = v1_tables(), SearchSettings(depth=1)
    arm, control = Search(leaf, settings, ("random_robber",)), Search(leaf, settings)
    games = block(arm, control, range(64), Rules(trading=False), luck_leaf=leaf)
    found, spread = estimate(games), per_seed(games).std()
    assert found.effect.high < 0
    assert abs(found.luck.mean) < 3 * spread["luck"] / 8
    assert spread["effect"] < spread["raw_effect"]
    blocks = found.diagnostics["on_leaders_best_hex"]
    assert blocks.arm < 0.15 < blocks.baseline


def test_second_courses_cut_the_noise_and_leave_a_large_effect_where_it_was(monkeypatch):
    leaf, settings, rules = v1_tables(), SearchSettings(depth=1), Rules(trading=False)
    arm, control = Search(leaf, settings, ("random_robber",)), Search(leaf, settings)
    games = block(arm, control, range(200), rules, luck_leaf=leaf)
    luck = pairs._luck
    monkeypatch.setattr(pairs, "_luck", lambda *args: luck(*args[:-1], False))
    both, first = per_seed(games), per_seed(block(arm, control, range(200), rules, luck_leaf=leaf))
    assert both["effect"].var() < 0.75 * first["effect"].var()
    for name in ("effect", "own_gain"):
        change = both[name] - first[name]
        assert abs(change.mean()) < 3 * change.sem() < -first[name].mean() / 4
    assert not games.query("changed_turn == -1")[["luck_0", "luck_1"]].any(axis=None)


def test_a_row_names_the_slot_of_the_seat_that_won():
    arm = search()
    games = block(arm, FAST, range(6)).query("half == 'B' and rotation == 1")
    for column, third in (("winner_slot", arm), ("baseline_winner_slot", FAST)):
        winners = play_games(Rules(), [FAST, FAST, third, ETA], range(6)).winner
        assert games[column].tolist() == [[3, 0, 1, 2][seat] for seat in winners]
    assert ((games["winner_rank"] == 0) == (games["winner_slot"] == 1)).all()


def test_a_capped_game_has_no_winner():
    games = block(FAST, ETA, range(2), Rules(turn_cap=4))
    assert set(games["winner_slot"]) == {-1}


def test_a_longer_shortlist_costs_more_evaluations_and_the_count_repeats():
    pairing = Pairing(Rules(trading=False), search(switches=("unpruned",)), search(), (ETA, FAST))
    baseline = play_batch(pairing, Batch(range(2))).baseline
    (arm, control), (again, _) = costs(pairing, baseline), costs(pairing, baseline)
    assert arm.evaluations == again.evaluations > 1.05 * control.evaluations > 0
