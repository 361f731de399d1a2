import base64
import hashlib
import re
import shutil
import warnings
from html.parser import HTMLParser
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
import yaml
from markdown_it import MarkdownIt
from yardstick import v1_tables

import ntuple
from ntuple.leaves.file import save_leaf
from ntuple.report.page_figure import BLUE, INK, MUTED, VERMILION, pdf
from ntuple.sources.leaf_history import card_of
from ntuple.stages.browse.report_page import gather_page
from ntuple.store.store import Store

ARM = "=1+1<script>alert('a')</script>|*b*"
LINEUP = '@"><img src=x onerror=alert(1)>'
NAME = "</title></pre><iframe> $\\frac$ {{ 7 * 7 }}"
LEAF = "-<u>[a](b)\u5f37.safetensors"
QUICK = {"depth": 1, "rules": {"trading": False}, "quiet": True}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.elements, self.texts = [], []
        self.feed(html)
        self.tags, self.text = {tag for tag, _ in self.elements}, "".join(self.texts)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.texts.append(text)


@pytest.fixture(scope="module")
def study(new_store, tmp_path_factory):
    """A study full of hostile names, and its report, made after the store was moved."""
    folder = tmp_path_factory.mktemp("private")
    origin = {"run": ARM, "name": LINEUP, "stage": "train", "cross_entropy": 1.25}
    save_leaf(v1_tables(), folder / LEAF, origin)
    protocol = {
        "name": NAME,
        "arms": {ARM: {"switches": ["leader"]}},
        "lineups": {LINEUP: {"name": LINEUP, "others": ["eta", "fast"]}},
        "stages": [{"name": NAME, "seeds": "0-2"}],
        "adoption": {"gain": 0.07, "cost": 1.25},
    }
    (folder / "protocol").mkdir()
    (folder / "protocol" / "mine.yaml").write_text(yaml.safe_dump(protocol))
    first, leaves = new_store(), ["hand", folder / LEAF]
    result = ntuple.study("mine", config_dir=folder, store=first, leaf=leaves, **QUICK)
    store = shutil.move(first, folder / "moved")
    copies = {"tables": folder / "t", "figures": folder / "f"}
    report = ntuple.write_report(result.run, folder / "a.html", store=store, **copies)
    page = Page(report.path.read_text("utf-8"))
    return SimpleNamespace(folder=folder, store=store, result=result, report=report, page=page)


def test_users_text_stays_text(study):
    markdown = MarkdownIt().enable("table").render
    everything = Page(
        markdown((study.report.path.parent / "t" / "agreement.md").read_text("utf-8"))
    )
    kept = Store(str(study.store))
    whole = Page(markdown(kept.artifacts(kept.find(study.report.run)).read_text("report.md")))
    for page in (study.page, everything, whole):
        assert not page.tags & {"img", "iframe", "u", "em"}
        assert all(name in page.text for name in (ARM, LINEUP, LEAF))
    assert "script" not in everything.tags | whole.tags
    assert [tag for tag, _ in study.page.elements].count("script") == 2  # the viewer and its data
    assert NAME in study.page.text
    assert NAME in whole.text
    assert "a" not in whole.tags
    for path in study.folder.glob("t/*.csv"):
        frame = pd.read_csv(path)
        cells = [*frame.columns, *frame.to_numpy(object).ravel()]
        assert not [c for c in cells if isinstance(c, str) and c.startswith(tuple("=+-@"))]


def test_the_page_needs_nothing_else_and_names_no_folder(study):
    html = study.report.path.read_text("utf-8")
    links = [each[key] for _, each in study.page.elements for key in ("href", "src") if key in each]
    assert all(link.startswith(("#", "data:")) for link in links)
    assert not re.search(r"https?:|url\(|@import", html)
    assert str(study.folder) not in html


def test_tables_hold_the_studys_figures(study):
    frame = pd.read_csv(study.folder / "t" / "results.csv")
    assert frame[["effect", "raw_effect_low", "p_holm", "verdict"]].to_numpy().tolist() == [
        pytest.approx([row.effect.mean, row.raw_effect.low, row.p_holm, row.verdict])
        for row in study.result.rows
    ]
    offered = {
        each["download"]: base64.b64decode(each["href"].partition(",")[2])
        for _, each in study.page.elements
        if "download" in each
    }
    protocol = hashlib.sha256(offered.pop("protocol.yaml")).hexdigest()
    assert protocol == study.result.protocol_sha256
    assert protocol in study.page.text
    assert offered == {path.name: path.read_bytes() for path in study.report.tables}


def test_the_forest_is_drawn_to_the_scale_of_its_two_lines(study):
    def places(strip, style):
        """The ends of the last line in that style, from the left."""
        ends = re.findall(rf'd="M (\S+) \S+ L (\S+) \S+ "[^>]*{style}', strip)[-1]
        return [float(end) for end in ends]

    strips = re.findall(r'class="plot" role="img".*?</svg>', study.report.path.read_text("utf-8"))
    for row, strip in zip(study.result.rows, strips, strict=True):
        zero, gain = places(strip, INK)[0], places(strip, VERMILION)[0]
        for colour, interval in ((BLUE, row.effect), (MUTED, row.raw_effect)):
            ends = [(end - zero) / (gain - zero) * 0.07 for end in places(strip, colour)]
            assert ends == pytest.approx([interval.low, interval.high], abs=0.005)


def test_each_figure_comes_as_a_pdf_that_stands_alone(study):
    store = Store(str(study.store))
    drawings = gather_page(store, store.find(study.result.run)).drawings()
    written = {path.name: path.read_bytes() for path in study.report.figures}
    assert set(written) == {"results.pdf", "timeline.pdf", "leaf_2_cross_entropy.pdf"}
    assert not any(b"/Type3" in content for content in written.values())
    figure = drawings["figures/results.pdf"]()
    with warnings.catch_warnings(action="error", category=UserWarning):  # of a missing letter
        assert pdf(figure) == written["results.pdf"]
    (axes,) = figure.axes
    names = {text.get_position()[1] // 1: text.get_text() for text in axes.texts[::-1]}
    dots = {line.get_ydata()[0] // 1: line for line in axes.lines if line.get_color() == BLUE}
    top_down = sorted(dots, reverse=True)
    assert [(names[line], dots[line].get_xdata()[0]) for line in top_down] == [
        (ARM, row.effect.mean) for row in study.result.rows
    ]
    assert "hold after correction" in " ".join(axes.get_xlabel().split())


def test_figures_have_names_and_share_no_id(study):
    pictures = [each for _, each in study.page.elements if each.get("role") == "img"]
    assert len(pictures) > 6
    assert all(each.get("title") or each.get("aria-label") for each in pictures)
    ids = [each["id"] for _, each in study.page.elements if "id" in each]
    assert len(ids) == len(set(ids))
    assert re.search(r"turn \d+, \w+ \d+: moved the robber", study.page.text)


def test_the_page_says_what_an_arm_does_whatever_its_name(study):
    ((name, does, settings),) = pd.read_csv(study.folder / "t" / "arms.csv").to_numpy()
    assert (name, settings) == (f"'{ARM}", "switches: leader")
    assert does.startswith("Rob the leader") and does in study.page.text


def test_the_report_is_a_run_that_holds_the_page_and_is_reused(study):
    again = ntuple.write_report(study.result.run, store=study.store)
    assert (again.run, again.reused) == (study.report.run, True)
    assert study.store in again.path.parents
    assert again.path.read_bytes() == study.report.path.read_bytes()
    own, *behind = ntuple.lineage(again.run, store=study.store).runs
    assert own.inputs == {study.result.run: "reported"}
    assert [row.run in study.page.text for row in behind] == [True] * 3


def test_the_lanes_name_who_sat_where_and_outlive_the_leaf_file(study):
    store, leaf = Store(str(study.store)), study.folder / LEAF
    run = store.find(study.result.rows[1].runs[0])
    hidden = leaf.rename(leaf.with_name("away"))
    try:
        page = gather_page(store, run)
    finally:
        hidden.rename(leaf)
    assert "no win chances" not in page.files()["report.html"].decode()
    example, lanes = store.result(run)["example"], page.game.figure.lanes
    games = pd.read_parquet(store.artifacts(run).path("games.parquet"))
    row = games.set_index(["seed", "half", "rotation"]).loc[tuple(example.values())[:3]]
    slots = {"A": ["the arm", "the control"], "B": ["the control", "the arm"]}[example["half"]]
    (winner,) = (lane.player for lane in lanes if lane.won)
    assert winner == [*slots, "eta", "fast"][int(row["winner_slot"])]


def test_a_file_is_replaced_only_on_request(study, cli, tmp_path):
    keys = ("report", f"run={study.result.run}", f"store={study.store}")
    (tmp_path / "mine.csv").write_text("precious")
    assert "overwrite=true" in cli.refused(*keys, "out=mine.csv", "tables=t")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]
    assert cli.json(*keys, "out=mine.csv", "overwrite=true")["path"] == str(tmp_path / "mine.csv")
    assert len(pd.read_csv("mine.csv")) == 2
    assert ".html" in cli.refused(*keys, "out=a.png")
    assert Path(cli.json(*keys, "out=a.pdf")["path"]).read_bytes().startswith(b"%PDF")
    assert "toprule" in Path(cli.json(*keys, "out=a.tex")["path"]).read_text("utf-8")
    assert "no report" in cli.refused("report", f"run={study.report.run}", keys[2])


def test_a_pipelines_page_has_its_training_and_every_run(smoke):
    store = Store(str(smoke.store))
    page = gather_page(store, store.find(smoke.run))
    trainings = [store.result(run) for run in store.of_stage("train")]
    strength, loss = page.leaves[0].curves
    assert [point[1] for point in loss.points] == [each["cross_entropy"] for each in trainings]
    assert strength.points[-1][1:] == tuple(trainings[-1]["win_rate_vs_hand"].values())
    html = page.files()["report.html"].decode()
    assert all(run.id in html for run in store.runs())
    assert f"Its leaf is {smoke.leaf[:8]}, and the control&#39;s is hand." in html
    first = gather_page(store, store.of_stage("train")[0]).leaves[0].curves[0]
    assert first.x_label == "Shards learned"
    assert first.points[-1][1] == trainings[0]["win_rate_vs_hand"]["mean"]


def test_players_without_a_leaf_have_a_page_too(store):
    keys = {"player": "fast", "control_player": "eta", "seeds": "0", "luck": False}
    run = ntuple.evaluate(**keys, store=store, **QUICK).run
    page = Page(ntuple.write_report(run, store=store).path.read_text("utf-8"))
    assert "Its player is fast, and the control's is eta." in page.text
    assert "the arm plays without a leaf" in page.text
    assert "None" not in page.text


def test_a_leafs_card_has_its_layout_and_evaluations(smoke):
    store = Store(str(smoke.store))
    leaf = ntuple.load_leaf(smoke.leaf, store=smoke.store)
    card = card_of(store, store.find(smoke.leaf), leaf, "mine.safetensors")
    assert all(f"[{', '.join(names)}]" in " ".join(card.split()) for names in leaf.layout.tuples)
    for run in store.of_stage("evaluate"):
        (line,) = (line for line in card.splitlines() if run.id in line)
        assert f"{store.result(run)['effect']['mean']:+z.3f}" in line


def test_a_leaf_file_brings_its_curve_and_ancestry_to_another_store(smoke, store, tmp_path):
    source, file = Store(str(smoke.store)), tmp_path / "leaf.safetensors"
    ntuple.export(smoke.run, file, store=smoke.store)
    run = ntuple.evaluate(leaf=file, seeds="0", luck=False, store=store, **QUICK).run
    page = gather_page(Store(str(store)), Store(str(store)).find(run))
    assert page.leaves[0].curves == gather_page(source, source.find(smoke.leaf)).leaves[0].curves
    html = page.files()["report.html"].decode()
    assert len(page.leaves[0].curves) == 2
    assert "No luck was subtracted" in html
    assert all(each in html for each in (smoke.leaf, *smoke.data))
