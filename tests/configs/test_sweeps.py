import pytest

from ntuple.configs.sweeps import find_sweep

OPTUNA = "evaluate -m hydra/sweeper=optuna"


def column(key, command, *typed, folder=None, multirun=True):
    return [job.get(key) for job in find_sweep(command, typed, folder, multirun).jobs]


def test_hydras_mode_asks_for_a_sweep_as_the_flag_does():
    typed = ("hydra.mode=MULTIRUN", "leaf=hand,12345e10")
    assert column("leaf", "selfplay", *typed, multirun=False) == ["hand", "12345e10"]
    assert find_sweep("selfplay", ["hydra.verbose=false", "leaf=a,b"], None, False) is None


def test_hydras_functions_keep_text_as_text():
    assert column("leaf", "selfplay", "leaf=choice(007,hand)") == ["007", "hand"]
    assert column("games", "selfplay", "games=range(10,31,10)") == [10, 20, 30]
    assert [list(arm) for arm in column("arm", "evaluate", "arm=glob(nee*)")] == [["need"]]


def test_a_file_may_hold_the_sweep(cli, store, tmp_path):
    (tmp_path / "d=1" / "saved").mkdir(parents=True)
    (tmp_path / "d=1" / "saved" / "a.yaml").write_text(
        "# @package _global_\n"
        "hydra: {mode: MULTIRUN, sweeper: {params: {players: '2,3', games: '1,2'}}}\n"
    )
    done = cli("selfplay", "--config-dir", "d=1", "+saved=a", "games=3", f"store={store}")
    assert (done.status, done.out.count("3 games")) == (0, 2), done


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("selfplay -m games=10,0,11", "games=0"),
        ("selfplay -m games=10 leaf=hand,nowhere", "nowhere"),
        ("evaluate -m seeds=0-1,9-3", "reversed"),
        ("selfplay -m seed=range(0,100000000)", "1,000"),
        ("selfplay -m seed=shuffle(range(0,100000000000))", "1,000"),
        ("selfplay -m seed=range(0,40) games=range(1,40)", "1,000"),
        ("selfplay -m seed=range(5,0)", "no values"),
        ("selfplay -m seed=range(0,5,0)", "no values"),
        ("selfplay --config-dir nowhere", "nowhere"),
        ("evaluate -m search.blend=interval(0,1)", "hydra/sweeper=optuna"),
        ("evaluate -m depth=1,2 objective=own_gian", "Did you mean own_gain"),
        ("evaluate objective=effect", "Add -m"),
        ("run -m seed=1,2 against=12345e10", "12345e10"),
        ("evaluate -m hydra/sweeper=optuna search.blend=interval(0,7)", "search.blend"),
        ("evaluate -m hydra/sweeper=optuna search.roads=interval(1,8)", "search.roads"),
        ("selfplay -m hydra/sweeper=optuna games=1,2", "no objective"),
        (f"{OPTUNA} search.blend=tag(log,interval(0,1))", "above 0"),
        (f"{OPTUNA} depth=1,2 hydra.sweeper.storage=sqlite:///t.db", "the store keeps its trials"),
        (f"{OPTUNA} depth=1,2 hydra.sweeper.n_jobs=0", "n_jobs"),
        (f"{OPTUNA} depth=1,2 hydra.sweeper.sampler.seed=-1", "Seed must be"),
        (f"{OPTUNA} search.roads=range(8,1,-1)", "low=8, high=1"),
        (f"{OPTUNA} search.blend=interval(0,1) hydra/sweeper/sampler=grid", "discrete"),
    ],
)
def test_every_job_is_checked_before_the_first_runs(cli, tmp_path, line, cause):
    if "sweeper" in line:
        pytest.importorskip("optuna")
    assert cause in cli.refused(*line.split())
    assert list(tmp_path.iterdir()) == []
