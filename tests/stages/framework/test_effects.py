"""A run's copies are written, from any folder, whether it was new, reused or resumed."""

from pathlib import Path

import pytest

import ntuple
from ntuple.store.active import ActiveRun

FAST = ("depth=1", "trading=false")


def commands(cli, store):
    def run(*keys):
        return cli.json(*keys, f"store={store}")["run"]

    return {
        "ladder": lambda: ("entrants=[fast,eta]", "seeds=0-1", "out=plots/a.svg"),
        "tune": lambda: (
            *("leaf=hand", "settings.roads=[1,9]", "games=2", "fresh_seeds=2", *FAST),
            "out=ideas/player/a.yaml",
        ),
        "explain": lambda: (f"run={run('evaluate', 'arm=need', 'seeds=0', *FAST)}", "out=a.html"),
        "report": lambda: (f"run={run('evaluate', 'arm=need', 'seeds=0', *FAST)}", "out=a.md"),
        "propose": lambda: (
            *(f"data={run('selfplay', 'games=50')}", "extends=small", "tuples=1", "name=named"),
            "out=ideas/layout/a.yaml",
        ),
    }


@pytest.mark.parametrize("name", ["ladder", "tune", "explain", "report", "propose"])
def test_out_is_written_after_a_resume_and_on_reuse(name, cli, store, monkeypatch, tmp_path):
    keys, finish = (*commands(cli, store)[name](), f"store={store}"), ActiveRun.finish
    out = tmp_path / keys[-2].removeprefix("out=")

    def stop(active, *arguments):
        if ntuple.lineage(active.id, store=store).runs[0].stage == name:
            raise KeyboardInterrupt
        finish(active, *arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(ActiveRun, "finish", stop)
        cli(name, *keys)
    assert not out.exists()
    resume = ("resume", f"run={ntuple.runs(stage=name, store=store).runs[0].run}", keys[-1])

    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_text("made since")
    assert "exists by now" in cli.refused(*resume)
    out.unlink()
    with monkeypatch.context() as patch:
        patch.chdir(store)
        run = cli.json(*resume)["run"]
    written = out.read_bytes()
    assert cli.json(*resume)["reused"], "a finished run has had its effects"

    assert "exists" in cli.refused(name, *keys)
    out.unlink()
    assert cli.json(name, *keys)["run"] == run
    assert out.read_bytes() == written


@pytest.mark.parametrize(
    "keys",
    [
        ("tune", "settings.roads=[1,9]", "out=ideas/player/fast.yaml"),
        ("propose", "data=abc", "out=ideas/layout/small.yaml"),
    ],
)
def test_no_config_is_written_under_a_shipped_name(cli, keys):
    assert "name of the shipped config" in cli.refused(*keys)


def test_a_proposal_does_not_overwrite_a_layout_that_it_extends(cli):
    folder = Path("ideas/layout")
    folder.mkdir(parents=True)
    (folder / "a.yaml").write_text("tuples: [[points]]")
    (folder / "b.yaml").write_text("extends: a\ntuples: [[pips]]")
    keys = ("--config-dir=ideas", "data=abc", "extends=b", f"out={folder}/a.yaml", "overwrite=true")
    assert "a -> b -> a" in cli.refused("propose", *keys)
