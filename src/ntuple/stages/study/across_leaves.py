"""Whether what a study finds depends on the leaf."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import pandas as pd

from ntuple.stages.evaluation.evaluate import load_evaluation
from ntuple.stages.evaluation.pooling import Pooled
from ntuple.stages.framework.plan import Finished
from ntuple.stages.study.protocol import Verdict
from ntuple.statistics.estimates import effect_difference
from ntuple.statistics.intervals import Interval, holm
from ntuple.store.store import Store


@dataclass(frozen=True)
class StudyRow(Pooled):
    leaf: str
    verdict: Verdict
    p_holm: float  # corrected for the arms of this lineup and leaf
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


def agreement(rows: Sequence[StudyRow], leaves: int) -> list[Agreement]:
    found = []
    for key, own in _by_arm_and_lineup(rows).items() if leaves > 1 else ():
        verdicts = {row.leaf: row.verdict for row in own}
        holds = len(verdicts) == leaves and len(set(verdicts.values())) == 1
        found.append(Agreement(*key, verdicts, holds))
    return found


def differences(rows: Sequence[StudyRow], store: Store) -> list[Difference]:
    def games(row: StudyRow) -> pd.DataFrame:
        parts = (
            load_evaluation(Finished(store, store.finished(run))).games_frame() for run in row.runs
        )
        return pd.concat(parts, ignore_index=True)

    pairs = [pair for own in _by_arm_and_lineup(rows).values() for pair in combinations(own, 2)]
    means = [effect_difference(games(later), games(earlier)) for earlier, later in pairs]
    corrected = holm([mean.p_value() for mean in means])
    return [
        Difference(later.arm, later.lineup, later.leaf, earlier.leaf, mean.interval(), p_holm)
        for (earlier, later), mean, p_holm in zip(pairs, means, corrected, strict=True)
    ]


def _by_arm_and_lineup(rows: Sequence[StudyRow]) -> dict[tuple[str, str], list[StudyRow]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row.arm, row.lineup].append(row)
    return groups
