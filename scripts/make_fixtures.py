"""Write this version's leaves, games and store to tests/fixtures/VERSION, with what they hold.

Usage: .venv/bin/python scripts/make_fixtures.py
"""

import json
import shutil
import sqlite3
import tempfile
from contextlib import closing
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

import ntuple
from ntuple.arena.play import play_games
from ntuple.game.rules import Rules
from ntuple.leaves.features.catalogue import FEATURES
from ntuple.leaves.file import SHIPPED
from ntuple.players.builders import Builder

CONFIGS = {
    # Every feature, so that one which changes its meaning changes the recorded chances.
    "layout/tiny.yaml": json.dumps(
        {"hex_windows": False, "tuples": [["pips", "wait"], *([name] for name in FEATURES)]}
    ),
    "protocol/tiny.yaml": """
defaults: [/arm@arms: [leader], /lineup@lineups.builders: builders, _self_]
name: tiny
stages: [{name: main, seeds: 2-3}]
adoption: {gain: 0.03, cost: 1.25}
""",
}
SHORT_GAMES = {"points_to_win": 7}
TURNS = (0, 12, 24)
NET_TURN = 40


def make(out: Path, scratch: Path) -> None:
    for name, text in CONFIGS.items():
        (scratch / name).parent.mkdir()
        (scratch / name).write_text(text)
    store = scratch / "mlruns"
    keys = {"store": store, "config_dir": scratch, "rules": SHORT_GAMES, "depth": 1}
    sizes = {"builders": {"games": 8}, "generations": [], "hand_seeds": None, "curve": {"games": 0}}
    pipeline = ntuple.run(preset="smoke", layout="tiny", arms=["leader"], **sizes, **keys)
    study = ntuple.study("tiny", leaf=pipeline.leaf, **keys)
    ntuple.promote(pipeline.leaf, "best", store=store)

    played = ntuple.runs(stage="selfplay", store=store).runs[0].run
    gate = {"games": 8, "gate": {"seeds": 2}, "steps": [0.0001]}
    ntuple.improve(pipeline.leaf, rounds=1, store=store, **gate)
    ntuple.ladder([pipeline.leaf, "hand"], seeds="0-1", **keys)
    ntuple.positions(played, keep=0.01, store=store)

    runs = ntuple.runs(store=store).runs
    games, leaf = out / "games.parquet", out / "leaf.safetensors"
    shutil.copyfile(store / "artifacts" / played / "artifacts" / "games" / "00000.parquet", games)
    ntuple.export(pipeline.leaf, leaf, store=store).card.unlink()
    positions = [ntuple.load_game(games, turn=turn, leaf=leaf) for turn in TURNS]
    facts = {
        "runs": {row.run: row.stage for row in runs},
        "games_sha256": ntuple.resume(played, store=store).sha256,
        "leaf_sha256": pipeline.sha256,
        "positions": [
            {"turn": game.turn, "points": game.points, "chances": game.win_chances()}
            for game in positions
        ],
        "effects": {
            result.run: asdict(result.effect)
            for result in (*pipeline.comparisons, ntuple.resume(study.rows[0].runs[0], store=store))
        },
    }
    (out / "facts.json").write_text(json.dumps(facts, indent=1) + "\n")

    shutil.rmtree(store / "locks")
    with closing(sqlite3.connect(store / "mlflow.db")) as database:
        database.execute("VACUUM")  # free pages may hold this machine's paths
    shutil.make_archive(str(out / "store"), "zip", store)


def keep_net(out: Path) -> None:
    """The shipped net, and its chances in a position of a game with the usual rules."""
    net = ntuple.load_leaf(shutil.copyfile(SHIPPED["neural"], out / "net.safetensors"))
    games = play_games(Rules(), [Builder()] * Rules().players, [0])
    games.write(out / "net_game.parquet")
    chances = ntuple.load_game(out / "net_game.parquet", turn=NET_TURN, leaf=net).win_chances()
    facts = {"sha256": net.sha256, "turn": NET_TURN, "chances": chances}
    (out / "net.json").write_text(json.dumps(facts, indent=1) + "\n")


if __name__ == "__main__":
    folder = Path(__file__).parents[1] / "tests" / "fixtures" / version("ntuple")
    folder.mkdir(parents=True)  # fails if this version has its fixtures already
    with tempfile.TemporaryDirectory() as temporary:
        make(folder, Path(temporary))
    keep_net(folder)
