import csv
import io
from html import escape

import pytest
from markdown_it import MarkdownIt

from ntuple.report.markdown import escape_markdown
from ntuple.report.table import INTERVAL, Column, Table

COLUMNS = [Column("arm", "Arm"), Column("effect", "Effect", "{:+z.3f}", INTERVAL)]
EFFECT = {"mean": -0.0125, "low": -0.03, "high": 0.005}


def read(table):
    """Bare cells come back as numbers, and quoted ones as text."""
    return list(csv.reader(io.StringIO(table.csv(), newline=""), quoting=csv.QUOTE_NONNUMERIC))


@pytest.mark.parametrize(
    "name", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", "  =1", "\uff1d1", "\u200b=1"]
)
def test_text_never_starts_a_formula_and_numbers_stay_numbers(name):
    table = Table("t", "", [*COLUMNS, Column(name, "")], [{"arm": name, "effect": EFFECT}])
    assert read(table) == [
        ["arm", "effect", "effect_low", "effect_high", f"'{name}"],
        [f"'{name}", -0.0125, -0.03, 0.005, ""],
    ]


@pytest.mark.parametrize("name", ["need+threat", 'a",=1', "a\n=1", "a;=1", "\u00e9\u5f37"])
def test_other_text_is_kept_in_one_quoted_cell(name):
    assert read(Table("t", "", COLUMNS, [{"arm": name, "effect": EFFECT}]))[1][0] == name


@pytest.mark.parametrize(
    "name",
    ["a|b", "a\\|b", "<img src=x>", "![a](b)", "*a* _b_ __c__ ~~d~~ `e`", "&amp;", "a\n# b", "a #"],
)
def test_markdown_shows_text_as_it_is(name):
    table = Table("t", name, [Column("arm", name), COLUMNS[1]], [{"arm": name, "effect": EFFECT}])
    page = MarkdownIt().enable(["table", "strikethrough"]).render(table.markdown())
    shown = escape(name.replace("\n", " "))
    for tag in ("h2", "th", "td"):
        assert f"<{tag}>{shown}</{tag}>" in page
    assert ">-0.013 (-0.030, +0.005)</td>" in page


def test_a_tiny_p_value_is_not_shown_as_zero():
    column = Column("p", "p", "{:.3f}", least=0.001)
    assert [column.show({"p": p})[0] for p in (1e-9, 0.0012, None)] == ["<0.001", "0.001", "n/a"]


def test_markdown_disarms_githubs_extras_and_leaves_plain_names_alone():
    assert escape_markdown("$x$ :tada: www.a.b http://a") == r"\$x\$ \:tada: www\.a.b http\://a"
    assert escape_markdown("block_leader+need: 0-63") == "block_leader+need: 0-63"


def test_latex_has_the_figures_with_true_minus_signs():
    rows = [{"arm": "block_leader", "effect": EFFECT}]
    assert Table("t", "Effects", COLUMNS, rows, "95%\n\\input{a}").latex().splitlines() == [
        "% Effects",
        r"% 95\% \textbackslash{}input\{a\}",
        "% It needs the package booktabs.",
        r"\begin{tabular}{lr}",
        r"\toprule",
        r"Arm & Effect \\",
        r"\midrule",
        r"block\_leader & $-$0.013 ($-$0.030, +0.005) \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]


@pytest.mark.parametrize(
    ("name", "written"),
    [
        (r"\input{a} ^^5c", r"\textbackslash{}input\{a\} \textasciicircum{}\textasciicircum{}5c"),
        ("$a$ & #1 ~ 5%", r"\$a\$ \& \#1 \textasciitilde{} 5\%"),
        ("[a] *b", "{[}a] {*}b"),
        ("<a|b>", r"\textless{}a\textbar{}b\textgreater{}"),
        ("a---b !` ''", "a-{}-{}-b !{`} '{}'"),
        ("a\n\nb\x1b", r"a b\textbackslash{}x1b"),
    ],
)
def test_latex_shows_text_as_it_is(name, written):
    table = Table("t", "", [Column("arm", name)], [{"arm": name}])
    assert table.latex().splitlines().count(rf"{written} \\") == 2
