import json

import pytest

from ntuple.configs import user_files

DOUBLINGS = "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
TUPLES = "hex_windows: false\ntuples: [[points], [pips, wait]]\n"


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())

    return write


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (TUPLES.upper(), "lower case"),
        ("3\n", "made of keys"),
        (f"hex_windows: {'9' * 5000}\n", f"{user_files.MAX_DIGITS} digits"),
        ("# é\n".encode("cp1252") + TUPLES.encode(), "not UTF-8"),
        (TUPLES.encode("utf-16"), "not UTF-8"),
        ("tuples:\n\t- [points]\n", "not valid YAML"),
        ("tuples: &a [*a]\n", "inside itself"),
        ("defaults: [mine]\n" + TUPLES, "includes itself"),
        ("a0: &a0 [points]\n" + DOUBLINGS, f"{user_files.MAX_VALUES:,} values"),
        ("tuples: " + "[" * 5000 + "]" * 5000, f"limit of {user_files.MAX_DEPTH}"),
        ("#" * 300_000, f"{user_files.MAX_BYTES:,} bytes"),
        ("tuples: !!python/object/apply:os.getcwd []\n", "no YAML tag"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else None,
)
def test_a_bad_layout_is_refused_with_its_file_and_the_cause(cli, write, content, cause):
    write("layout/mine.yaml", content)
    message = cli.refused("train", "--config-dir", ".", "data=abc", "layout=mine")
    assert cause in message
    assert "mine.yaml" in message
    assert len(message.splitlines()) <= 2


def test_an_unknown_feature_is_refused_with_its_file(cli, write, store):
    write("layout/mine.yaml", "hex_windows: false\ntuples: [[pionts]]\n")
    data = cli.json("selfplay", "player=fast", "games=1", f"store={store}")["run"]
    keys = ("--config-dir", ".", f"data={data}", "layout=mine", f"store={store}")
    message = cli.refused("train", *keys)
    assert "pionts" in message and "mine.yaml" in message


@pytest.mark.parametrize(
    ("line", "content"),
    [
        ("train data=abc layout=mine", ""),
        ("study protocol=mine", "# to do\n"),
        ("selfplay player=mine", "\ufeff\r\n"),
        ("ladder player=mine", "---\n"),
        ("evaluate arm=mine", "{}\n"),
    ],
)
def test_an_empty_file_is_named(cli, write, line, content):
    file = line.split()[-1].replace("=", "/") + ".yaml"
    write(file, content)
    assert f"{file} is empty" in cli.refused(*line.split(), "--config-dir", ".")


def test_the_short_ending_is_pointed_out(cli, write):
    write("layout/mine.yml", TUPLES)
    assert "mine.yml" in cli.refused("train", "--config-dir", ".", "data=abc", "layout=mine")


def test_a_layout_may_be_named_by_a_number(cli, write, store):
    write("layout/2024.yaml", TUPLES)
    data = cli.json("selfplay", "games=5", f"store={store}")["run"]
    keys = (f"data={data}", "layout=2024", "curve.games=0", f"store={store}")
    assert 0 < cli.json("train", "--config-dir", ".", *keys)["weights"] < 500


@pytest.mark.parametrize(("seeds", "misread"), [("010", "8"), ("1:30", "90")])
def test_a_number_that_yaml_would_misread_is_refused(cli, write, seeds, misread):
    write("protocol/mine.yaml", f"name: mine\nstages:\n- name: main\n  seeds: {seeds}\n")
    message = cli.refused("study", "--config-dir", ".", "protocol=mine")
    assert f"line 4: YAML would read {seeds} as {misread}" in message


@pytest.mark.parametrize(
    ("body", "cause"),
    [("return (1.0, 2.0)[tile]", "past the end"), ("return 5 // view.knights(view.me)", "zero")],
)
def test_a_score_that_fails_in_a_game_is_named(cli, write, store, body, cause):
    write("mine.py", f"def faulty(view, tile, victim, usual):\n    {body}\n")
    arm = "+arm.baseline.robber_score=mine.py:faulty"
    message = cli.refused("evaluate", arm, "seeds=0", "depth=1", f"store={store}").splitlines()[-1]
    assert "faulty" in message
    assert cause in message


def test_a_score_that_prints_leaves_the_json_clean(cli, write, store):
    write("mine.py", "def loud(view, tile, victim, usual):\n    print(tile)\n    return usual\n")
    keys = ("+arm.baseline.robber_score=mine.py:loud", "seeds=0", "depth=1", "format=json")
    out, err = cli.start("evaluate", *keys, f"store={store}").communicate()
    assert json.loads(out)["changed_games"] == 0, err


def test_escape_codes_in_an_arms_name_stay_text(cli, write, store):
    write("arm/mine.yaml", '"\\e[2Jmine":\n  switches: [leader]\n')
    done = cli("evaluate", "--config-dir", ".", "arm=mine", "seeds=0", "depth=1", f"store={store}")
    assert "2Jmine" in done.out
    assert "\x1b" not in done.out + done.err
