"""From the effects of a whole study to its verdicts."""

from collections import defaultdict
from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from ntuple.stages.study.protocol import Adoption, Protocol
from ntuple.statistics.intervals import CONFIDENCE, Interval, holm


class Verdict(StrEnum):
    ADOPT = "adopt"
    HARMFUL = "harmful"
    RULED_OUT = "ruled out"
    INCONCLUSIVE = "inconclusive"


class Cell(NamedTuple):
    leaf: str
    arm: str
    lineup: str


class Finding(NamedTuple):
    effect: Interval
    p_value: float
    cost_ratio: float | None


class Judgement(NamedTuple):
    verdict: Verdict
    p_holm: float


def judge(protocol: Protocol, found: Mapping[Cell, Finding]) -> dict[Cell, Judgement]:
    """`found` has every arm that was played, in every lineup."""
    rule = protocol.adoption
    p_holm = _for_the_study(protocol, found) if rule.corrected else _for_each_lineup(found)
    signs = {
        cell: _sign(each.effect) if not rule.corrected or p_holm[cell] < 1 - CONFIDENCE else 0
        for cell, each in found.items()
    }

    def verdict(cell: Cell) -> Verdict:
        everywhere = [cell._replace(lineup=lineup) for lineup in protocol.lineups]
        if all(signs[each] > 0 and _is_worth_it(rule, found[each]) for each in everywhere):
            return Verdict.ADOPT
        if signs[cell] < 0:
            return Verdict.HARMFUL
        return Verdict.RULED_OUT if found[cell].effect.high < rule.gain else Verdict.INCONCLUSIVE

    return {cell: Judgement(verdict(cell), p_holm[cell]) for cell in found}


def _sign(effect: Interval) -> int:
    return (effect.low > 0) - (effect.high < 0)


def _is_worth_it(rule: Adoption, finding: Finding) -> bool:
    return finding.effect.mean >= rule.gain and (finding.cost_ratio or 0) <= rule.cost


def _for_the_study(protocol: Protocol, found: Mapping[Cell, Finding]) -> dict[Cell, float]:
    """Holm's rule holds however the tests depend on each other, if their number is fixed.

    So a combination counts whether it was played or not. And an arm may end at any of the
    protocol's lengths, with a chance of a false finding at each.
    """
    leaves = len({cell.leaf for cell in found})
    tests = leaves * len(protocol.lineups) * len(protocol.candidates())
    p_values = [protocol.lengths * each.p_value for each in found.values()]
    return dict(zip(found, holm(p_values + [1.0] * (tests - len(found))), strict=False))


def _for_each_lineup(found: Mapping[Cell, Finding]) -> dict[Cell, float]:
    families: dict[tuple[str, str], dict[Cell, float]] = defaultdict(dict)
    for cell, each in found.items():
        families[cell.leaf, cell.lineup][cell] = each.p_value
    return {
        cell: p_holm
        for family in families.values()
        for cell, p_holm in zip(family, holm(list(family.values())), strict=True)
    }
