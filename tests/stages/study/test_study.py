import hashlib
from dataclasses import replace

import pytest

import ntuple
from ntuple import UserError
from ntuple.configs.composition import compose
from ntuple.configs.schema import parse
from ntuple.defaults import CONFIG_FOLDER
from ntuple.stages.evaluation.pooling import Pool
from ntuple.stages.study.protocol import Extension, Protocol
from ntuple.statistics.intervals import Interval
from ntuple.store.store import Store

PROTOCOL = """
defaults:
  - /arm@arms: [leader, need]
  - /lineup@lineups.builders: builders
  - _self_
name: tiny
stages:
  - {name: first, seeds: 0-1}
  - {name: second, seeds: 10-11, confirms: true}
adoption: {gain: 0.03, cost: 1.25}
"""


@pytest.fixture
def study(store, tmp_path):
    def run(text=PROTOCOL, **keys):
        (tmp_path / "protocol").mkdir(exist_ok=True)
        (tmp_path / "protocol" / "tiny.yaml").write_text(text)
        quick = {"depth": 1, "rules": {"trading": False}, "quiet": True}
        return ntuple.study("tiny", config_dir=tmp_path, store=store, **quick, **keys)

    return run


@pytest.mark.parametrize("path", sorted((CONFIG_FOLDER / "protocol").glob("*.yaml")))
def test_every_shipped_protocol_is_sound(path):
    protocol = parse(Protocol, compose("study", [f"protocol={path.stem}"])["protocol"])
    protocol.check()
    assert protocol.name == path.stem
    assert protocol.adoption.corrected == (path.stem != "published")


def test_the_extension_rule_on_the_published_figures():
    rule = Extension(lineup="builders", reach=0.03, seeds="0")
    effects = [(0.007, -0.035, 0.049), (0.016, -0.008, 0.041), (-0.005, -0.02, 0.01)]
    assert [rule.takes(Interval(*effect)) for effect in effects] == [False, True, False]


def test_only_arms_that_look_promising_are_extended(study, monkeypatch):
    """The evaluations are real, and the effects that the rules see are set here."""
    figures = {
        "leader": (Interval(0.02, -0.02, 0.06), 0.01),  # positive, and within reach
        "need": (Interval(0.02, -0.04, 0.08), 0.04),  # out of reach
        "threat": (Interval(-0.001, -0.02, 0.02), 0.03),  # within reach, but negative
    }

    def pooled(pool, measured=Pool.figures):
        found = measured(pool)
        effect, p_value = figures[found.arm]
        return replace(found, effect=effect, p_value=p_value)

    monkeypatch.setattr(Pool, "figures", pooled)
    later = "extension: {lineup: builders, reach: 0.03, seeds: 20-21}\ncombination: {seeds: 30-31}"
    rows = study(PROTOCOL.replace("leader, need", "leader, need, threat") + later).rows
    assert [(row.arm, row.seeds, row.nominal) for row in rows] == [
        ("leader", "0-1,10-11,20-21", True),
        ("need", "0-1,10-11", False),
        ("threat", "0-1,10-11", False),
    ]
    # By hand, for two lengths and a combination: 4 * 0.02; 2 * 0.08, raised to 3 * 0.06; and that.
    assert [row.p_holm for row in rows] == pytest.approx([0.08, 0.18, 0.18])


def test_a_study_extends_combines_and_pools(study, store, monkeypatch):
    monkeypatch.setattr(Extension, "takes", lambda rule, effect: True)
    later = "extension: {lineup: builders, reach: 1, seeds: 20-21}\ncombination: {seeds: 30-31}"
    result = study(PROTOCOL + later)
    assert [(row.arm, row.seeds, row.nominal) for row in result.rows] == [
        ("leader", "0-1,10-11,20-21", True),
        ("need", "0-1,10-11,20-21", True),
        ("leader+need", "30-31", False),
    ]
    assert [(e.first, e.second, e.shared_seeds, e.nominal) for e in result.contrasts] == [
        ("leader", "need", 6, True),
        ("leader", "leader+need", 0, True),
        ("need", "leader+need", 0, True),
    ]
    compared = ntuple.compare([*result.rows[0].runs, *result.rows[1].runs], store=store)
    assert [each.effect for each in compared.contrasts] == [result.contrasts[0].effect]
    assert (
        ntuple.compare(result.rows[1].runs, store=store).pooled[0].effect == result.rows[1].effect
    )
    opened = Store(str(store))
    stored = opened.artifacts(opened.find(result.run)).path("protocol.yaml").read_bytes()
    assert hashlib.sha256(stored).hexdigest() == result.protocol_sha256
    children = [run for run in opened.runs() if run.parent == result.run]
    assert len(children) == 7
    assert sum("baseline" in run.inputs.values() for run in children) == 3
    assert not result.warnings


def test_under_two_leaves_it_says_whether_each_verdict_holds(study, cli, store):
    earlier = ntuple.evaluate(arm="need", seeds="11-12", depth=1, store=store)
    result = study(leaf=["hand", "default"])
    assert len(result.rows) == 4
    for each in result.agreement:
        verdicts = {row.leaf: row.verdict for row in result.rows if row.arm == each.arm}
        assert (each.verdicts, each.holds) == (verdicts, verdicts["hand"] == verdicts["default"])
    effects = {(row.leaf, row.arm): row.effect.mean for row in result.rows}
    assert len(result.differences) == 2
    for each in result.differences:
        expected = effects["default", each.arm] - effects["hand", each.arm]
        assert (each.leaf, each.difference.mean) == ("default", pytest.approx(expected))
    page = ntuple.write_report(result.run, store=store).path.read_text("utf-8")
    assert [each.leaf for each in result.contrasts] == ["hand", "default"]
    for each in result.contrasts:
        expected = effects[each.leaf, each.first] - effects[each.leaf, each.second]
        assert each.effect.mean == pytest.approx(expected)
    assert all(words in page for words in ("Differences between leaves", "Arm against arm"))
    assert result.corrected and "hold after correction" in page
    assert [earlier.run in warning for warning in result.warnings] == [True, True]
    assert "Holds under each" in cli("resume", f"run={result.run}", f"store={store}").out


def test_an_arm_with_a_control_of_its_own_has_no_contrast(study):
    own = "arms: {mine: {switches: [threat], control: {switches: [leader]}}}"
    assert [(e.first, e.second) for e in study(PROTOCOL + own).contrasts] == [("leader", "need")]


def test_a_pilot_sizes_each_arm_and_is_not_pooled(study):
    sized = "seeds: 10-49, size: {pilot: 100-107, half_width: 0.2}"
    result = study(PROTOCOL.replace("seeds: 10-11", sized))
    for row in result.rows:
        assert row.seeds.startswith("0-1,10-")
        assert 8 * 10 <= row.games < 8 * 42


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("10-11", "1-2", "share seeds"),
        ("seeds: 0-1", "seeds: 0-1, lineups: [mirror]", "no lineup 'mirror'"),
        ("[leader, need]", "[leader, race]", "no effect"),
        (
            "name: tiny",
            "name: tiny\narms: {leader+need: {}}\ncombination: {seeds: 40}\n"
            "extension: {lineup: builders, reach: 0, seeds: 30}",
            "a combination would get",
        ),
        ("name: tiny", "name: tiny\nformat: 99", "newer version"),
    ],
)
def test_a_bad_protocol_is_refused_before_any_game(study, store, old, new, reason):
    with pytest.raises(UserError, match=reason):
        study(PROTOCOL.replace(old, new))
    assert not ntuple.runs(store=store).runs


def test_two_leaves_that_one_name_has_stood_for_keep_their_own_rows(study, store):
    leaves = [f"v2@{ntuple.load_leaf(name).sha256[:12]}" for name in ("v1", "v2")]
    result = study(PROTOCOL.replace("[leader, need]", "[need]"), leaf=leaves, search="v2")
    assert [row.leaf for row in result.rows] == leaves
    assert len(result.differences) == 1
    assert "Differences between" in ntuple.write_report(result.run, store=store).path.read_text()
