import numpy as np
import pytest
from scipy import stats
from simulated_arms import on_seeds, simulated_arms

from ntuple.configs.schema import parse
from ntuple.stages.study.protocol import Protocol
from ntuple.stages.study.verdicts import Cell, Finding, judge
from ntuple.statistics.intervals import Interval

EXTENDS = {
    "extension": {"lineup": "a", "reach": 0.03, "seeds": "128-255"},
    "combination": {"seeds": "256-383"},
}


def protocol_of(arms, lineups, adoption=(), **keys):
    written = {
        "name": "simulated",
        "arms": {f"arm {number}": {} for number in range(arms)},
        "lineups": {name: {"name": name, "others": ["eta", "fast"]} for name in lineups},
        "stages": [{"name": "main", "seeds": "0-127"}],
        "adoption": {"gain": 0.03, "cost": 1.25, **dict(adoption)},
    }
    return parse(Protocol, written | keys)


def finding(mean, half_width, cost=1.0):
    p_value = 2 * stats.norm.sf(1.96 * abs(mean) / half_width)
    return Finding(Interval(mean, mean - half_width, mean + half_width), p_value, cost)


@pytest.mark.parametrize(
    ("first", "second", "as_published", "by_default"),
    [
        ((0.04, 0.02, 1.25), (0.03, 0.02), ["adopt"] * 2, ["adopt"] * 2),
        ((0.04, 0.02, 1.26), (0.03, 0.02), ["inconclusive"] * 2, ["inconclusive"] * 2),
        ((0.04, 0.039), (0.04, 0.039), ["adopt"] * 2, ["inconclusive"] * 2),
        ((0.04, 0.02), (0.015, 0.01), ["inconclusive", "ruled out"], ["inconclusive", "ruled out"]),
        ((-0.02, 0.01), (0.04, 0.05), ["harmful", "inconclusive"], ["harmful", "inconclusive"]),
        ((-0.02, 0.019), (0.04, 0.05), ["harmful", "inconclusive"], ["ruled out", "inconclusive"]),
    ],
)
def test_verdicts_follow_the_rule(first, second, as_published, by_default):
    found = {Cell("v1", "arm 0", "a"): finding(*first), Cell("v1", "arm 0", "b"): finding(*second)}
    for adoption, verdicts in (({"corrected": False}, as_published), ({}, by_default)):
        judged = judge(protocol_of(1, "ab", adoption), found)
        assert [each.verdict for each in judged.values()] == verdicts


@pytest.mark.parametrize(
    ("keys", "times"),
    [
        ({}, 2 * 3 * 2),  # leaves, arms and lineups
        (EXTENDS, 2 * (3 + 1) * 2 * 2),  # with a combination that was not played, and two lengths
        (EXTENDS | {"adoption": {"corrected": False}}, 3),
    ],
)
def test_the_least_p_counts_once_for_each_chance_that_the_study_had(keys, times):
    protocol = protocol_of(3, "ab", **keys)
    cells = [Cell(leaf, arm, at) for leaf in "xy" for arm in protocol.arms for at in "ab"]
    found = dict.fromkeys(cells, finding(0.001, 0.02)) | {cells[4]: finding(-0.04, 0.02)}
    assert judge(protocol, found)[cells[4]].p_holm == pytest.approx(times * found[cells[4]].p_value)


def simulated_study(protocol, generator, effects, leaves):
    """Every leaf and lineup has the same dice."""

    def measured(arm, seeds):
        mean = on_seeds(arm, 0, seeds).mean()
        return Finding(mean.interval(), mean.p_value(), 1.0)

    cells = [Cell(x, arm, at) for x in leaves for at in protocol.lineups for arm in protocol.arms]
    drawn = simulated_arms(generator, effects * (len(cells) // len(effects)), 256)
    arms, rule = dict(zip(cells, drawn, strict=True)), protocol.extension
    found = {cell: measured(arm, 128) for cell, arm in arms.items()}
    extended = [c for c in cells if rule and rule.takes(found[c._replace(lineup="a")].effect)]
    return found | {cell: measured(arms[cell], 256) for cell in extended}


@pytest.mark.parametrize(
    ("lineups", "leaves", "keys", "studies"),
    [
        pytest.param("a", "x", {}, 3000, id="one table"),
        pytest.param("ab", "xy", EXTENDS, 500, id="lineups, leaves and stages"),
    ],
)
def test_twelve_idle_arms_get_a_verdict_at_most_5_times_in_100(lineups, leaves, keys, studies):
    protocols = [protocol_of(12, lineups, rule, **keys) for rule in ({}, {"corrected": False})]
    generator, wrong = np.random.default_rng(0), []
    for _ in range(studies):
        found = simulated_study(protocols[0], generator, [0] * 12, leaves)
        verdicts = ({each.verdict for each in judge(p, found).values()} for p in protocols)
        wrong.append([bool(each & {"adopt", "harmful"}) for each in verdicts])
    by_default, as_published = np.mean(wrong, axis=0)
    print(f"wrong in {by_default:.2%}, and uncorrected in {as_published:.2%}")
    assert by_default <= 0.05
    assert as_published > 0.15


def test_among_idle_arms_a_good_and_a_bad_one_are_still_found():
    protocol, generator = protocol_of(12, "ab"), np.random.default_rng(1)
    for _ in range(20):
        found = simulated_study(protocol, generator, [0.1, -0.1, *[0] * 10], "x")
        verdicts = [each.verdict for each in judge(protocol, found).values()]
        assert verdicts[:2] == verdicts[12:14] == ["adopt", "harmful"]
