import io
import json
from pathlib import Path

from ntuple.arena.play import play_games
from ntuple.game.rules import Rules
from ntuple.players.builders import Builder

LOG = """\
{"event": "start", "players": ["[red]Zoë", "blue"]}
{"event": "gain", "player": "[red]Zoë", "cards": {"wheat": 3, "brick": 1}}
{"event": "steal", "player": "blue", "from": "[red]Zoë"}
"""


def test_a_file_and_a_stream_give_the_same_hands(cli, monkeypatch):
    Path("game.jsonl").write_text(LOG, encoding="utf-8")
    result = cli.json("track", "log=game.jsonl")
    assert (result["worlds"], result["exact"]) == (2, True)
    assert result["hands"]["blue"]["wheat"].items() >= {"min": 0, "max": 1, "mean": 0.75}.items()
    assert "[red]Zoë" in cli("track", "log=game.jsonl").out
    assert not cli.json("track", "log=game.jsonl", "max_worlds=1")["exact"]
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(LOG.encode()))))
    assert cli.json("track", "log=-") == result


def test_bad_logs_are_refused(cli):
    assert "Cannot read the log game.jsonl" in cli.refused("track", "log=game.jsonl")
    Path("game.jsonl").touch()
    assert "empty" in cli.refused("track", "log=game.jsonl")
    overspent = json.dumps({"event": "spend", "player": "blue", "cards": {"ore": 1}})
    Path("game.jsonl").write_text(LOG + overspent, encoding="utf-8")
    assert "line 4: blue cannot spend 1 ore" in cli.refused("track", "log=game.jsonl")


def test_a_file_of_games_is_exported_and_tracked(cli):
    play_games(Rules(players=3), [Builder()] * 3, [7, 8]).write(Path("games.parquet"))
    export = ("log", "data=games.parquet", "game=1", "seat=2")
    written = cli.json(*export, "out=game.jsonl")
    assert written["seed"] == 8
    assert cli(*export).out == Path("game.jsonl").read_text()
    result = cli.json("track", "log=game.jsonl")
    assert result["events"] == written["events"]
    assert all(cards["min"] == cards["max"] for cards in result["hands"]["white"].values())
    assert "overwrite=true" in cli.refused(*export, "out=game.jsonl")
    assert "games 0 to 1" in cli.refused("log", "data=games.parquet", "game=2")
    assert "seats 0 to 2" in cli.refused("log", "data=games.parquet", "seat=3")


def test_a_game_is_found_in_any_shard_of_a_run(cli, store, monkeypatch):
    monkeypatch.setattr("ntuple.stages.learning.selfplay.SHARD_GAMES", 2)
    run = cli.json("selfplay", "games=3", f"store={store}")["run"]
    logs = [cli.json("log", f"data={run}", f"game={game}", f"store={store}") for game in range(3)]
    assert [log["seed"] - logs[0]["seed"] for log in logs] == [0, 1, 2]
    assert "games 0 to 2" in cli.refused("log", f"data={run}", "game=3", f"store={store}")
