"""Arm against arm: the difference between two effects against one control."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import combinations

from ntuple.errors import UserError
from ntuple.stages.evaluation.comparison import BASELINE_SETUP
from ntuple.stages.evaluation.pooling import Pool, same_code
from ntuple.stages.evaluation.stored import todays_setup
from ntuple.stages.framework.session import Session
from ntuple.statistics.intervals import Interval, holm
from ntuple.statistics.samples import Gap, gap


@dataclass(frozen=True)
class Contrast:
    first: str  # an arm
    second: str
    lineup: str
    effect: Interval  # the first's, less the second's
    shared_seeds: int
    p_holm: float | None  # corrected for all the contrasts; None if either arm was open-ended


@dataclass(frozen=True)
class RunContrast(Contrast):
    first_runs: list[str]
    second_runs: list[str]


def corrected_gaps(
    pairs: Sequence[tuple[Pool, Pool]], chances: int = 1
) -> list[tuple[Gap, float | None]]:
    """Each with Holm's p. A pair could have ended on so many different sets of seeds."""
    gaps = [gap(first.effects, second.effects) for first, second in pairs]
    p_values = holm([1.0 if each.p_value is None else chances * each.p_value for each in gaps])
    return [
        (each, None if each.p_value is None else p_holm)
        for each, p_holm in zip(gaps, p_values, strict=True)
    ]


def contrasts(session: Session, pools: Sequence[Pool]) -> tuple[list[RunContrast], list[str]]:
    """Of each two arms that met one control, and a warning for each reason why others have none."""
    pairs, refusals, todays = [], dict[str, str](), cache(partial(_todays_setup, session))
    for first, second in combinations(pools, 2):
        ours, theirs = first.parts[0], second.parts[0]
        setups = ours.setup, theirs.setup
        if not same_code(first.runs[0], second.runs[0]):
            setups = todays(ours.run), todays(theirs.run)
        reason = _obstacle(*setups)
        if reason and ours.label != theirs.label:  # of one arm's runs, pooling has told
            refusal = f"Runs {ours.run} and {theirs.run} have no contrast: {reason}."
            refusals.setdefault(reason, refusal)
        if not reason and any(setups[0][key] != setups[1][key] for key in ("arm", "leaf")):
            pairs.append((first, second))
    labels = [each.parts[0].label for each in pools]

    def name(pool: Pool) -> str:
        label = pool.parts[0].label
        return label if labels.count(label) == 1 else f"{label} ({pool.runs[0].id[:8]})"

    found = [
        RunContrast(
            *(name(first), name(second), first.parts[0].lineup),
            *(each.interval, each.shared_seeds, p_holm),
            first_runs=[run.id for run in first.runs],
            second_runs=[run.id for run in second.runs],
        )
        for (first, second), (each, p_holm) in zip(pairs, corrected_gaps(pairs), strict=True)
    ]
    return found, list(refusals.values())


def _todays_setup(session: Session, run: str) -> dict[str, str]:
    """Empty if today's code does not play the run's games."""
    try:
        return todays_setup(session, session.store.finished(run))
    except UserError:
        return {}


def _obstacle(ours: Mapping[str, str], theirs: Mapping[str, str]) -> str | None:
    if not (ours and theirs):
        return "other code made each, and today's does not repeat the games of both"
    differing = [key for key in BASELINE_SETUP if ours[key] != theirs[key]]
    return f"they differ in the {differing[0]}" if differing else None
