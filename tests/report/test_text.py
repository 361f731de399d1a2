from markdown_it import MarkdownIt

from ntuple.report.leaf_card import leaf_card
from ntuple.report.lineage_tree import tree_lines
from ntuple.report.progress import Progress
from ntuple.report.terminal import plain_console, table

MARKUP = "[/bold] :smile: <b>|*x*"


def test_users_text_stays_text(capsys):
    plain_console().print(table([MARKUP], [[MARKUP]]))
    Progress().say(MARKUP)
    out, err = capsys.readouterr()
    assert (out.count(MARKUP), err.count(MARKUP)) == (2, 1)
    card = leaf_card(MARKUP, {"name": MARKUP}, {"config": {"init": MARKUP}})
    page = MarkdownIt().enable("table").render(card)
    assert page.count("[/bold] :smile: &lt;b&gt;|*x*") == 3


def test_a_tree_draws_a_shared_ancestor_once():
    edges = {"a": [("b", "init"), ("c", "data")], "b": [("c", "data"), ("d", "data")]}
    assert list(tree_lines("a", edges, {name: name.upper() for name in "abcd"})) == [
        "A",
        "├─ init: B",
        "│  └─ data: D",
        "└─ data: C",
    ]


def test_a_long_chain_stays_on_the_screen():
    edges = {str(n): [(str(n + 1), "init")] for n in range(2000)}
    lines = list(tree_lines("0", edges, {str(n): str(n) for n in range(2001)}))
    assert len(lines) == 2001
    assert max(map(len, lines)) < 60
