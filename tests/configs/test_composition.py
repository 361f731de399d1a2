import subprocess
import sys

import pytest

from ntuple.configs.commands import COMMANDS, load_command
from ntuple.configs.composition import compose
from ntuple.defaults import CONFIG_FOLDER
from ntuple.leaves.hand import HandLeaf
from ntuple.stages.framework.arms import armed_search, search_settings
from ntuple.stages.framework.command import split
from ntuple.stages.learning.recipe import Recipe


def options(group):
    return sorted(path.stem for path in (CONFIG_FOLDER / group).glob("*.yaml"))


def checked(command, *overrides, folder=None):
    return split(load_command(command).config, compose(command, overrides, folder))[0]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_and_a_config(cli, command):
    assert command in cli("--help").out
    shown = cli(command, "--help").out
    assert COMMANDS[command].summary in shown
    assert "format: text" in shown
    assert "hydra:" not in shown
    assert "format: json" in cli(command, "--cfg", "job", "format=json").out
    assert load_command(command).config.model_config["extra"] == "forbid"


def test_there_is_one_help(cli):
    assert cli("selfplay", "games=77", "--help").out == cli("selfplay", "-h").out


def test_help_and_the_refusal_of_a_typo_import_nothing_slow():
    typos = [
        "evaluate seds=0",
        "evaluate +typo=1",
        "evaluate ++rules.seats=5",
        "evaluate search.wrlds=8",
        "evaluate arm=[need,leeder]",
        "run curve.gaems=5",
        "run generation.td.lambda=0.5",
    ]
    script = (
        "import sys; from ntuple.cli.main import dispatch; "
        f"print([dispatch(line.split()) for line in ['run --help', *{typos}]]); "
        "print({'hydra', 'mlflow', 'numba', 'pandas'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.splitlines()[-2:] == [str([0] + [2] * len(typos)), "set()"], done.stderr
    assert "Unknown key 'search.wrlds'. Did you mean worlds?" in done.stderr


@pytest.mark.parametrize("preset", options("preset"))
def test_every_preset_spells_out(preset):
    recipe = Recipe(checked("run", f"preset={preset}"))
    generations = range(len(recipe.generations))
    assert len({recipe.selfplay(number, None).seed for number in generations}) == len(generations)


@pytest.mark.parametrize("arm", options("arm"))
def test_every_arm_but_the_baseline_changes_the_player(arm):
    config = checked("evaluate", f"arm={arm}")
    leaf, settings = HandLeaf(), search_settings(config.search, config.depth)
    assert list(config.arm) == [arm]
    unchanged = armed_search(config.arm, leaf, settings) == armed_search({}, leaf, settings)
    assert unchanged == (arm == "baseline")


@pytest.mark.parametrize("lineup", options("lineup"))
def test_every_lineup_has_its_files_name(lineup):
    assert checked("evaluate", f"lineup={lineup}").lineup.name == lineup


def test_arms_combine():
    config = checked("evaluate", "arm=[need,block_leader,counts_only]")
    player = armed_search(config.arm, HandLeaf(), search_settings(config.search, 2))
    assert set(player.switches) == {"need", "block_leader"}
    assert player.settings.belief == "counts"


def test_generations_repeat_and_override_the_defaults():
    entries = "generations=[{repeat:2,games:1e2,trading:false},{window:2,lam:0.25,explore:0.5}]"
    recipe = Recipe(checked("run", "preset=smoke", entries, "generation.games=7", "arms=[]"))
    played = [recipe.selfplay(number, "hand") for number in (1, 2, 3)]
    assert [(each.games, each.rules.trading) for each in played] == [(100, False)] * 2 + [(7, True)]
    assert played[2].search["explore"] == 0.5
    last = recipe.train(3, ["a", "b", "c", "d"], "e")
    assert (last.data, last.td["lam"]) == (["c", "d"], 0.25)
    assert [each.control_leaf for each in recipe.comparisons("e")] == ["hand"]


def test_a_users_yaml_may_have_a_byte_order_mark_and_crlf(cli, store, tmp_path):
    (tmp_path / "mine" / "arm").mkdir(parents=True)
    text = "\ufeffcalm:\r\n  switches: [need]\r\n  hand: {aggression: 0.5}\r\n"
    (tmp_path / "mine" / "arm" / "calm.yaml").write_bytes(text.encode())
    keys = ("leaf=hand", "arm=calm", "seeds=0", "depth=1", f"store={store}")
    assert cli.json("evaluate", "--config-dir", "mine", *keys)["arm"] == "calm"
    assert checked("evaluate", "arm=calm", folder=tmp_path / "mine").arm["calm"].hand


def test_a_users_preset_may_have_a_byte_order_mark(tmp_path):
    (tmp_path / "preset").mkdir()
    text = (CONFIG_FOLDER / "preset" / "smoke.yaml").read_text().replace("smoke", "mine")
    (tmp_path / "preset" / "mine.yaml").write_text(text, "utf-8-sig", newline="\r\n")
    config = checked("run", "preset=mine", "builders.lam=1", "generations.0.lam=0", folder=tmp_path)
    assert config.name == "mine"
    assert [generation.lam for generation in Recipe(config).generations] == [1, 0]


def test_a_folder_that_hides_a_key_is_named(cli, tmp_path):
    (tmp_path / "data").mkdir()
    assert "folder data" in cli.refused("train", "--config-dir", ".", "data=abc")


def test_a_run_that_yaml_reads_as_a_number_is_refused(cli, tmp_path):
    (tmp_path / "mine" / "saved").mkdir(parents=True)
    (tmp_path / "mine" / "saved" / "a.yaml").write_text("# @package _global_\nleaf: 00123456\n")
    assert "quotes" in cli.refused("evaluate", "--config-dir", "mine", "+saved=a")
