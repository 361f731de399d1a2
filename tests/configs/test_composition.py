import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from ntuple.configs.commands import COMMANDS, load_command
from ntuple.configs.composition import compose
from ntuple.configs.outline import options
from ntuple.stages.framework.command import split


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
    assert "Unknown key 'typo'" in cli.refused(command, "+typo=1")


def test_help_gives_each_command_one_job(cli):
    _, *jobs, _ = cli("--help").out.split("\n\n")
    assert not any(job.startswith("Other") for job in jobs)
    assert sorted(line.split()[0] for job in jobs for line in job.splitlines()[1:]) == [*COMMANDS]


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


@pytest.mark.parametrize("lineup", options("lineup"))
def test_every_lineup_has_its_files_name(lineup):
    assert checked("evaluate", f"lineup={lineup}").lineup.name == lineup


def test_threads_may_compose_at_once():
    with ThreadPoolExecutor(4) as pool:
        games = pool.map(lambda n: compose("selfplay", [f"games={n}"])["games"], range(4))
    assert list(games) == [0, 1, 2, 3]


def test_a_dictionary_changes_a_groups_keys():
    rules = checked("evaluate", "rules={trading:false,players:3}").rules
    assert (rules.trading, rules.players, rules.points_to_win) == (False, 3, 10)


def test_a_users_yaml_may_have_a_byte_order_mark_and_crlf(cli, store, tmp_path):
    (tmp_path / "mine" / "arm").mkdir(parents=True)
    text = "\ufeffcalm:\r\n  switches: [need]\r\n  hand: {aggression: 0.5}\r\n"
    (tmp_path / "mine" / "arm" / "calm.yaml").write_bytes(text.encode())
    keys = ("leaf=hand", "arm=calm", "seeds=0", "depth=1", f"store={store}")
    assert cli.json("evaluate", "--config-dir", "mine", *keys)["arm"] == "calm"
    assert checked("evaluate", "arm=calm", folder=tmp_path / "mine").arm["calm"].hand


def test_a_folder_that_hides_a_key_is_named(cli, tmp_path):
    (tmp_path / "data").mkdir()
    assert "folder data" in cli.refused("train", "--config-dir", ".", "data=abc")


def test_a_run_that_yaml_reads_as_a_number_is_refused(cli, tmp_path):
    (tmp_path / "mine" / "saved").mkdir(parents=True)
    (tmp_path / "mine" / "saved" / "a.yaml").write_text("# @package _global_\nleaf: 00123456\n")
    assert "quotes" in cli.refused("evaluate", "--config-dir", "mine", "+saved=a")
