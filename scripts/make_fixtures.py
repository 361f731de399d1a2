"""Write this version's leaf, games and store to tests/fixtures/VERSION, with what they hold.

Usage: .venv/bin/python scripts/make_fixtures.py
"""

import json
import shutil
import sqlite3
import tempfile
from contextlib import chdir, closing
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

import ntuple
from ntuple.configs.composition import compose
from ntuple.leaves.features.catalogue import FEATURES
from ntuple.stages.browse.play import COMMAND as PLAY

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
    "player/bot.yaml": "{kind: python, function: 'bot:decide', pure: true}",
    "bot.py": "def decide(seen):\n    return seen.legal_actions[0]\n",
}
SHORT_GAMES = {"points_to_win": 7}
TURNS = (0, 12, 24)
FIXTURES = Path(__file__).parents[1] / "tests" / "fixtures"


def make(out: Path, scratch: Path) -> None:
    for name, text in CONFIGS.items():
        (scratch / name).parent.mkdir(exist_ok=True)
        (scratch / name).write_text(text)
    store = scratch / "mlruns"
    keys = {"store": store, "config_dir": scratch, "rules": SHORT_GAMES, "depth": 1}
    keys["search"] = "v2"
    sizes = {"builders": {"games": 8}, "generations": [], "hand_seeds": None, "curve": {"games": 0}}
    pipeline = ntuple.run(preset="smoke", layout="tiny", arms=["leader"], **sizes, **keys)
    study = ntuple.study("tiny", leaf=pipeline.leaf, **keys)
    ntuple.promote(pipeline.leaf, "best", store=store)

    played = ntuple.runs(stage="selfplay", store=store).runs[0].run
    gate = {"games": 8, "gate": {"seeds": 2}, "steps": [0.0001]}
    ntuple.improve(pipeline.leaf, rounds=1, store=store, **gate)
    ntuple.ladder([pipeline.leaf, "hand"], seeds="0-1", **keys)
    ntuple.positions(played, keep=0.01, store=store)

    bot = {"player": "bot", "config_dir": scratch, "rules": {"turn_cap": 8}, "workers": 1}
    bots_games = ntuple.selfplay(games=1, store=store, **bot)
    quick = {"leaf": "best", "search": "v2", "rollouts": 2, "checks": 2, "horizon": 2, "shown": 1}
    review = ntuple.review(played, games=1, seat=0, store=store, **quick)
    grade = ntuple.grade(review.run, ["best"], store=store)
    record = json.loads((FIXTURES / "table-1" / "0.json").read_text())["record"]
    table = compose("play", ["player=eta", "judge=v2", f"store={store}"], None)
    PLAY.run(table | {"record": record}, quiet=True)

    runs = ntuple.runs(store=store, limit=None).runs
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
        "results": {row.run: row.result for row in runs},
        "bot": bots_games.run,
        "grades": {row.leaf: row.loss.mean for row in grade.rows},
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


if __name__ == "__main__":
    folder = FIXTURES / version("ntuple")
    folder.mkdir(parents=True)  # fails if this version has its fixtures already
    with tempfile.TemporaryDirectory() as temporary, chdir(temporary):
        make(folder, Path(temporary))
