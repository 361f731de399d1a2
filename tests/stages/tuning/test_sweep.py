import json

import pytest

import ntuple
from ntuple.arena.seeds import SEED_LIMIT, parse_seeds
from ntuple.stages.tuning import trials

pytest.importorskip("optuna")

OPTUNA = ("-m", "hydra/sweeper=optuna", "hydra.sweeper.n_trials=3")
GAMES = ("trial.seeds=50-51", "trial.trading=false")


def lines(cli, *arguments):
    done = cli(*arguments, "format=json")
    assert done.status == 0, done.err
    return [json.loads(line) for line in done.out.splitlines()]


def test_optuna_maximises_the_own_gain_and_the_best_is_measured_afresh(cli, store):
    keys = ("player=v1", "control_player=v1", "depth=1", "trading=false", "seeds=4-5")
    keys += (f"store={store}",)
    swept = ("search.explore=interval(0,1)", "search.explore_noise=3")
    *jobs, sweep = lines(cli, "evaluate", *OPTUNA, *swept, *keys, "fresh_seeds=3")
    gains = [job["own_gain"]["mean"] for job in jobs]
    assert [row["objective"] for row in sweep["trials"]] == gains
    assert len(set(gains)) == 3
    best = jobs[gains.index(max(gains))]
    assert sweep["best"]["run"] == best["run"]
    assert f"best_value: {max(gains)}" in (store / "sweeps/optimization_results.yaml").read_text()
    fresh = parse_seeds(sweep["confirmation"]["seeds"])
    assert (len(fresh), sweep["confirmation"]["setup"]) == (3, best["setup"])
    assert fresh.start >= SEED_LIMIT // 2
    nested = ntuple.runs(run=sweep["run"], store=store).runs[1:]
    assert [row.parent for row in nested] == [sweep["run"]] * 4

    again = cli("evaluate", *OPTUNA, *swept, *keys, "fresh_seeds=3")
    assert again.err.count("reusing") == 4
    assert f"best  {best['run']}" in again.out
    report = ntuple.write_report(sweep["run"], store=store).path.read_text("utf-8")
    assert f"Trial {sweep['best']['number']}, with search.explore" in report
    assert f"On the seeds {fresh.start}-" in report and all(
        f"{gain:+z.4f}" in report for gain in gains
    )


def test_a_training_that_diverges_does_not_end_the_sweep(cli, store):
    keys = (
        f"data={ntuple.selfplay(games=100, store=store).run}",
        "curve.games=0",
        f"store={store}",
    )
    optuna = (*OPTUNA, "hydra/sweeper/sampler=grid", "steps=1.0,0.002")
    sweep = lines(cli, "train", *optuna, "against=v1", *GAMES, *keys)[-1]
    (failed,) = (row for row in sweep["trials"] if row["objective"] is None)
    assert (failed["overrides"], "diverged" in failed["error"]) == (["steps=1.0"], True)
    assert sweep["best"]["overrides"] == ["steps=0.002"]
    same = (f"leaf={sweep['best']['run']}", "control_leaf=v1", "lineup=mirror", "depth=1")
    direct = cli.json("evaluate", *same, "trading=false", "seeds=50-51", f"store={store}")
    assert direct["run"] == sweep["best"]["evaluation"]
    assert direct["own_gain"]["mean"] == sweep["best"]["objective"]
    assert len(parse_seeds(sweep["confirmation"]["seeds"])) == 2
    assert "Every trial failed" in cli.refused("train", "-m", "steps=1.0", "against=v1", *keys)


def test_a_stopped_grid_resumes_and_can_minimise_a_figure_of_the_training(cli, smoke, monkeypatch):
    keys = (f"data={smoke.data[0]}", "layout=small", "curve.games=0", f"store={smoke.store}")

    def stop(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(trials.Trial, "measure", stop)
        cli("train", "-m", "steps=0.00001,0.002", "objective=-cross_entropy", *GAMES, *keys)
    (stopped,) = ntuple.runs(status="killed", store=smoke.store).runs
    before = [row.run for row in ntuple.runs(run=stopped.run, store=smoke.store).runs[1:]]
    sweep = ntuple.resume(stopped.run, store=smoke.store)
    assert [row.run for row in sweep.trials] == before
    losses = [ntuple.resume(run, store=smoke.store).cross_entropy for run in before]
    assert sweep.best.objective == -min(losses) > -max(losses)


def test_a_pipeline_is_judged_by_its_leaf(cli, smoke):
    keys = ("preset=smoke", "hydra.sweeper.n_trials=1", "seed=choice(0)", f"store={smoke.store}")
    job, sweep = lines(cli, "run", *OPTUNA, *keys, *GAMES)
    assert (job["run"], sweep["confirmation"]["setup"]["leaf"]) == (smoke.run, smoke.sha256)


def test_a_net_is_judged_by_its_games(cli, smoke):
    pytest.importorskip("torch")
    keys = (f"data={smoke.data[-1]}", "curve.games=0", "passes=1", f"store={smoke.store}")
    swept = ("hydra.sweeper.n_trials=1", "optimiser.rate=tag(log,interval(0.0001,0.01))")
    job, sweep = lines(cli, "neural", *OPTUNA, *swept, *keys, *GAMES)
    assert sweep["confirmation"]["setup"]["leaf"] == job["sha256"]
