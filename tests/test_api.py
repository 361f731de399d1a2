import ast
import inspect
import pickle
from pathlib import Path

import pytest

import ntuple


@pytest.mark.parametrize("keys", [{"gaems": 5}, {"rules": {"gaems": 5}}])
def test_an_unknown_keyword_is_the_users_error(keys, tmp_path):
    with pytest.raises(ntuple.UserError, match="gaems"):
        ntuple.selfplay(store=tmp_path, **keys)


def test_every_public_name_exists():
    assert all(callable(getattr(ntuple, name)) for name in ntuple.__all__)


def test_a_function_tells_its_keys_and_its_result():
    signature = inspect.signature(ntuple.write_report)
    assert list(signature.parameters)[:2] == ["run", "out"]
    assert signature.parameters["out"].default is None
    assert signature.return_annotation.__name__ == "ReportResult"
    assert "half_width: 0.01" in ntuple.power.__doc__
    assert pickle.loads(pickle.dumps(ntuple.power)) is ntuple.power
    with pytest.raises(TypeError, match="alias"):
        ntuple.promote("abc")


def test_the_stub_for_type_checkers_is_true():
    stub = ast.parse(Path(ntuple.__file__).with_suffix(".pyi").read_text())
    for node in stub.body:
        if isinstance(node, ast.FunctionDef) and node.name != "__getattr__":
            signature = inspect.signature(getattr(ntuple, node.name))
            keys = [key.arg for key in node.args.args]
            assert [*keys, "config_dir"] == list(signature.parameters)[: len(keys) + 1]
            assert node.returns.id == signature.return_annotation.__name__


def test_a_loaded_leaf_where_a_name_is_due_is_refused(tmp_path):
    with pytest.raises(ntuple.UserError, match="its alias or its file"):
        ntuple.evaluate(leaf=ntuple.load_leaf("v1"), store=tmp_path)
