"""docs/promises.md is true, and the files of every earlier version still open."""

import dataclasses
import hashlib
import importlib
import json
import re
import shutil
import typing
from pathlib import Path

import pyarrow.parquet as pq
import pytest
import yaml

import ntuple
from ntuple.analysis.position import POSITION_FORMAT
from ntuple.belief.events import LOG_FORMAT
from ntuple.bots.process_bot import BOT_PROTOCOL
from ntuple.configs.commands import COMMANDS, load_command
from ntuple.configs.migration import migrated
from ntuple.configs.schema import parse
from ntuple.defaults import shipped_config
from ntuple.game.records import GAMES_FORMAT, Games
from ntuple.game.rules import RULES_VERSION
from ntuple.game.transcripts import TRANSCRIPT_FORMAT
from ntuple.leaves.file import LEAF_FORMAT
from ntuple.report.leaf_card import CARD_FORMAT
from ntuple.sources.inputs import stored_config
from ntuple.stages.evaluation.comparison import Comparison, EvaluateConfig
from ntuple.stages.evaluation.evaluate import load_evaluation
from ntuple.stages.framework.plan import Finished
from ntuple.stages.reproduction.archive import BUNDLE_FORMAT
from ntuple.stages.study.protocol import PROTOCOL_FORMAT, Protocol
from ntuple.store.record import STORE_FORMAT
from ntuple.store.store import Store
from ntuple.store.tables import DEPARTURES, GAMES_TABLE, REVIEW
from ntuple.table.saved import TABLE_FORMAT
from ntuple.training.rows import POSITIONS_FORMAT

TESTS = Path(__file__).parent


def table(heading):
    """The rows under a heading of the page, by their first cell."""
    page = (TESTS.parent / "docs" / "promises.md").read_text(encoding="utf-8")
    section = page.partition(f"## {heading}\n")[2].partition("\n## ")[0]
    rows = [line.split("|")[1:-1] for line in section.splitlines() if line.startswith("|")]
    return {first.strip(" `"): cells for first, *cells in rows[2:]}


def names(cell):
    return set(re.findall(r"`(\w+)`", cell))


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_has_its_promised_keys_and_fields(name):
    keys, fields = map(names, table("Commands")[name])
    command = load_command(name)
    result = typing.get_type_hints(command.execute)["return"]
    kinds = filter(dataclasses.is_dataclass, typing.get_args(result) or [result])
    assert keys <= set(command.config.model_fields)
    assert fields <= {field.name for kind in kinds for field in dataclasses.fields(kind)}


def test_the_promised_commands_names_and_versions_are_todays():
    assert set(table("Commands")) == set(COMMANDS)
    for module, (cell,) in table("Python").items():
        assert names(cell) == set(importlib.import_module(module).__all__)
    assert {name: int(cells[0]) for name, cells in table("Stored formats").items()} == {
        "run": STORE_FORMAT,
        "games": GAMES_FORMAT,
        "rules": RULES_VERSION,
        "leaf": LEAF_FORMAT,
        "games table": GAMES_TABLE.version,
        "protocol": PROTOCOL_FORMAT,
        "event log": LOG_FORMAT,
        "bot protocol": BOT_PROTOCOL,
        "bundle": BUNDLE_FORMAT,
        "leaf card": CARD_FORMAT,
        "position": POSITION_FORMAT,
        "positions": POSITIONS_FORMAT,
        "departures": DEPARTURES.version,
        "review": REVIEW.version,
        "transcript": TRANSCRIPT_FORMAT,
        "table game": TABLE_FORMAT,
    }


@pytest.fixture(params=["0.1.0", "0.2.0", "d1b980e"])
def old(request):
    return TESTS / "fixtures" / request.param


@pytest.fixture
def facts(old):
    return json.loads((old / "facts.json").read_text())


@pytest.fixture
def old_store(old, tmp_path):
    shutil.unpack_archive(old / "store.zip", tmp_path / "old store")
    return Store(str(tmp_path / "old store"))


def test_an_old_leaf_gives_old_games_the_same_values(old, facts):
    digest = hashlib.sha256()
    Games.read(old / "games.parquet").update_digest(digest)
    leaf = ntuple.load_leaf(old / "leaf.safetensors")
    assert (digest.hexdigest(), leaf.sha256) == (facts["games_sha256"], facts["leaf_sha256"])
    for position in facts["positions"]:
        game = ntuple.load_game(old / "games.parquet", turn=position["turn"], leaf=leaf)
        assert game.points == position["points"]
        assert game.win_chances() == pytest.approx(position["chances"], abs=1e-9)


@pytest.mark.parametrize("old", ["0.1.0", "0.2.0"], indirect=True)
def test_an_old_net_gives_an_old_game_the_same_values(old):
    facts, net = (
        json.loads((old / "net.json").read_text()),
        ntuple.load_leaf(old / "net.safetensors"),
    )
    game = ntuple.load_game(old / "net_game.parquet", turn=facts["turn"], leaf=net)
    assert net.sha256 == facts["sha256"]
    assert game.win_chances() == pytest.approx(facts["chances"], abs=1e-9)


def test_an_old_store_opens_and_takes_new_runs(cli, old_store, facts):
    store = f"store={old_store}"
    by_stage = {stage: run for run, stage in reversed(facts["runs"].items())}  # the first of each
    assert {row["run"]: row["stage"] for row in cli.json("runs", store)["runs"]} == facts["runs"]
    assert all(map(old_store.is_whole, old_store.runs()))
    for run, effect in facts["effects"].items():
        assert vars(load_evaluation(Finished(old_store, old_store.find(run))).effect) == effect
    compared = cli.json("compare", f"runs=[{','.join(facts['runs'])}]", store)
    assert len(compared["rows"]) == len(facts["runs"])
    assert cli.json("export", "run=best", "out=.", store)["sha256"] == facts["leaf_sha256"]
    page = Path(cli.json("report", f"run={by_stage['study']}", store)["path"]).read_text("utf-8")
    assert by_stage["train"] in page and "keeps its own rule" in page

    heir = cli.json("train", f"data={by_stage['selfplay']}", "init=best", "curve.games=0", store)
    ancestry = cli.json("lineage", f"run={heir['run']}", store)["runs"]
    assert {row["run"] for row in ancestry[1:]} == {by_stage["selfplay"], by_stage["train"]}


@pytest.mark.parametrize("old", ["0.1.0"], indirect=True)
def test_the_first_releases_default_and_search_are_v1(old_store, facts, monkeypatch):
    run = old_store.find(min(facts["effects"]))
    written = old_store.config(run) | {"leaf": "neural", "control_leaf": "default"}
    written["rules"]["points_to_win"] = 10
    written["luck"] = False
    monkeypatch.setattr(old_store, "config", lambda run: written)
    config = parse(EvaluateConfig, stored_config(old_store, run))
    comparison = Comparison(config, old_store)
    assert [each.leaf.name for each in (comparison.player, comparison.control)] == [
        "v1_neural",
        "v1",
    ]
    assert comparison.control.search == shipped_config("search", "v1")


def test_an_old_finished_run_resumes_to_its_result(cli, old_store, facts):
    for run, stage in facts["runs"].items():
        assert cli.json("resume", f"run={run}", f"store={old_store}")["stage"] == stage


def test_a_protocol_of_format_2_is_stored_as_it_was():
    text = (TESTS / "fixtures" / "protocol-2" / "protocol.yaml").read_text("utf-8")
    assert parse(Protocol, migrated(yaml.safe_load(text), "protocol")).text() == text


def test_an_old_protocol_keeps_its_rule_and_its_checksum(cli, old_store):
    (run,) = old_store.of_stage("study")
    stored, store = old_store.result(run), f"store={old_store}"
    opened = cli.json("resume", f"run={run.id}", store)
    assert (opened["corrected"], opened["rows"][0]["verdict"]) == (
        False,
        stored["rows"][0]["verdict"],
    )
    assert "keeps its own rule" in cli("resume", f"run={run.id}", store).out
    written = yaml.safe_load(old_store.artifacts(run).read_text("protocol.yaml"))
    for each in (stored_config(old_store, run), migrated({"protocol": written})):
        protocol = parse(Protocol, each["protocol"])
        assert not protocol.adoption.corrected
        assert protocol.sha256() == stored["protocol_sha256"]


@pytest.mark.parametrize("old", ["d1b980e"], indirect=True)
def test_every_run_of_the_second_release_reproduces(cli, old_store, facts, store):
    for run, stage in facts["runs"].items():
        if stage in ("run", "study", "improve", "ladder", "positions"):
            keys = (f"store={old_store}", f"into={store}", "reuse=true")
            assert cli.json("reproduce", f"run={run}", *keys)["difference"] is None, stage


@pytest.mark.parametrize("old", ["d1b980e"], indirect=True)
def test_an_evaluation_of_the_second_release_pools_with_a_new_one_and_lends_to_it(old_store, facts):
    run = old_store.find(min(facts["effects"]))
    stored = stored_config(old_store, run)
    keys = {key: stored[key] for key in ("leaf", "depth", "rules", "search")}
    keys |= {"arm": "leader", "store": str(old_store)}
    new = ntuple.evaluate(seeds="8-9", baseline=run.id, **keys).run
    assert ntuple.compare([run.id, new], pool=True, store=str(old_store)).pooled[0].games == 32
    other = ntuple.evaluate(seeds=stored["seeds"], **keys | {"arm": "need"}).run
    assert ntuple.compare([run.id, other], store=str(old_store)).contrasts[0].shared_seeds == 2


@pytest.mark.parametrize("old", ["d1b980e"], indirect=True)
def test_a_stopped_pipeline_of_the_second_release_keeps_its_stages(old_store):
    (run,) = old_store.of_stage("run")
    before = [each.id for each in old_store.nested_in(run.id) if each.stage != "evaluate"]
    for each in old_store.nested_in(run.id)[len(before) :]:
        old_store.backend.writer().delete_run(each.id)
    old_store.artifacts(run).remove(["result.json"])
    old_store.backend.writer().set_status(run.id, "KILLED")
    assert ntuple.resume(run.id, store=str(old_store)).leaf == before[-1]


def test_a_newer_games_table_is_refused(old_store, facts, tmp_path):
    games = pq.read_table(
        load_evaluation(Finished(old_store, old_store.find(min(facts["effects"])))).games_file
    )
    newer = games.replace_schema_metadata({"ntuple.games_table": str(GAMES_TABLE.version + 1)})
    pq.write_table(newer, tmp_path / "newer.parquet")
    with pytest.raises(ntuple.UserError, match=r"newer\.parquet was written by a newer version"):
        GAMES_TABLE.read(tmp_path / "newer.parquet")
