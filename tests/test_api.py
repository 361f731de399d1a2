import re
from pathlib import Path

import pytest

import ntuple

DOCS = Path(__file__).parents[1] / "docs"


def test_the_documented_example_runs(new_store, tmp_path, monkeypatch):
    monkeypatch.chdir(new_store(tmp_path / "mlruns").parent)
    (example,) = re.findall(r"```python\n(.*?)```", (DOCS / "commands.md").read_text(), re.DOTALL)
    names = {}
    exec(example, names)
    assert (names["result"].arm, names["result"].games) == ("need+threat", 32)
    assert ntuple.runs().frame()["stage"].tolist() == ["selfplay", "train", "evaluate"]


@pytest.mark.parametrize("keys", [{"gaems": 5}, {"rules": {"gaems": 5}}])
def test_an_unknown_keyword_is_the_users_error(keys, tmp_path):
    with pytest.raises(ntuple.UserError, match="gaems"):
        ntuple.selfplay(store=tmp_path, **keys)


def test_every_public_name_exists():
    assert all(callable(getattr(ntuple, name)) for name in ntuple.__all__)
