import subprocess
import sys

import pytest

from ntuple.report.comparisons import (
    show_comparisons,
    show_diagnostics,
    show_table,
    show_verdicts,
)
from ntuple.report.result_tables import DIAGNOSTICS, agreement_table, caveats
from ntuple.report.terminal import plain_console

RUN = "0123456789abcdef" * 2
ESTIMATES = {
    key: {"mean": mean, "low": mean - 0.1, "high": mean + 0.1}
    for key, mean in {"effect": 0.256, "raw_effect": 0.3, "own_gain": 0.2, "seating": 0.0}.items()
}
ROW = {
    **ESTIMATES,
    **{"run": RUN, "lineup": "builders", "games": 16_000, "changed_games": 4_000, "capped": 0},
    **{"rare": True, "decisive_seeds": 25, "cost_ratio": 1.0, "time_ratio": 1.0},
    **{"p_value": 1e-9, "p_holm": 0.5, "verdict": "inconclusive", "nominal": True},
    "label": "tables 0123abcd vs hand",
    "diagnostics": {
        column.key: {"arm": 0.5, "baseline": None}
        for columns in DIAGNOSTICS.values()
        for column in columns
    },
}


@pytest.mark.parametrize("lineup", ["builders", "retaliators"])
@pytest.mark.parametrize(("show", "last"), [(show_comparisons, RUN), (show_verdicts, "1.00x")])
def test_results_fit_100_columns_and_lose_no_figure(capsys, show, last, lineup):
    show([ROW, {**ROW, "label": "block_leader", "lineup": lineup}], plain_console())
    lines = capsys.readouterr().out.splitlines()
    assert max(map(len, lines)) <= 100
    own = " ".join(line for line in lines if line.startswith("block_leader"))
    cells = ["+0.256 (+0.156, +0.356)", "+0.300 (+0.2", "+0.200 (+0.1", "+0.000 (-0.1", "16,000"]
    assert all(cell in own for cell in (*cells, lineup, last))


def test_luck_is_said_to_be_subtracted_only_where_it_was(capsys):
    for effect, said in ((ROW["effect"], True), (ROW["raw_effect"], False)):
        show_comparisons([{**ROW, "effect": effect}], plain_console())
        assert ("luck subtracted" in capsys.readouterr().out) == said


def test_diagnostics_stand_beside_the_baselines(capsys):
    show_diagnostics(ROW, plain_console())
    lines = capsys.readouterr().out.splitlines()
    assert ["This", "seat", "50.0%", "n/a"] in [line.split() for line in lines]
    assert max(map(len, lines)) <= 100


def test_a_small_sample_is_not_called_a_small_effect():
    (note,) = caveats([ROW])
    assert "small sample" in note and "builders (25)" in note
    assert "effect" not in note


def test_inconclusive_verdicts_are_no_replication(capsys):
    pairs = [("adopt", "adopt"), ("adopt", "inconclusive"), ("inconclusive", "inconclusive")]
    rows = [
        {"arm": "need", "lineup": "x", "verdicts": {"a": a, "b": b}, "holds": a == b}
        for a, b in pairs
    ]
    show_table(agreement_table(rows, {"a": "a", "b": "b"}), plain_console())
    lines = [line for line in capsys.readouterr().out.splitlines() if line.startswith("need")]
    assert [line.split(maxsplit=4)[-1].strip() for line in lines] == ["yes", "no", "nothing shown"]
    assert agreement_table(rows, {"a": "a", "b": "b"}).csv().endswith("True\n")


def test_evaluate_does_not_import_matplotlib():
    code = "import sys, ntuple.stages.evaluation.evaluate; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
