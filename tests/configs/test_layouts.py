import pytest

from ntuple.configs.layouts import load_layout
from ntuple.defaults import shipped_config
from ntuple.errors import UserError


@pytest.fixture
def load(tmp_path):
    def write_and_load(**texts):
        (tmp_path / "layout").mkdir()
        for name, text in texts.items():
            (tmp_path / "layout" / f"{name}.yaml").write_text(text, encoding="utf-8-sig")
        return load_layout("mine", [tmp_path])

    return write_and_load


def test_a_layout_adds_to_all_that_it_extends(load):
    layout = load(
        mine="extends: older\nfeatures: {b: 3}\ntuples: [[points], [b]]",
        older="extends: small\nhex_windows: true\nfeatures: {a: 1, b: 2}\ntuples: [[a]]",
    )
    tuples = [*shipped_config("layout", "small")["tuples"], ["a"], ["b"]]
    assert layout == {"hex_windows": True, "tuples": tuples, "features": {"a": 1, "b": 3}}


@pytest.mark.parametrize(
    ("older", "cause"),
    [
        ("extends: mine", "mine -> older -> mine"),
        ("extends: standrad", "Did you mean standard"),
        ("- [points]", r"older\.yaml, line 1: a config is made of keys"),
    ],
)
def test_a_bad_base_is_named(load, older, cause):
    with pytest.raises(UserError, match=cause):
        load(mine="extends: older", older=older)
