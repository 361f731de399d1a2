import pytest

from ntuple.errors import UserError
from ntuple.game.rules import Rules
from ntuple.leaves.file import SHIPPED, shipped_leaf
from ntuple.sources.leaves import find_leaf, usual_leaf
from ntuple.store.store import Store


def test_a_recorded_shipped_leaf_keeps_its_meaning_after_its_name_moves(tmp_path, monkeypatch):
    store = Store(str(tmp_path))
    monkeypatch.setitem(SHIPPED, "default", SHIPPED["v1"])
    recorded = find_leaf(store, "default").reference
    monkeypatch.setitem(SHIPPED, "default", SHIPPED["v1_neural"])
    found = find_leaf(store, recorded)
    assert found.leaf is shipped_leaf("v1") is not find_leaf(store, "default").leaf
    assert (found.reference, found.label) == (recorded, "default")
    with pytest.raises(UserError, match="does not ship"):
        find_leaf(store, "default@0123456789ab")


def test_a_damaged_shipped_leaf_is_named_and_not_replaced_by_a_weaker_one(tmp_path, monkeypatch):
    (cut := tmp_path / "cut.safetensors").write_bytes(SHIPPED["default"].read_bytes()[:1000])
    monkeypatch.setitem(SHIPPED, "default", cut)
    with pytest.raises(UserError, match=r"cut\.safetensors is damaged"):
        usual_leaf(Rules())
