"""Reading a bundle: the stored one plays again, and any fault is named and leaves nothing."""

import hashlib
import io
import json
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import ntuple
from ntuple.leaves import file as leaf_files
from ntuple.stages.reproduction import archive

FIXTURE = Path(__file__).parents[2] / "fixtures" / "bundle-1" / "bundle.zip"
TRUST = "trust_code=true"


@pytest.fixture
def files():
    with zipfile.ZipFile(FIXTURE) as stored:
        return {name: stored.read(name) for name in stored.namelist()}


def named(files, ending):
    """The one of that name in the folder of the bundle's own run, or else anywhere."""
    own = f"runs/{json.loads(files['bundle.json'])['run']}/{ending}"
    return own if own in files else next(name for name in files if name.endswith(ending))


def edit(files, ending, change):
    value = json.loads(files[named(files, ending)])
    change(value)
    files[named(files, ending)] = json.dumps(value).encode()


def save(files, seal=True, method=zipfile.ZIP_DEFLATED):
    """With `seal`, the index has the checksums of the files as they are now."""
    if seal:
        sums = {name: hashlib.sha256(files[name]).hexdigest() for name in files}
        del sums["bundle.json"]
        edit(files, "bundle.json", lambda index: index.update(sha256=sums))
    with zipfile.ZipFile("sent.zip", "w", method) as sent:
        for name, content in files.items():
            sent.writestr(name, content)


@pytest.fixture
def refusal(cli):
    def refusal(*keys):
        before = sorted(Path().rglob("*"))
        message = cli.refused("reproduce", "bundle=sent.zip", "into=new/store", *keys)
        assert "sent.zip" in message
        assert sorted(Path().rglob("*")) == before
        return message

    return refusal


def test_the_stored_bundle_plays_from_its_weights_and_makes_them_again(cli):
    played = cli.json("reproduce", f"bundle={FIXTURE}", TRUST)
    assert (played["identical"], [row["stage"] for row in played["stages"]]) == (True, ["evaluate"])
    assert "def roads" in next(Path(played["unpacked"]).glob("code/*/my_features.py")).read_text()
    (again,) = ntuple.runs(stage="evaluate", store="reproduced").runs
    (weights,) = Path(played["unpacked"]).glob("runs/*/leaf.safetensors")
    assert weights.parent.name[:8] in again.name
    trained = ntuple.reproduce(bundle=FIXTURE, retrain=True, trust_code=True)
    assert trained.identical
    assert [row.stage for row in trained.stages] == ["selfplay", "train", "evaluate"]
    assert [path.name for path in Path().iterdir()] == ["reproduced"]


def test_it_plays_the_same_when_default_has_moved_and_that_leaf_is_gone(cli, monkeypatch):
    monkeypatch.setitem(leaf_files.SHIPPED, "default", leaf_files.SHIPPED["v1_neural"])
    assert cli.json("reproduce", f"bundle={FIXTURE}", TRUST)["identical"]
    monkeypatch.delitem(leaf_files._FILES, "v2")
    assert cli.json("reproduce", f"bundle={FIXTURE}", TRUST)["identical"]


def test_its_code_runs_only_if_it_is_trusted_or_the_readers_own(cli, refusal, files):
    save(files)
    assert "my_features:roads" in refusal()
    Path("my_features.py").write_bytes(files[named(files, "my_features.py")])
    assert cli.json("reproduce", "bundle=sent.zip")["identical"]


def test_it_shows_the_code_that_it_runs(refusal, files):
    files[named(files, "my_features.py")] = b"def roads(view):\n    return 0\n"
    save(files)
    assert "other text for my_features:roads" in refusal(TRUST)


def test_an_altered_figure_or_game_is_not_identical(cli, files):
    games, table = pd.read_parquet(io.BytesIO(files[named(files, "games.parquet")])), io.BytesIO()
    games.assign(turns=games["turns"] + 1).to_parquet(table)
    save(files | {named(files, "games.parquet"): table.getvalue()})
    assert not cli.json("reproduce", "bundle=sent.zip", TRUST)["identical"]
    edit(files, "result.json", lambda result: result["effect"].update(mean=0.5))
    save(files)
    assert not cli.json("reproduce", "bundle=sent.zip", TRUST)["identical"]


def test_a_studys_verdicts_must_follow_from_its_games(cli, store):
    keys = ("protocol=hidden_points", "protocol.stages.0.seeds=0-7", "depth=1")
    study = cli.json("study", *keys, "trading=false", f"store={store}")["run"]
    assert ntuple.reproduce(study, store=store).stages[-1].recorded == study
    with zipfile.ZipFile(ntuple.export(study, "study.zip", store=store).path) as sent:
        sound = {name: sent.read(name) for name in sent.namelist()}

    def difference(name, change):
        edit(files := dict(sound), name, change)
        save(files)
        first = ntuple.reproduce(bundle="sent.zip", reuse=True).difference
        return first and first.run

    assert difference("result.json", lambda result: None) is None
    for change in ({"verdict": "adopt"}, {"p_holm": 0.001}, {"lineup": "other"}, {"runs": []}):
        assert difference("result.json", lambda r, c=change: r["rows"][0].update(c)) == study
    assert difference("config.json", lambda c: c["protocol"]["adoption"].update(gain=1)) == study


@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.999])
def test_a_cut_bundle_is_refused(refusal, share):
    whole = FIXTURE.read_bytes()
    Path("sent.zip").write_bytes(whole[: int(share * len(whole))])
    assert "damaged or cut short" in refusal(TRUST)


def test_a_changed_byte_is_refused_wherever_it_lies_in_a_file(refusal):
    with zipfile.ZipFile(FIXTURE) as stored:
        entries = stored.infolist()
    for entry in entries[::4]:
        content = bytearray(FIXTURE.read_bytes())
        content[entry.header_offset + 30 + len(entry.filename) + entry.compress_size // 2] ^= 0x10
        Path("sent.zip").write_bytes(content)
        assert "damaged" in refusal(TRUST)


@pytest.mark.parametrize(
    ("change", "seal", "cause"),
    [
        (lambda f: f.update({"report/report.md": b"Won!"}), False, "report.md: its checksum"),
        (lambda f: f.pop("report/report.md"), False, "report/report.md is missing"),
        (lambda f: f.update({"notes.txt": b""}), False, "notes.txt is not in its index"),
        (lambda f: f.pop("bundle.json"), False, "no bundle.json"),
        (lambda f: f.update({"bundle.json": b"[]"}), False, "lacks its format"),
        (lambda f: edit(f, "bundle.json", lambda i: i.update(format=99)), True, "newer version"),
        (lambda f: edit(f, "bundle.json", lambda i: i.update(runs=[])), True, "lacks run"),
        (lambda f: edit(f, "bundle.json", lambda i: i.pop("leaves")), True, "'leaves'"),
        (lambda f: edit(f, "config.json", lambda c: c.update(entrants=1)), True, "Cannot open"),
        (lambda f: f.pop(named(f, "games.parquet")), True, "games.parquet is missing"),
        (lambda f: f.update({named(f, "leaf.safetensors"): b""}), True, "leaf.safetensors"),
        (lambda f: f.update({"../../../outside": b""}), True, "outside its folder"),
        (lambda f: f.update({str(Path("outside").resolve()): b""}), True, "outside its folder"),
        (lambda f: f.update({"..\\outside": b""}), True, "outside its folder"),
        (lambda f: f.update({"report/report.md/inner": b""}), True, "Cannot unpack"),
    ],
)
def test_a_fault_is_named(refusal, files, change, seal, cause):
    change(files)
    save(files, seal)
    assert cause in refusal(TRUST)


@pytest.mark.parametrize(
    ("limit", "size"), [("MAX_BYTES", 400_000), ("MAX_FILES", 10), ("MAX_JSON_BYTES", 2_000)]
)
def test_its_size_has_limits(refusal, files, monkeypatch, limit, size):
    save(files)
    monkeypatch.setattr(archive, limit, size)
    assert f"{size:,}" in refusal(TRUST)


def test_only_methods_that_keep_to_a_stated_size_are_unpacked(refusal, files):
    save(files, method=zipfile.ZIP_BZIP2)
    assert "another method" in refusal(TRUST)


def test_a_net_is_not_begun_without_torch(refusal, files, monkeypatch):
    edit(files, "bundle.json", lambda index: index["runs"][-1].update(stage="neural"))
    save(files)
    monkeypatch.setitem(sys.modules, "torch", None)
    assert "ntuple[neural]" in refusal(TRUST)


def test_a_record_starts_no_other_command_and_writes_no_copy(cli, files):
    edit(files, "config.json", lambda config: config.update(out="outside.png", alias="best"))
    save(files)
    assert cli.json("reproduce", "bundle=sent.zip", TRUST)["identical"]
    files[named(files, "config.json")] = json.dumps({"action": "draw", "out": "x.png"}).encode()
    edit(files, "bundle.json", lambda index: index["runs"][-1].update(stage="boards", code={}))
    save(files)
    assert "'boards'" in cli.json("reproduce", "bundle=sent.zip", TRUST)["difference"]["message"]
    assert {path.name for path in Path().iterdir()} == {"sent.zip", "reproduced"}
