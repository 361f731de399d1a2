from pathlib import Path

import pytest

from ntuple.compiler import sources
from ntuple.compiler.sources import reachable_sources
from ntuple.game import moves


@pytest.mark.parametrize(
    ("statement", "reached"),
    [
        ("from ntuple.low.near import STEP", ["low/near"]),
        ("from ntuple.low import (  # why (and how)\n    near as close,\n)", ["low/near"]),
        ("from ntuple.low import STEP", ["low/__init__"]),
        ("import math, ntuple.far", ["__init__", "far"]),
        ("import ntuple.low.near as near", ["__init__", "low/__init__", "low/near"]),
        ("from . import near", ["low/near"]),
        ("from .near import *", ["low/near"]),
        ("from ..far import STEP", ["far"]),
        ("def late():\n    from ntuple import far", ["far"]),
        ("if TYPE_CHECKING:\n    from ntuple import far", []),
        ("'''\nfrom ntuple import far\n'''\nimport ntuples", []),
    ],
)
def test_every_form_of_import_is_followed(statement, reached, tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "_SOURCE_ROOT", tmp_path)
    package = tmp_path / "ntuple"
    (package / "low").mkdir(parents=True)
    for name in ("__init__", "far", "low/__init__", "low/near"):
        (package / f"{name}.py").write_text("STEP = 1\n")
    kernel = package / "low" / "kernel.py"
    kernel.write_text(statement)
    assert reachable_sources(kernel) == {kernel, *(package / f"{name}.py" for name in reached)}


def test_the_rules_reach_what_they_call_and_no_more():
    reached = {file.name for file in reachable_sources(Path(moves.__file__))}
    assert reached >= {"moves.py", "pieces.py", "roads.py", "geometry.py", "intrinsics.py"}
    assert "records.py" not in reached
