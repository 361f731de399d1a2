"""Write tests/fixtures/bundle-FORMAT/bundle.zip: tables with a user's feature, against `default`.

Usage: .venv/bin/python scripts/make_bundle_fixture.py
"""

import tempfile
from contextlib import chdir
from pathlib import Path

import ntuple
from ntuple.stages.reproduction.archive import BUNDLE_FORMAT

FEATURE = "def roads(view):\n    return view.roads(view.me)\n"
LAYOUT = {
    "features": {"my_roads": {"function": "my_features:roads", "edges": [3, 6]}},
    "tuples": [["points"], ["my_roads"]],
}

if __name__ == "__main__":
    folder = Path(__file__).resolve().parents[1] / "tests" / "fixtures" / f"bundle-{BUNDLE_FORMAT}"
    folder.mkdir()  # fails if this format has its fixture already
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        Path("my_features.py").write_text(FEATURE)
        Path("layout").mkdir()
        Path("layout/mine.yaml").write_text(repr(LAYOUT))
        games = ntuple.selfplay(games=20, trading=False)
        tables = ntuple.train(games.run, layout="mine", config_dir=".", curve={"games": 0})
        keys = {"search": "v2", "depth": 1, "trading": False, "seeds": "0-1"}  # a search that stays
        result = ntuple.evaluate(leaf=tables.run, control_leaf="default", **keys)
        ntuple.export(result.run, folder / "bundle.zip")
