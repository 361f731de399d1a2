"""The manual is true: its commands run, its links lead somewhere, and its reference is today's."""

import re
import runpy
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
GENERATED = sorted((ROOT / "docs" / "reference").iterdir())
# Each command is run as written, but for its sizes.
SMALLER = {
    r"^scripts/run$": "scripts/run preset=quick",
    r"^scripts/run": "ntuple run",
    r"preset=quick": "preset=smoke",
    r"games=\d+": "games=20",
    r"(seeds(?:=|: ))(\d+)-\d+": lambda found: f"{found[1]}{found[2]}-{int(found[2]) + 1}",
    r"budget=\w+": "rounds=1 games=20 gate.seeds=2 final_seeds=2",
    r"^(ntuple review \S+) games=20": r"\1 games=1 rollouts=2 checks=2 horizon=2",
    r"^ntuple train": "ntuple train curve.games=4",
}
# These install the project, and run the tests: .ci/run does both.
ELSEWHERE = ("scripts/test", "source .venv/bin/activate")


def smaller(text):
    for size, small in SMALLER.items():
        text = re.sub(size, small, text)
    return text


def follow(page, cli):
    """Save the page's files and run its commands. Returns the results of each kind of command."""
    blocks = re.findall(r"```(\w+)\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    runs, results = {}, {}
    for kind, block in blocks:
        if named := re.match(r"# (\S+\.(?:yaml|py))\n", block):
            Path(named[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(named[1]).write_text(smaller(block), encoding="utf-8")
        for line in block.splitlines() if kind == "sh" else ():
            command, _, mark = map(str.strip, line.partition("#"))
            if command not in ELSEWHERE:
                command = re.sub("[A-Z]{4,}", lambda name: runs[name[0]][:8], smaller(command))
                program, name, *keys = shlex.split(command)
                assert program == "ntuple"
                result = cli.json(name, *keys)
                runs[mark] = result.get("run")
                results.setdefault(name, []).append(result)
    return results


@pytest.fixture(autouse=True)
def _empty_store(new_store, tmp_path, monkeypatch):
    new_store(tmp_path / "mlruns")
    monkeypatch.setattr("ntuple.store.old_caches.cache_root", lambda: None)


def test_the_readme(cli):
    assert follow("README.md", cli)["run"][0]["comparisons"]


def test_the_guide_to_training(cli):
    results = follow("docs/guides/train.md", cli)
    without, with_feature = results["train"]
    assert with_feature["weights"] > without["weights"]
    assert len(results["grade"][0]["rows"]) == 3
    assert len(results["ladder"][0]["rows"]) == 4
    assert Path("best.safetensors").exists()


def test_the_guide_to_comparing(cli):
    results = follow("docs/guides/compare.md", cli)
    assert results["explain"][0]["departures"] == results["evaluate"][1]["changed_games"] > 0
    assert len(results["study"][0]["rows"]) == 4
    assert Path("study.html").exists()


def test_the_guide_to_tracing(cli):
    results = follow("docs/guides/trace.md", cli)
    assert len(results["runs"][0]["runs"]) == len(results["lineage"][0]["runs"]) == 3
    assert [result["identical"] for result in results["reproduce"]] == [True] * 3


def test_the_examples_can_be_followed_in_one_folder():
    """No page saves another's file, or takes its alias."""
    saved = r"```\w+\n(?:#|//) (\S+)\n"
    written = r"^ *ntuple .* (?:out|into|alias)=(\S+)"
    names = [
        "".join(name)
        for page in PAGES
        for name in set(re.findall(f"{saved}|{written}", page.read_text("utf-8"), re.MULTILINE))
    ]
    assert {"room.py", "best", "best.safetensors"} <= set(names)
    assert [name for name in names if names.count(name) > 1] == []


def test_the_reference_is_current():
    pages = runpy.run_path(ROOT / "scripts" / "make_reference.py")["pages"]()
    assert sorted(pages) == GENERATED
    for page, text in pages.items():
        assert page.read_text("utf-8") == text, "Run scripts/make_reference.py."


def test_the_manual_is_short():
    written = set(PAGES) - set(GENERATED)
    assert sum(len(page.read_text("utf-8").split()) for page in written) < 25_000


def test_the_pages_that_the_code_names_exist():
    files = [*ROOT.glob("conf/**/*.yaml"), *ROOT.glob("s[rc]*/**/*.py"), ROOT / "pyproject.toml"]
    texts = (file.read_text("utf-8") for file in files)
    named = {ROOT / name for text in texts for name in re.findall(r"docs/[\w/-]+\.md", text)}
    assert named and named <= set(PAGES)


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose(target), re.MULTILINE)
            anchors = {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}
            assert anchor in anchors, f"{file}#{anchor}"
