"""What a study finds: its rows, and how they differ between arms and between leaves."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import combinations
from typing import Any, NamedTuple

from ntuple.stages.evaluation.contrasts import Contrast, corrected_gaps
from ntuple.stages.evaluation.pooling import Pool, Pooled
from ntuple.stages.study.protocol import Protocol
from ntuple.stages.study.verdicts import Cell, Finding, Verdict, judge
from ntuple.statistics.intervals import Interval
from ntuple.statistics.samples import Gap


@dataclass(frozen=True)
class StudyRow(Pooled):
    leaf: str
    verdict: Verdict
    p_holm: float  # for the whole study, or under an uncorrected rule for this lineup and leaf
    nominal: bool  # it pools the data that triggered its extension


@dataclass(frozen=True)
class Agreement:
    arm: str
    lineup: str
    verdicts: dict[str, Verdict]  # by leaf; a leaf under which the arm was not played is absent
    holds: bool  # every leaf gives the same one


@dataclass(frozen=True)
class Difference:
    arm: str
    lineup: str
    leaf: str
    other_leaf: str
    difference: Interval  # the effect under `leaf`, less that under the other
    p_holm: float  # corrected for all the study's differences


@dataclass(frozen=True)
class StudyContrast(Contrast):
    leaf: str
    nominal: bool  # as either arm's row is


class Measured(NamedTuple):
    pool: Pool
    control: str  # a checksum, since an arm may have a control of its own
    nominal: bool


def findings(protocol: Protocol, cells: Mapping[Cell, Measured]) -> dict[str, Any]:
    """As JSON, by their fields in a study's result."""
    rows = _rows(protocol, cells)

    def gaps(pairs: Sequence[tuple[Cell, Cell]]) -> Iterator[tuple[Cell, Cell, Gap, Any]]:
        pools = [(cells[one].pool, cells[other].pool) for one, other in pairs]
        for pair, found in zip(pairs, corrected_gaps(pools, protocol.lengths**2), strict=True):
            yield *pair, *found

    of_an_arm = _groups(cells, lambda cell: (cell.arm, cell.lineup))
    of_a_table = _groups(cells, lambda cell: (cell.leaf, cell.lineup, cells[cell].control))
    leaves = len({cell.leaf for cell in cells})
    tables: dict[str, list[Any]] = {
        "rows": list(rows.values()),
        "agreement": [
            _agreement([rows[cell] for cell in own], leaves) for own in of_an_arm if leaves > 1
        ],
        "differences": [
            Difference(one.arm, one.lineup, one.leaf, other.leaf, gap.interval, p_holm)
            for one, other, gap, p_holm in gaps([pair[::-1] for pair in _pairs(of_an_arm)])
        ],
        "contrasts": [
            StudyContrast(
                *(one.arm, other.arm, one.lineup, gap.interval, gap.shared_seeds, p_holm),
                leaf=one.leaf,
                nominal=cells[one].nominal or cells[other].nominal,
            )
            for one, other, gap, p_holm in gaps(_pairs(of_a_table))
        ],
    }
    found = {key: [asdict(row) for row in table] for key, table in tables.items()}
    return {"corrected": protocol.adoption.corrected, **found}


def _rows(protocol: Protocol, cells: Mapping[Cell, Measured]) -> dict[Cell, StudyRow]:
    pooled = {cell: each.pool.figures() for cell, each in cells.items()}
    found = {}
    for cell, each in pooled.items():
        assert each.p_value is not None  # a study's evaluations have fixed seeds
        found[cell] = Finding(each.effect, each.p_value, each.cost_ratio)
    return {
        cell: StudyRow(
            **vars(replace(pooled[cell], lineup=cell.lineup)),
            **judgement._asdict(),
            leaf=cell.leaf,
            nominal=cells[cell].nominal,
        )
        for cell, judgement in judge(protocol, found).items()
    }


def _agreement(rows: Sequence[StudyRow], leaves: int) -> Agreement:
    verdicts = {row.leaf: row.verdict for row in rows}
    holds = len(verdicts) == leaves and len(set(verdicts.values())) == 1
    return Agreement(rows[0].arm, rows[0].lineup, verdicts, holds)


def _groups(cells: Mapping[Cell, Measured], key: Callable[[Cell], Hashable]) -> list[list[Cell]]:
    groups = defaultdict(list)
    for cell in cells:
        groups[key(cell)].append(cell)
    return list(groups.values())


def _pairs(groups: Sequence[Sequence[Cell]]) -> list[tuple[Cell, Cell]]:
    return [pair for group in groups for pair in combinations(group, 2)]
