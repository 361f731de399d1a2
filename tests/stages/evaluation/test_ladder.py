import shutil
from pathlib import Path

import pandas as pd
import pytest

import ntuple
from ntuple.arena.duels import play_duel
from ntuple.arena.play import play_games
from ntuple.game.rules import Rules
from ntuple.players.builders import Builder, RandomPlayer
from ntuple.stages.evaluation import round_robin

FAST = ("player=v1", "depth=1", "trading=false")


@pytest.fixture
def played(monkeypatch):
    """The number of games in each batch that a ladder plays."""
    counts = []

    def counting(rules, players, seeds):
        counts.append(2 * len(seeds))
        return play_duel(rules, players, seeds)

    monkeypatch.setattr(round_robin, "play_duel", counting)
    monkeypatch.setattr(round_robin, "BLOCK_SEEDS", 4)
    return counts


def standings(result):
    return [(row["leaf"], row["rating"], row["wins"]) for row in result["rows"]]


def test_leaves_and_players_share_one_scale(cli, store, tmp_path):
    keys = ("leaves=[hand,v1]", "entrants=[random,v1]", "seeds=0-11", *FAST, f"store={store}")
    result = cli.json("ladder", *keys, "anchor=hand", "out=plot.svg")
    first, second, hand, random = result["rows"]
    assert [row["name"] for row in result["rows"]] == ["player=v1", "v1", "hand", "random"]
    assert (first["leaf"], hand["rating"]["mean"], random["wins"]) == ("v1", 0, 0)
    assert (first["not_separated_from"][0], random["not_separated_from"]) == ("v1", [])
    assert random["rating"]["mean"] is None
    assert second["rating"]["mean"] > 0
    assert random["evaluations_per_game"] == 0 < hand["evaluations_per_game"]
    assert hand["cpu_seconds_per_game"] > 0
    assert "<svg" in (tmp_path / "plot.svg").read_text()
    shown = cli("ladder", *keys, "anchor=hand").out
    assert "Not established: that player=v1 is above v1" in shown
    assert "random won no game" in shown
    report = ntuple.write_report(result["run"], tables="tables", store=store)
    assert "Not established: that player=v1 is above v1" in report.path.read_text("utf-8")
    assert [path.name for path in report.figures] == ["ladder.pdf"]
    ratings = [row["rating"]["mean"] for row in result["rows"]]
    assert pd.read_csv("tables/ladder.csv")["rating"].tolist()[:3] == pytest.approx(ratings[:3])
    assert len(pd.read_csv("tables/duels.csv")) == 6


@pytest.mark.parametrize("seats", [2, 3])
def test_two_entrants_have_the_wins_of_their_games_at_a_small_table(store, seats):
    result = ntuple.ladder(entrants=["random", "fast"], seeds="3-12", players=seats, store=store)
    table, wins = [Builder("fast"), RandomPlayer()] * 2, 0
    for shift in (0, 1):
        winners = play_games(Rules(players=seats), table[shift:][:seats], range(3, 13)).winner
        wins += sum(seat >= 0 and (seat + shift) % 2 == 0 for seat in winners)
    assert (result.rows[0].leaf, result.rows[0].wins, result.rows[0].games) == ("fast", wins, 20)
    assert list(result.frame()["leaf"]) == ["fast", "random"]


def test_a_gap_without_a_bound_is_given_none_and_its_groups_are_named(cli, store, tmp_path):
    (tmp_path / "mine" / "player").mkdir(parents=True)
    (tmp_path / "mine" / "player" / "copy.yaml").write_text("kind: random\n")
    keys = ("--config-dir", "mine", "entrants=[fast,eta,random,copy]", "seeds=0-11")
    rows = cli.json("ladder", *keys, f"store={store}")["rows"]
    assert [row["group"] for row in rows] == [1, 1, 2, 2]
    assert [list(row["rating"].values()) for row in rows[2:]] == [[None] * 3] * 2
    shown = " ".join(cli("ladder", *keys, f"store={store}").out.split())
    assert "2: copy, random)" in shown
    assert "the gaps between groups have no bound" in shown


def test_capped_games_are_counted_and_give_no_rating(cli, store):
    keys = ("entrants=[fast,eta]", "rules.turn_cap=8", "seeds=0-3", f"store={store}")
    result = cli.json("ladder", *keys)
    assert [(row["capped"], row["rating"]["mean"]) for row in result["rows"]] == [(8, None)] * 2
    assert result["duels"][0]["capped"] == 8
    assert "8 of 8 games reached the turn cap" in cli("ladder", *keys).out


def test_a_ladder_of_the_second_release_is_reported(tmp_path):
    store = tmp_path / "old"
    shutil.unpack_archive(Path(__file__).parents[2] / "fixtures/0.2.0/store.zip", store)
    (run,) = ntuple.runs(stage="ladder", store=store).runs
    ntuple.write_report(run.run, out=tmp_path / "old.html", tables=tmp_path / "tables", store=store)
    assert "hand" in pd.read_csv(tmp_path / "tables" / "ladder.csv")["name"].tolist()


def test_games_are_reused_whatever_the_order(cli, store, played):
    def ladder(entrants, *keys):
        played.clear()
        return cli.json("ladder", f"entrants=[{entrants}]", *keys, f"store={store}")

    two = ladder("fast,eta", "seeds=0-7")
    assert ladder("eta,fast", "seeds=0-7")["run"] == two["run"]
    three = ladder("random,eta,fast", "seeds=0-7")
    assert sum(played) == 2 * 16
    inputs = cli.json("lineage", f"run={three['run']}", f"store={store}")["runs"][0]["inputs"]
    assert inputs == {two["run"]: "games"}
    more = ladder("fast,random,eta", "seeds=0-11")
    assert sum(played) == 3 * 8
    assert standings(ladder("eta,fast,random", "seeds=0-11", "reuse=false")) == standings(more)
    assert sum(played) == 3 * 24
    ladder("fast,eta", "seeds=0-7", "trading=false")
    assert sum(played) == 16


def test_a_stopped_ladder_resumes_without_its_config_folder(cli, store, tmp_path, played):
    (tmp_path / "d=1" / "player").mkdir(parents=True)
    (tmp_path / "d=1" / "player" / "2024.yaml").write_text("leaf: hand\nsearch: {roads: 1}\n")
    keys = ("leaves=[hand]", "entrants=[2024]", "seeds=0-7", "search.worlds=1", *FAST)
    keys = ("--config-dir", "d=1", *keys, f"store={store}")
    whole, counting = cli.json("ladder", *keys), round_robin.play_duel

    def stopping(rules, players, seeds):
        if seeds[0] == 4:
            raise KeyboardInterrupt
        return counting(rules, players, seeds)

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(round_robin, "play_duel", stopping)
        cli("ladder", *keys, "reuse=false")
    shutil.rmtree(tmp_path / "d=1")
    played.clear()
    (stopped,) = ntuple.runs(status="killed", store=store).runs
    assert standings(cli.json("resume", f"run={stopped.run}", f"store={store}")) == standings(whole)
    assert sum(played) == 8


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("leaves=[hand]", "two entrants"),
        ("leaves=[hand,hand]", "hand twice"),
        ("entrants=[fast,fast]", "fast twice"),
        ("entrants=[fast,fsat]", "Did you mean fast"),
        ("leaves=[hand,12345e10]", "12345e10"),
        ("entrants=[fast,eta] seeds=3", "two seeds"),
        ("entrants=[fast,eta] anchor=v1", "anchor=v1"),
        ("entrants=[fast,eta] out=plot.txt", ".png"),
        ("leaves=[hand,v1] player=fast", "cannot play a leaf"),
        ("leaves=[v1,hand] players=2", "The leaf v1 does not fit"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(cli, tmp_path, line, cause):
    assert cause in cli.refused("ladder", *line.split())
    assert list(tmp_path.iterdir()) == []
