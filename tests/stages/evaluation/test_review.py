"""`review` finds the losses that are there and no others, and `grade` ranks leaves on its table."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from shipped import player_of

import ntuple
from ntuple.analysis.review.endings import read_endings, write_endings
from ntuple.analysis.review.grading import ValuedGame, picks_of, value_choices
from ntuple.arena.branching import play_on
from ntuple.arena.loop import RESULT, move_room
from ntuple.arena.play import play_games, seat_players
from ntuple.game.actions import Kind, kind_of
from ntuple.game.board import blank_board
from ntuple.game.records import Games
from ntuple.game.rules import Rules
from ntuple.stages.evaluation.review import endings_file
from ntuple.statistics.clusters import mean_total
from ntuple.store.tables import REVIEW

RULES = Rules(trading=False)
CHEAP = {"judge": "v1", "rollouts": 8, "checks": 4, "horizon": 5, "quiet": True}
CHEAPEST = CHEAP | {"rollouts": 2, "checks": 2, "horizon": 1}


def v1(rules):
    return [player_of(rules, player="v1", depth=1)] * rules.players


@pytest.fixture(scope="module")
def reviewed(new_store):
    """Of three games with trades."""
    store = new_store()
    data = ntuple.selfplay(player="v1", depth=1, games=3, store=store, quiet=True).run
    return store, data, ntuple.review(data, store=store, **CHEAP)


def test_the_table_adds_up_to_the_loss(reviewed):
    result = reviewed[2]
    table = pd.read_parquet(result.path)
    by_decision = table.groupby("decision")
    assert list(by_decision.groups) == list(range(result.decisions))
    assert (by_decision[["played", "preferred"]].sum() == 1).all().all()
    assert by_decision.size().between(2, 4).all()
    assert table["rollout_value"].between(0, 1).all() and table["search_value"].between(0, 1).all()
    assert (result.games, result.seat_games, result.trades_left_out) == (3, 12, True)
    assert table[table["preferred"]]["gain"].sum() / 12 == pytest.approx(result.loss.mean)
    for groups in (result.kinds, result.stages):
        assert all(group.decisions for group in groups)
        assert sum(group.loss.mean for group in groups) == pytest.approx(result.loss.mean)


def test_every_choice_can_be_made_in_its_position_and_the_played_ones_are_the_games(reviewed):
    store, data, result = reviewed
    table = result.frame().query("game == 1")
    (shard,) = (store / "artifacts" / data).rglob("*.parquet")
    moves = Games.read(shard).moves_of(1).tolist()
    for row in table.itertuples():
        game = ntuple.game_from(json.loads(row.position), player="fast")
        assert (game.seat, game.turn) == (row.seat, row.turn)
        actions = [ntuple.Action(**fields) for fields in json.loads(row.actions)]
        for action in actions:
            game.play(action)
        if row.played:
            made = moves[row.move : row.move + len(actions)]
            assert actions == list(map(ntuple.Action.from_code, made))
    assert (table["played"] & (table["kind"] == "opening")).sum() == 8
    trades = sum(kind_of(move) == Kind.CONFIRM for move in moves)
    assert (table["played"] & (table["kind"] == "trades")).sum() == 2 * trades


def test_one_seat_gets_the_values_that_it_has_among_all_on_any_number_of_workers(reviewed):
    store, data, result = reviewed
    alone = ntuple.review(data, game=1, games=1, seat=2, workers=1, store=store, **CHEAP)
    among = result.frame().query("game == 1 and seat == 2").reset_index(drop=True)
    assert alone.frame().drop(columns="decision").equals(among.drop(columns="decision"))
    assert alone.loss.low < alone.loss.mean < alone.loss.high < 1
    assert ntuple.review(data, store=store, **CHEAP).reused
    keys = {"games": 1, "seat": 2, "game": 1, "all_offers": True, "trades": "all"}
    talk = ntuple.review(data, store=store, **CHEAPEST | keys)
    assert talk.decisions > 1.5 * alone.decisions and not talk.trades_left_out


def test_it_finds_no_loss_where_all_choices_are_equal(store):
    """Nobody can win in 12 turns. Only the luck that is subtracted makes values differ."""
    rules = {"trading": False, "turn_cap": 12}
    data = ntuple.selfplay(player="v1", depth=1, games=25, rules=rules, store=store).run
    result = ntuple.review(data, games=25, store=store, **CHEAP | {"horizon": None})
    assert result.changed > 50
    assert result.loss.low < 0 < result.loss.high < 0.02
    flattered = result.frame().groupby("decision")["gain"].max().sum() / result.seat_games
    assert flattered > 2 * result.loss.high


def test_it_finds_a_planted_blunder(store, tmp_path):
    """The first seat opens on a corner of the coast."""
    games, board = play_games(RULES, v1(RULES), [1]), blank_board(RULES)
    game, moves = ntuple.new_game(1, player="fast"), np.empty(move_room(board), np.int64)
    for index in range(2):
        (moves[index],) = game._codes(game.legal_actions()[0])
        game.play(game.legal_actions()[0])
    table, _kept_alive = seat_players(RULES, v1(RULES))
    result = np.zeros(1, RESULT)
    play_on(table, board, 1, 1, moves, 2, result[0])
    columns = {name: result[name].copy() for name in ("winner", "turns", "length")}
    replace(games, **columns, moves=moves[: result["length"][0]]).write(tmp_path / "one.parquet")

    found = ntuple.review(tmp_path / "one.parquet", seat=0, store=store, **CHEAP)
    worst = found.frame().sort_values("gain").iloc[-1]
    assert (worst["move"], worst["kind"]) == (0, "opening")
    opening = found.kinds[0]
    assert opening.kind == "opening" and opening.loss.low > 0.05


def test_it_takes_the_control_of_an_evaluation_once_for_each_game(store):
    keys = {"player": "v1", "depth": 1, "seeds": "0-1", "arm": "leader", "trading": False}
    mirror, builders = (
        ntuple.evaluate(lineup=lineup, luck=False, store=store, **keys).run
        for lineup in ("mirror", "builders")
    )
    result = ntuple.review(mirror, store=store, **CHEAPEST)
    assert (result.games, result.seat_games) == (2, 8) and "without the arm" in result.note
    table = ntuple.review(builders, games=1, store=store, **CHEAPEST).frame()
    assert set(table["player"]) == {"the control"}
    everybody = ntuple.review(builders, games=1, seat="all", store=store, **CHEAPEST)
    assert everybody.seat_games == 4


def test_it_takes_our_seat_in_a_match_and_a_judge_without_a_search(cli, store):
    pytest.importorskip("catanatron")
    match = cli.json("match", "leaf=hand", "depth=1", "seeds=0-1", "workers=1", f"store={store}")
    result = ntuple.review(match["run"], store=store, **CHEAPEST | {"judge": "fast"})
    assert (result.seat_games, result.judge) == (2, "fast") and result.decisions > 20
    assert len(ntuple.grade(result.run, ["hand"], store=store).rows) == 1


def test_grade_ranks_leaves_and_charges_the_judges_leaf_for_its_own_picks(reviewed):
    store, _, result = reviewed
    graded = ntuple.grade(result.run, ["hand", "v1", "v2"], store=store)
    losses = {row.leaf: row.loss.mean for row in graded.rows}
    assert list(losses.values()) == sorted(losses.values()) and graded.rows[-1].leaf == "hand"
    for contrast in graded.contrasts:
        apart = losses[contrast.second] - losses[contrast.first]
        assert contrast.difference.mean == pytest.approx(apart) and contrast.differing > 0
    assert list(graded.frame()["leaf"]) == list(losses)

    missed = 0.0
    for _, choices in result.frame().groupby("decision"):
        if json.loads(choices["position"].iloc[0])["phase"] != "before_roll":
            picked = choices["search_value"] > choices["search_value"].max() - 1e-9
            missed += choices["gain"][choices["preferred"]].item() - choices["gain"][picked].mean()
    assert losses["v1"] == pytest.approx(missed / result.seat_games)


def test_a_leaf_that_tells_no_choices_apart_is_not_credited_with_the_played_one():
    choices = pd.DataFrame({"decision": [0, 0, 1, 1]})
    assert picks_of(choices, pd.Series([0.2, 0.2, 0.1, 0.3])).tolist() == [0.5, 0.5, 0, 1]


def test_a_damaged_or_newer_file_of_endings_is_refused(reviewed, tmp_path):
    result, path = reviewed[2], tmp_path / "endings.parquet"
    endings = read_endings(result.path.parent / endings_file(0))
    endings["state"]["robber"][-1] = 99
    write_endings(endings, path)
    game = ValuedGame(0, Rules(), result.frame()["position"][0], read_endings(path))
    with pytest.raises(ntuple.UserError, match="impossible position"):
        value_choices([ntuple.load_leaf("hand")], game)
    replace(REVIEW, version=2).write(pa.table({"move": [0]}), path)
    with pytest.raises(ntuple.UserError, match="newer version"):
        read_endings(path)


def test_the_interval_of_a_loss_covers_its_mean():
    random, covered = np.random.default_rng(0), 0
    for _ in range(1000):
        counts = random.poisson(6, 40)
        gains = [random.exponential(0.007, n) + random.normal(0, 0.008, n) for n in counts]
        totals = np.array([each.sum() for each in gains if len(each)])
        interval = mean_total(totals, 40, counts.sum() * 0.008**2)
        covered += interval.low < 0.042 < interval.high
    assert 930 < covered < 975


def test_the_terminal_shows_both_and_mistakes_are_refused(reviewed, cli):
    folder, data, result = reviewed
    store, cheap = f"store={folder}", [f"{key}={CHEAP[key]}" for key in CHEAP if key != "quiet"]
    shown = cli("review", f"data={data}", store, *cheap).out
    assert f"{result.loss.mean:+.3f}" in shown and "trades=checks" in shown
    assert "hand" in cli("grade", f"review={result.run}", "leaves=[hand]", store).out
    for keys, words in (
        (("review", f"data={data}", "game=3"), "games 0 to 2"),
        (("review", f"data={result.run}"), "stores no games"),
        (("review", f"data={data}", "judge=nobody"), "Unknown player"),
        (("review", f"data={data}", "out=a.txt"), "must end in .html"),
        (("grade", f"review={data}", "leaves=[hand]"), "takes a `review` run"),
        (("grade", f"review={result.run}", "leaves=[hand,hand]"), "each leaf once"),
        (("grade", f"review={result.run}", "leaves=[]"), "each leaf once"),
    ):
        assert words in cli.refused(*keys, store)
