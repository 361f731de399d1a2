import textwrap
from pathlib import Path

import pytest
import yaml


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Saves NAME.py and the player NAME in the working folder, and returns the keys for a game."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own" / "player").mkdir(parents=True)

    def write(name, code, **file):
        Path(f"{name}.py").write_text(textwrap.dedent(code))
        usual = {} if "command" in file else {"kind": "python", "function": f"{name}:decide"}
        Path(f"own/player/{name}.yaml").write_text(
            yaml.safe_dump({"kind": "process"} | usual | file)
        )
        return {"player": name, "config_dir": "own"}

    return write
