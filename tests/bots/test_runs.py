"""Bots in the commands: the same games in any form, honest figures, and trust."""

import json
import sys
from pathlib import Path

import pandas as pd
import pytest
from own_bots import FUNCTION, MOODY, PROGRAM, PURE, player, python

import ntuple
from ntuple import UserError
from ntuple.arena.luck.other_dice import OtherDice
from ntuple.arena.play import play_games
from ntuple.configs.functions import as_function
from ntuple.defaults import shipped_config
from ntuple.game.rules import Rules
from ntuple.leaves.file import BEST
from ntuple.players.builders import Builder, RandomPlayer
from ntuple.store.store import Store

SHORT = {"points_to_win": 5}
PAIR = {"control_player": "eta", "seeds": "0-1", "luck_leaf": "hand", "rules": SHORT}


@pytest.fixture
def usual(store):
    return {"store": store, "quiet": True, "workers": 1}


def test_a_bot_plays_the_same_games_as_a_function_and_a_process_on_any_workers(write, usual):
    noting = "\nimport os\nopen(f'loaded-{os.getpid()}', 'w').close()"
    forms = write("inside", FUNCTION + noting), write("outside", PROGRAM, **python("outside"))
    runs = [
        ntuple.selfplay(**keys | usual | {"workers": workers}, games=4, rules=SHORT)
        for keys in forms
        for workers in (1, 2)
    ]
    assert len({run.sha256 for run in runs}) == 1 and not any(run.reused for run in runs)
    assert runs[0].capped == 0 and len(list(Path().glob("loaded-*"))) > 1
    game = ntuple.load_game(runs[0].run, move=0, store=usual["store"], **forms[1])
    assert [game.suggest() == game.forward() for _ in range(40)] == [True] * 40


def test_a_process_is_told_when_a_game_starts_and_ends_and_serves_the_next(write):
    code = PROGRAM.replace(
        "    if asked", "    print(line, end='', file=log, flush=True)\n    if asked"
    )
    bot = player(write("outside", f"log = open('log', 'w')\n{code}", **python("outside")))
    winners = play_games(Rules(**SHORT), [Builder(), bot, Builder(), Builder()], [1, 2]).winner
    bot._programs.end()
    told = [
        line
        for line in map(json.loads, Path("log").read_text().splitlines())
        if line["type"] != "decide"
    ]
    assert told[::2] == [{"type": "start", "protocol": 1, "seat": 1}] * 2
    assert [(line["type"], line["winner"]) for line in told[1::2]] == [("end", w) for w in winners]


def test_a_pure_bot_is_branched_to_the_same_games_and_reused_until_it_changes(
    write, usual, monkeypatch
):
    code = PURE.replace('"buy_dev"', "open('liked').read()")
    Path("liked").write_text("buy_dev")
    keys = write("pure", code, pure=True) | PAIR | usual
    branched, whole = ntuple.evaluate(**keys), ntuple.evaluate(**keys, branch=False)
    pd.testing.assert_frame_equal(branched.games_frame(), whole.games_frame())
    assert branched.label == "pure:decide vs eta" and branched.cost_ratio is None
    assert ntuple.evaluate(**keys).reused
    assert ntuple.explain(branched.run, trust_code=True, shown=1, **usual).departures
    with monkeypatch.context() as patch:
        patch.setattr("ntuple.bots.bot.code_digest", lambda _: "another")
        assert not ntuple.evaluate(**keys).reused
    Path("liked").write_text("road")
    assert not ntuple.evaluate(**keys).reused
    Path("pure.py").write_text(code + "\nUNUSED = 1")
    assert not ntuple.evaluate(**keys).reused


@pytest.mark.parametrize(
    "code",
    [
        MOODY,
        "class decide:\n asked = 0\n def decide(self, seen):\n  self.asked += 1\n"
        "  return seen.legal_actions[self.asked % len(seen.legal_actions)]",
    ],
    ids=["draws noise", "counts its decisions"],
)
def test_a_false_claim_to_be_pure_is_refused(write, usual, code):
    with pytest.raises(UserError, match="says pure: true, but it played the game with seed 0"):
        ntuple.evaluate(**write("liar", code, pure=True) | PAIR | usual)


def test_nothing_is_assumed_of_any_other_bot(write, usual, cli, monkeypatch):
    keys = write("moody", MOODY) | PAIR | usual
    monkeypatch.setattr("ntuple.arena.pairs.branch_games", None)
    begin = OtherDice.__init__

    def among_ours(self, rules, players, planned):
        assert all(each.compiled for each in players)
        begin(self, rules, players, planned)

    monkeypatch.setattr(OtherDice, "__init__", among_ours)
    first, second = ntuple.evaluate(**keys), ntuple.evaluate(**keys | {"seeds": "2-3"})
    assert first.games_frame()["luck_0"].any() and not ntuple.evaluate(**keys).reused
    store = f"store={usual['store']}"
    shown = cli("resume", f"run={first.run}", store).out
    assert "changed a move" in shown and "leaf evaluations" not in shown
    assert ntuple.compare([first.run, second.run], pool=True, **usual).pooled[0].games == 32
    assert ntuple.write_report(first.run, **usual).path.exists()
    with pytest.raises(UserError, match="needs pure: true"):
        ntuple.explain(first.run, trust_code=True, **usual)
    swapped = keys | {"player": "eta", "control_player": "moody"}
    with pytest.raises(UserError, match="a bot in them is not pure"):
        ntuple.evaluate(**swapped, baseline=ntuple.evaluate(**swapped).run)


def test_a_bot_stands_on_a_ladder_whose_duels_it_always_plays_anew(write, usual, cli):
    write("moody", MOODY)
    keys = ("--config-dir", "own", "entrants=[moody,fast,eta]", "seeds=0-1", "workers=1")
    cli.json("ladder", *keys, f"store={usual['store']}")
    again = cli("ladder", *keys, f"store={usual['store']}", "format=json")
    assert "reusing 1 of 3 blocks" in again.err
    assert json.loads(again.out)["rows"][-1]["name"] == "moody"


def test_a_bot_fills_a_lineup_of_an_evaluation_and_of_a_study(write, usual):
    write("noting", PURE + "    \nopen('loaded', 'w').close()")
    for file, text in {
        "lineup/guests": "name: guests\nothers: [noting, fast]",
        "protocol/look": "name: look\narms: {need: {switches: [need]}}\n"
        "lineups: {guests: {name: guests, others: [noting, noting]}}\n"
        "stages: [{name: all, seeds: 0-1}]\nadoption: {gain: 0.02, cost: 2}",
    }.items():
        Path("own", file).parent.mkdir()
        Path("own", f"{file}.yaml").write_text(text)
    keys = {"config_dir": "own", "leaf": "hand", "depth": 1, "rules": SHORT | {"trading": False}}
    evaluated = ntuple.evaluate(arm="need", lineup="guests", seeds=0, **keys | usual)
    stored = Store(str(usual["store"]))
    (bot,) = stored.config(stored.find(evaluated.run))["lineup"]["players"].values()
    assert bot["function"]["source"] == Path("noting.py").read_text()
    Path("loaded").unlink()
    assert ntuple.study("look", **keys | usual).rows[0].games == 16 and Path("loaded").exists()
    assert not ntuple.study("look", **keys | usual).reused


def test_a_bot_plays_a_match_in_catanatron(write, usual):
    pytest.importorskip("catanatron")
    keys = write("outside", PROGRAM, **python("outside")) | usual
    result = as_function("match")(**keys, games=1, rules=SHORT)
    assert result.decisions > 10 and result.crashed == result.fallbacks == 0


@pytest.mark.parametrize("kind", ["python", "process"])
def test_a_stored_run_never_runs_its_bot_without_trust_code(write, usual, cli, new_store, kind):
    mark = "open('ran', 'w').close()\n"
    code, file = (FUNCTION, {}) if kind == "python" else (PROGRAM, python("mine"))
    keys = write("mine", mark + code, pure=True, **file) | PAIR | usual | {"seeds": 0}
    keys |= {"rules": {"points_to_win": 3}}
    Path("mine.py").write_text((mark + code).replace("[position, events, seat]", "position"))
    run, store = ntuple.evaluate(**keys).run, Store(str(usual["store"]))
    where, into = f"store={store}", f"into={new_store()}"
    Path("ran").unlink()
    for opening in (f"report run={run}", f"view data={run}", f"resume run={run}", "runs"):
        cli.json(*opening.split(), where)
    for playing in (f"explain run={run} out=a.html", f"reproduce run={run} {into}"):
        assert "add trust_code=true" in cli.refused(*playing.split(), where)
    store.artifacts(store.find(run)).remove(["result.json"])
    store.backend.writer().set_status(run, "KILLED")
    assert "add trust_code=true" in cli.refused("resume", f"run={run}", where)
    assert not Path("ran").exists()

    trusting = (f"run={run}", where, "trust_code=true", "workers=1")
    assert cli.json("resume", *trusting)["run"] == run
    assert cli.json("reproduce", *trusting, into)["identical"] and Path("ran").exists()


def test_a_review_opens_a_bots_games_and_can_take_it_as_its_judge(write, usual):
    keys = write("mine", PURE + "\nopen('ran', 'w').close()")
    games = ntuple.selfplay(**keys | usual, games=1, rules={"trading": False, "points_to_win": 4})
    Path("ran").unlink()
    small = {"seat": 0, "rollouts": 2, "checks": 2, "horizon": 2, "leaf": "hand", "shown": 1}
    assert ntuple.review(games.run, **small | usual).decisions and not Path("ran").exists()
    judged = ntuple.review(games.run, judge="mine", config_dir="own", **small | usual)
    assert judged.decisions and judged.judge == "mine:decide" and Path("ran").exists()


def test_the_process_in_the_docs_calls_the_search(write):
    page = (Path(__file__).parents[2] / "docs" / "bots.md").read_text("utf-8")
    code = page.partition("```python\n")[2].partition("```")[0]
    bot = player(write("caller", code, command=[sys.executable, "caller.py"], timeout=600))
    games = play_games(Rules(trading=False), [bot, *[RandomPlayer()] * 3], [1, 2])
    assert games.winner.tolist() == [0, 0]


def test_a_bots_sampled_worlds_play_by_the_defaults_that_its_run_recorded(write, usual):
    code = "def decide(seen):\n return seen.sample_world(depth=1).suggest()"
    keys = write("caller", code) | usual | {"games": 1, "rules": {"turn_cap": 30}}
    then = {"leaves": {"default": "v1"}, "depth": 2, "search": shipped_config("search", "v1")}
    today, store = ntuple.selfplay(**keys), Store(str(usual["store"]))
    stored = store.config(store.find(today.run))["player"]
    assert stored["usual_search"]["leaves"] == BEST
    assert stored["usual_search"]["search"] == shipped_config("search")

    earlier = write("earlier", code, usual_search=then)
    frozen = write("frozen", code.replace("depth=1", "depth=1, leaf='v1', search='v1'"))
    assert player(earlier).identity() != player(write("earlier_too", code)).identity()
    first, second = (ntuple.selfplay(**keys | each).sha256 for each in (earlier, frozen))
    assert first == second != today.sha256
