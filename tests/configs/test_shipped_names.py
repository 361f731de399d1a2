import shutil

import pytest

from ntuple.configs.composition import compose
from ntuple.configs.shipped_names import check_name_is_free
from ntuple.configs.sweeps import find_sweep
from ntuple.defaults import CONFIG_FOLDER
from ntuple.errors import UserError


@pytest.fixture
def write(tmp_path):
    def write(name, text="depth: 1\n"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)

    return write


@pytest.mark.parametrize(
    ("file", "line"),
    [
        ("layout/small.yaml", "train data=abc layout=small"),
        ("layout/small.yml", "train data=abc layout=small"),
        ("layout/small.yaml", "train data=abc layout=mine"),
        ("arm/need.yaml", "evaluate arm=[leader,need]"),
        ("arm/need.yaml", "evaluate -m arm=leader,need"),
        ("arm/leader.yaml", "study protocol=published"),
        ("player/fast.yaml", "evaluate control_player=fast"),
        ("player/fast.yaml", "ladder entrants=[eta,fast]"),
        ("player/fast.yaml", "selfplay player=fast --cfg job"),
        ("search/v1.yaml", "selfplay player=v1"),
        ("protocol/decisive.yaml", "study protocol=decisive"),
        ("rules/default.yaml", "selfplay"),
        ("selfplay.yaml", "selfplay"),
    ],
)
def test_a_file_that_a_shipped_one_would_hide_is_refused(cli, write, file, line):
    write("layout/mine.yaml", "extends: small\n")
    write(file)
    command, *rest = line.split()
    message = cli.refused(command, "--config-dir", ".", *rest)
    assert f"{file} has the name of the shipped config" in message


def test_a_clash_stops_only_what_uses_the_name(write, tmp_path):
    write("player/fast.yaml")
    assert compose("selfplay", ["player=eta"], tmp_path)["player"]["name"] == "eta"
    with pytest.raises(UserError, match=r"my_fast\.yaml"):
        compose("selfplay", ["player=fast"], tmp_path)
    assert compose("selfplay", ["player=fast"])["player"]["name"] == "fast"


def test_an_unchanged_copy_is_no_clash(tmp_path):
    copy = shutil.copytree(CONFIG_FOLDER, tmp_path / "conf")
    assert compose("evaluate", ["arm=need"], copy) == compose("evaluate", ["arm=need"])


def test_a_command_writes_no_file_that_would_be_hidden(tmp_path):
    check_name_is_free("player", tmp_path / "player" / "small.yaml")
    with pytest.raises(UserError, match="shipped config layout/small"):
        check_name_is_free("layout", tmp_path / "layout" / "small.yaml")


def test_two_arms_of_one_name_are_not_merged(write, tmp_path):
    write("arm/mine.yaml", "leader: {switches: [need]}\n")
    with pytest.raises(UserError, match="both call their arm leader"):
        compose("evaluate", ["arm=[mine,leader]"], tmp_path)
    jobs = find_sweep("evaluate", ["arm=mine,leader"], tmp_path, multirun=True).jobs
    assert [job["arm"]["leader"]["switches"] for job in jobs] == [["need"], ["leader"]]

    write("arm/more.yaml", "defaults: [leader, _self_]\nleader: {search: {roads: 1}}\n")
    built_on = compose("evaluate", ["arm=more"], tmp_path)["arm"]
    assert built_on == {"leader": {"switches": ["leader"], "search": {"roads": 1}}}
