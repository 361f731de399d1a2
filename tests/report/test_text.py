from markdown_it import MarkdownIt

from ntuple.report.leaf_card import leaf_card
from ntuple.report.lineage_tree import tree_lines
from ntuple.report.progress import Progress
from ntuple.report.terminal import plain_console, show_long_table, table

MARKUP = "[/bold] :smile: <b>|*x*"


def test_users_text_stays_text(capsys):
    plain_console().print(table([MARKUP], [[MARKUP]]))
    Progress().say(MARKUP)
    out, err = capsys.readouterr()
    assert (out.count(MARKUP), err.count(MARKUP)) == (2, 1)
    card = leaf_card(MARKUP, {"name": MARKUP}, {"config": {"init": MARKUP}})
    page = MarkdownIt().enable("table").render(card)
    assert page.count("[/bold] :smile: &lt;b&gt;|*x*") == 3


def test_escape_codes_are_spelt_out(capsys, monkeypatch):
    name, spelt = "a\x1b]0;b\x07\x9b2J", r"a\x1b]0;b\x07\x9b2J"
    plain_console().print(table([name], [[name]]), f"{name}\nnext")
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    progress = Progress()
    progress.say(name)
    with progress.task(name, 1, "games"):
        pass
    out, err = capsys.readouterr()
    assert (out.count(spelt), out.endswith("\nnext\n")) == (3, True)
    assert err.count(spelt) >= 2
    assert "\x1b]" not in out + err and "\x9b" not in out + err


def test_a_long_table_fits_a_terminal_and_keeps_one_line_a_row_in_a_pipe(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "20")
    headings, rows = ("run", "cpu", "name"), [("a" * 12, "1 s", "{first}"), ("b" * 12, "2 s", "")]
    show_long_table(headings, rows, plain_console(force_terminal=True))
    assert capsys.readouterr().out.splitlines() == [
        "run           cpu",
        "    name",
        "─" * 17,
        "aaaaaaaaaaaa  1 s",
        "    {first}",
        "bbbbbbbbbbbb  2 s",
    ]
    show_long_table(headings, rows, plain_console(force_terminal=False))
    assert capsys.readouterr().out.splitlines()[2] == "aaaaaaaaaaaa  1 s  {first}"


def test_a_tree_draws_a_shared_ancestor_once_and_marks_its_other_place():
    edges = {
        "a": [("b", "init"), ("c", "data")],
        "b": [("c", "data"), ("d", "data")],
        "c": [("e", "leaf")],
    }
    assert list(tree_lines("a", edges, {name: name.upper() for name in "abcde"})) == [
        "A",
        "├─ init: B",
        "│  ├─ data: C [drawn in full elsewhere]",
        "│  └─ data: D",
        "└─ data: C",
        "   └─ leaf: E",
    ]


def test_a_long_chain_stays_on_the_screen():
    edges = {str(n): [(str(n + 1), "init")] for n in range(2000)}
    lines = list(tree_lines("0", edges, {str(n): str(n) for n in range(2001)}))
    assert len(lines) == 2001
    assert max(map(len, lines)) < 60
