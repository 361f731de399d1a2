import shutil
from dataclasses import replace

import pytest

import ntuple
from ntuple import UserError
from ntuple.arena import pairs, play
from ntuple.arena.seeds import parse_seeds, training_seeds
from ntuple.sources.inputs import stored_config
from ntuple.stages.evaluation.evaluate import Series
from ntuple.stages.improvement.candidates import Candidates
from ntuple.stages.learning.rounds import Rounds
from ntuple.statistics.intervals import Interval
from ntuple.store.store import Store

SHORT = {"players": 2, "points_to_win": 8, "discard_limit": 9, "turn_cap": 120}
# A leaf that has seen few games gains so much from a few more that a short gate can tell.
TINY = {
    "games": 300,
    "selfplay": {"trading": False},
    "steps": [0.002],
    "td": {"coherence": False},
    "gate": {"gain": 0.15, "seeds": 256, "trading": False},
    "final_seeds": 4,
    "workers": 1,
    "quiet": True,
}
TWO_ROUNDS = TINY | {"rounds": 2, "alias": "best", "pool_past": 1, "pool": ["eta"]}
HOPELESS = TINY | {"games": 10, "gate": {"seeds": 2, "trading": False}}


@pytest.fixture(scope="module")
def weak_file(new_store):
    folder = new_store()
    data = ntuple.selfplay(games=10, rules=SHORT, store=folder).run
    keys = {"layout": "small", "steps": [0.0002], "curve": {"games": 0}, "store": folder}
    return ntuple.train(data, **keys).leaf_file


@pytest.fixture(scope="module")
def gained(new_store, weak_file):
    """Two rounds, of which the first is accepted."""
    folder = new_store()
    return folder, ntuple.improve(weak_file, store=folder, **TWO_ROUNDS)


def config_of(folder, run):
    store = Store(str(folder))
    return stored_config(store, store.find(run))


def test_only_a_winner_is_kept_and_the_alias_follows_it(gained, weak_file):
    folder, result = gained
    assert result.improved
    assert result.rounds[0].accepted
    assert result.leaf == [each.candidate for each in result.rounds if each.accepted][-1]
    for name in ("best", result.run):
        assert ntuple.load_leaf(name, folder).sha256 == result.sha256
    assert result.against_init.setup["leaf"] == result.sha256
    assert result.against_init.setup["control leaf"] == ntuple.load_leaf(weak_file).sha256
    assert list(result.frame()["number"]) == [1, 2]


def test_the_best_plays_the_next_round_with_the_leaf_it_replaced_in_the_pool(gained, weak_file):
    folder, result = gained
    first, second = result.rounds
    played = config_of(folder, second.data[0])
    assert (played["leaf"], played["pool"]) == (first.candidate, ["eta", str(weak_file)])
    assert config_of(folder, second.candidate)["init"] == first.candidate
    assert config_of(folder, second.gate)["control_leaf"] == first.candidate


def test_its_report_has_the_last_figure_and_every_gate(gained, tmp_path):
    folder, result = gained
    table = ntuple.write_report(result.run, tmp_path / "rows.csv", store=folder).path.read_text()
    assert all(run in table for run in (result.against_init.run, *result.frame()["gate"]))


def stopped_at(step, number, store, *arguments, **keys):
    """The UUID of a run that is stopped as it begins that step of that round."""
    work = getattr(Rounds, step)

    def stop(rounds, this, *rest):
        if this.number == number:
            raise KeyboardInterrupt
        return work(rounds, this, *rest)

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Rounds, step, stop)
        ntuple.improve(*arguments, store=store, **keys)
    return ntuple.runs(stage="improve", store=store).runs[0].run


def test_a_run_stopped_after_a_win_has_its_alias_and_resumes_alike(gained, weak_file, store):
    folder, unbroken = gained
    run = stopped_at("_learn", 2, store, weak_file, **TWO_ROUNDS)
    winner = ntuple.load_leaf(unbroken.rounds[0].candidate, folder)
    assert ntuple.load_leaf("best", store).sha256 == winner.sha256
    resumed = ntuple.resume(run, store=store, workers=2)
    assert resumed.sha256 == unbroken.sha256
    assert [each.own_gain for each in resumed.rounds] == [each.own_gain for each in unbroken.rounds]
    assert resumed.against_init.own_gain == unbroken.against_init.own_gain


def test_no_seed_serves_twice_in_successive_runs(gained):
    folder, _ = gained
    # The same start with another setting, and a start from the result.
    ntuple.improve(config_of(folder, gained[1].run)["init"], rounds=1, store=folder, **HOPELESS)
    ntuple.improve("best", rounds=1, store=folder, long_search={"share": 0.1}, **HOPELESS)
    used = []
    for run in Store(str(folder)).runs():
        config = config_of(folder, run.id)
        if run.stage == "selfplay":
            used.append(training_seeds(config["seed"], config["games"]))
        elif run.stage == "evaluate":
            used.append(parse_seeds(config["seeds"]))
    assert len(used) == 5 + 7
    assert len(set().union(*used)) == sum(map(len, used))


def test_rejected_rounds_are_in_the_lineage_and_their_games_serve_again(weak_file, store, cli):
    data = ntuple.selfplay(games=1, store=store).run
    ntuple.promote(data, "taken", store=store)
    keys = {
        "rounds": 3,
        "max_window": 2,
        "teacher": "hand",
        "selfplay_leaf": "hand",
        "alias": "taken",
        "store": store,
        **HOPELESS,
    }
    result = ntuple.improve(weak_file, **keys)
    assert (result.improved, result.leaf) == (False, str(weak_file))
    assert result.against_init.own_gain.mean == result.against_init.own_gain.high == 0
    ancestors = {row.run for row in ntuple.lineage(result.run, store=store).runs}
    assert ancestors == {row.run for row in ntuple.runs(store=store, limit=99).runs} - {data}
    trainings = [config_of(store, each.candidate) for each in result.rounds]
    one, two, three = (each.data[0] for each in result.rounds)
    assert [each["data"] for each in trainings] == [[one], [one, two], [two, three]]
    assert trainings[0]["teacher"] == config_of(store, one)["leaf"] == "hand"
    assert trainings[1]["steps"] == pytest.approx([0.002 / 2**0.5])
    assert ntuple.lineage("taken", store=store).run == data
    assert "Nothing was gained" in cli("resume", f"run={result.run}", f"store={store}").out
    with pytest.raises(UserError, match="gained nothing"):
        ntuple.export(result.run, "leaf.safetensors", store=store)


def test_a_candidate_that_diverges_is_rejected_and_the_loop_goes_on(store):
    keys = HOPELESS | {"games": 50, "steps": [1.0], "rounds": 2, "max_window": 1}
    result = ntuple.improve("v1", store=store, alias="new", **keys)
    assert [(each.verdict, each.accepted) for each in result.rounds] == [("diverged", False)] * 2
    assert [config_of(store, each.candidate)["steps"] for each in result.rounds] == [[1], [0.5]]
    ancestors = {row.run: row.status for row in ntuple.lineage(result.run, store=store).runs}
    assert ancestors[result.rounds[0].candidate] == "failed"
    assert ntuple.load_leaf("new", store).sha256 == ntuple.load_leaf("v1").sha256


def test_a_net_learns_from_its_own_games_with_trades_and_keeps_its_shape(store):
    pytest.importorskip("torch")
    keys = HOPELESS | {"rounds": 1, "passes": 1, "selfplay": {"trading": True}, "store": store}
    net = {"inputs": ["measures"], "layers": [8]}
    first = ntuple.improve("v1", neural=True, net=net, **keys).rounds[0].candidate
    (second,) = ntuple.improve(first, **keys).rounds
    played = config_of(store, second.data[0])
    assert (played["leaf"], played["rules"]["trading"]) == (first, True)
    before, after = (ntuple.load_leaf(each, store) for each in (first, second.candidate))
    assert (after.net.widths, after.net.inputs) == ([8], before.net.inputs)
    assert after.sha256 != before.sha256


def test_a_share_of_each_kind_of_game_has_trades(weak_file, store):
    keys = {"games": 40, "selfplay": {"trading": 0.25}, "long_search": {"share": 0.1, "depth": 1}}
    (only,) = ntuple.improve(weak_file, rounds=1, store=store, **HOPELESS | keys).rounds
    played = [config_of(store, run) for run in only.data]
    kinds = [(each["games"], each["rules"]["trading"]) for each in played]
    assert kinds == [(27, False), (9, True), (3, False), (1, True)]
    assert len({each["seed"] for each in played}) == 4


def test_the_rules_are_those_of_the_leaf(gained):
    folder, result = gained
    for run in (result.rounds[0].data[0], result.rounds[0].gate, result.against_init.run):
        assert config_of(folder, run)["rules"].items() >= SHORT.items()


@pytest.fixture
def clock(monkeypatch):
    """Time that passes only with work: 10 ms a game, or as a test says."""

    class Clock:
        now, per_game = 0.0, 0.01

        def monotonic(self):
            return self.now

    found, play_batch, branch = Clock(), play.play_batch, pairs.branch_games

    def played(table, board, seeds, *buffers):
        games = play_batch(table, board, seeds, *buffers)
        found.now += games * found.per_game
        return games

    def branched(baseline, *rest):
        found.now += len(baseline) * found.per_game
        return branch(baseline, *rest)

    monkeypatch.setattr(play, "play_batch", played)
    monkeypatch.setattr(pairs, "branch_games", branched)
    monkeypatch.setattr("ntuple.stages.improvement.budget.time", found)
    return found


def test_a_budget_holds_across_a_stop_and_its_leaf_is_made_again_without_a_clock(
    weak_file, store, new_store, clock
):
    keys = TINY | {"games": 100_000, "final_seeds": 1000}
    run = stopped_at("_test", 1, store, weak_file, budget="20s", **keys)
    result = ntuple.resume(run, store=store, workers=1)
    assert result.improved
    assert 10 < clock.now <= 20
    assert result.against_init.games > 4 * 16

    path = ntuple.export(run, store / "better.safetensors", store=store).path
    again = ntuple.reproduce(leaf=path, into=new_store())
    assert (again.identical, again.stages[-1].found) == (True, result.sha256)


def test_a_round_is_cut_short_when_the_machine_slows_down(weak_file, store, clock, monkeypatch):
    first_paces = Candidates._first_paces

    def then_slow(*arguments):
        paces, clock.per_game = first_paces(*arguments), 0.1
        return paces

    monkeypatch.setattr(Candidates, "_first_paces", then_slow)
    result = ntuple.improve(weak_file, budget="100s", store=store, **TINY | {"games": 5000})
    assert (result.improved, result.rounds) == (False, [])
    assert clock.now <= 100
    assert "killed" in [row.status for row in ntuple.lineage(result.run, store=store).runs]


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"rounds": None}, "budget=30m or rounds=3"),
        ({"budget": 30}, "with its unit"),
        ({"budget": "soon"}, "with its unit"),
        ({"init": "hand"}, "neither tables nor a net"),
        ({"alias": "default"}, "reserved"),
        ({"players": 2}, "trained for 4 players"),
        ({"pool": ["nobody"]}, "No leaf 'nobody'"),
        ({"steps": [2]}, "step is 2"),
        ({"search": {"explore": 0.1}}, "would explore"),
        ({"long_search": {"search": {"worlds": 0}}}, "worlds is 0"),
        ({"net": {"layers": [8]}}, "neural=true"),
    ],
)
def test_a_mistake_is_refused_before_any_run_starts(tmp_path, keys, reason):
    with pytest.raises(UserError, match=reason):
        ntuple.improve(**{"init": "v1", "rounds": 1, **keys}, store=tmp_path / "store")
    assert not (tmp_path / "store").exists()


def test_the_report_lists_the_rounds_and_quotes_the_last_test(gained, tmp_path):
    folder, result = gained
    report = ntuple.write_report(result.run, tmp_path / "a.md", store=folder).path.read_text(
        "utf-8"
    )
    assert f"own gain is {result.against_init.own_gain.mean:+z.3f}" in report.replace("\\", "")
    assert all(f"| {each.candidate[:8]} | {each.seeds} |" in report for each in result.rounds)


def test_a_candidate_also_learns_from_the_games_of_an_earlier_run(gained, weak_file):
    folder, earlier = gained
    played = [run for each in earlier.rounds for run in each.data]
    result = ntuple.improve(weak_file, store=folder, rounds=1, data=[earlier.run], **HOPELESS)
    (only,) = result.rounds
    assert config_of(folder, only.candidate)["data"] == [*played, *only.data]
    other_table = ntuple.selfplay(games=1, store=folder).run
    with pytest.raises(UserError, match="trained for 2 players"):
        ntuple.improve(weak_file, store=folder, rounds=1, data=[other_table], **HOPELESS)


def test_a_repeat_leaves_an_alias_that_has_moved_since(gained, weak_file, tmp_path):
    folder = shutil.copytree(gained[0], tmp_path / "store")
    other = gained[1].rounds[0].data[0]
    ntuple.promote(other, "best", store=folder)
    assert ntuple.improve(weak_file, store=folder, **TWO_ROUNDS).reused
    assert ntuple.lineage("best", store=folder).run == other
    assert ntuple.improve(weak_file, store=folder, **TWO_ROUNDS | {"alias": "new"}).reused
    assert ntuple.load_leaf("new", folder).sha256 == gained[1].sha256


@pytest.mark.parametrize(("start", "moves"), [({"init": "v2"}, False), ({"steps": [1e-5]}, True)])
def test_an_alias_leaves_another_leaf_only_if_that_is_beaten(store, start, moves):
    data = ntuple.selfplay(games=10, players=2, store=store).run
    weak, holder = (
        ntuple.train(data, layout="small", curve={"games": 0}, store=store, **keys)
        for keys in ({"steps": [0.0002]}, start)
    )
    ntuple.promote(holder.run, "best", store=store)
    result = ntuple.improve(weak.run, store=store, rounds=1, alias="best", **TINY)
    assert result.improved
    assert ntuple.load_leaf("best", store).sha256 == (result if moves else holder).sha256


def test_a_last_figure_below_zero_is_no_gain_and_the_alias_goes_back(weak_file, store, monkeypatch):
    evaluate = Series.evaluate

    def unlucky(*arguments):
        return replace(evaluate(*arguments), own_gain=Interval(-0.01, -0.05, 0.03))

    monkeypatch.setattr(Series, "evaluate", unlucky)
    result = ntuple.improve(weak_file, store=store, rounds=1, alias="best", **TINY)
    assert result.rounds[0].accepted and not result.improved
    for name in ("best", result.run, result.leaf):
        assert ntuple.load_leaf(name, store).sha256 == ntuple.load_leaf(weak_file).sha256


def test_a_run_with_a_budget_is_never_reused(weak_file, store):
    keys = {"budget": "10m", "rounds": 1, "store": store, **HOPELESS}
    assert ntuple.improve(weak_file, **keys).run != ntuple.improve(weak_file, **keys).run


def test_a_stop_after_the_run_has_finished_leaves_the_alias_to_resume(
    weak_file, store, monkeypatch
):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("ntuple.stages.improvement.improve.last_holder", lambda *_: 1 / 0)
        ntuple.improve(weak_file, store=store, rounds=1, alias="best", **HOPELESS)
    (finished,) = ntuple.runs(stage="improve", status="finished", store=store).runs
    result = ntuple.resume(finished.run, store=store)
    assert ntuple.load_leaf("best", store).sha256 == result.sha256
