import pytest

from ntuple.store.store import Store


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("selfplai", "Did you mean selfplay"),
        ("selfplay gaems=5", "gaems"),
        ("selfplay +gaems=5", "gaems"),
        ("selfplay +search.deep=5", "search.deep"),
        ("selfplay +rules.seats=5", "rules.seats"),
        ("selfplay games", "games"),
        ("selfplay games=-1", "games=-1"),
        ("selfplay games=1e15", "games"),
        ("selfplay games=2.5", "games=2.5: a whole number is needed"),
        pytest.param("selfplay games=" + "9" * 5000, "digits", id="digits"),
        pytest.param("evaluate seeds=0-" + "9" * 5000, "digits", id="digits of a seed"),
        ("selfplay games=true", "games"),
        ("selfplay rules.turn_cap=true", "turn_cap"),
        ("selfplay search.explore=true", "explore"),
        ("selfplay -m seed=range(0,100000000)", "1,000"),
        pytest.param("selfplay pool=" + "[" * 2000 + "]" * 2000, "limit", id="deep"),
        ("selfplay games=1,2", "games"),
        ("selfplay workers=0", "workers=0"),
        ("selfplay players=5", "players"),
        ("selfplay format=xml", "format=xml"),
        ("selfplay leaf=12345e10", "12345e10"),
        pytest.param("selfplay leaf=" + "x" * 300, "No leaf", id="long"),
        ("selfplay store=ftp://127.0.0.1", "ftp"),
        ("train", "needs data="),
        ("train data=[]", "data"),
        ("train data=abc", "No run 'abc'"),
        ("train data=abc layout=huge", "huge"),
        ("evaluate leaf=hand arm=leeder", "Did you mean leader"),
        ("evaluate leaf=hand arm=[need,nope]", "nope"),
        ("evaluate leaf=hand arm.baseline.switches=[nope]", "nope"),
        ("evaluate leaf=hand lineup=crowd", "crowd"),
        ("evaluate leaf=hand seeds=9-3", "reversed"),
        ("evaluate leaf=hand depth=7", "depth=7"),
        ("run preset=slow", "slow"),
        ("run preset=smoke seeds=9-3", "reversed"),
        ("run preset=smoke arms=[nope]", "nope"),
        ("run preset=smoke generations=[{game:5}]", "generations.0.game"),
        ("run preset=smoke generations=[{lam:7}]", "lam"),
        ("compare runs=[abc]", "No run 'abc'"),
        ("lineage run=[bold]x", "[bold]x"),
        ("resume run=abc", "No run 'abc'"),
        ("runs status=done", "status=done"),
        ("ui", "no store"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(cli, tmp_path, line, cause):
    message = cli.refused(*line.split())
    assert cause in message
    assert len(message.splitlines()) <= 2
    assert list(tmp_path.iterdir()) == []


def test_a_refusal_spells_out_escape_codes(cli):
    assert "\x1b" not in cli.refused("evaluate", "leaf=a\x1b[2Jb")


def test_a_run_or_leaf_of_the_wrong_kind_is_refused(cli, smoke, tmp_path):
    opened = Store(str(smoke.store))
    before = opened.runs()
    whole = opened.artifacts(opened.find(smoke.leaf)).path("leaf.safetensors").read_bytes()
    (tmp_path / "cut.safetensors").write_bytes(whole[:-100])
    data = smoke.data[0]
    for line, cause in [
        ("evaluate leaf=cut.safetensors", "cut.safetensors"),
        (f"evaluate leaf={smoke.leaf} players=3", "3"),
        (f"selfplay leaf={smoke.leaf} players=3", "3"),
        (f"evaluate leaf={data}", "made no leaf"),
        (f"evaluate leaf={smoke.leaf} +arm.baseline.hand.aggression=2", "leaf=hand"),
        (f"train data={smoke.leaf}", "selfplay runs"),
        (f"train data=[{data},{data[:12]}]", "twice"),
        (f"train data={data} layout.tuples=[[charm]]", "charm"),
        (f"train data={data} steps=[-1]", "step"),
        (f"train data={data} init=hand", "not a leaf of tables"),
        (f"train data={data} layout.tuples=[[{','.join(['points'] * 16)}]]", "points"),
        (f"compare runs=[{data},{data}]", "twice"),
    ]:
        assert cause in cli.refused(*line.split(), f"store={smoke.store}"), line
    assert opened.runs() == before


@pytest.mark.parametrize("truncated", [False, True])
@pytest.mark.parametrize("stage", ["selfplay", "train"])
def test_an_altered_artifact_is_refused_by_name(cli, smoke, stage, truncated):
    opened = Store(str(smoke.store))
    finished = [run for run in opened.runs() if run.status == "finished"]
    run, name, command = {
        "selfplay": (smoke.data[0], "games/00000.parquet", ("train", f"data={smoke.data[0]}")),
        "train": (smoke.leaf, "leaf.safetensors", ("evaluate", f"leaf={smoke.leaf}")),
    }[stage]
    path = opened.artifacts(opened.find(run)).path(name)
    content = bytearray(path.read_bytes())
    if truncated:
        content.pop()
    else:
        content[len(content) // 2] ^= 1
    path.write_bytes(content)
    assert str(path) in cli.refused(*command, f"store={smoke.store}")
    assert [run for run in opened.runs() if run.status == "finished"] == finished
