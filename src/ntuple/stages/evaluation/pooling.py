"""Evaluations pooled by seed, and the reasons not to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

from ntuple.arena.seeds import format_seeds, parse_seeds, shared_seeds
from ntuple.errors import UserError
from ntuple.stages.evaluation.evaluate import EvaluateResult, load_evaluation
from ntuple.stages.evaluation.stored import todays_setup
from ntuple.stages.framework.plan import Finished
from ntuple.stages.framework.session import Session
from ntuple.statistics.estimates import Estimates, effects, estimate
from ntuple.statistics.samples import Samples
from ntuple.store.record import Run, Tag


@dataclass(frozen=True)
class Pooled(Estimates):
    runs: list[str]
    arm: str
    lineup: str
    label: str
    seeds: str  # the ranges, with commas between them
    cost_ratio: float | None
    time_ratio: float | None


@dataclass(frozen=True)
class Pool:
    """Evaluations that are samples of one effect. Every seed weighs the same."""

    runs: Sequence[Run]
    parts: Sequence[EvaluateResult]  # their results

    @cached_property
    def effects(self) -> Samples:
        return effects(self._games, _open_ended(self.parts[0]))

    def figures(self) -> Pooled:
        parts, first = self.parts, self.parts[0]
        identical = first.setup["arm"] == first.setup["control"]
        return Pooled(
            **vars(estimate(self._games, identical, _open_ended(first))),
            runs=[part.run for part in parts],
            arm=first.arm,
            lineup=first.lineup,
            label=first.label,
            seeds=",".join(part.seeds for part in parts),
            cost_ratio=_mean([part.cost_ratio for part in parts]),
            time_ratio=_mean([part.time_ratio for part in parts]),
        )

    @cached_property
    def _games(self) -> pd.DataFrame:
        return pd.concat([part.games_frame() for part in self.parts], ignore_index=True)


def pool(session: Session, runs: Sequence[Run]) -> Pool:
    """The runs must have finished."""
    for run in runs:
        if run.stage != "evaluate":
            raise UserError(f"Cannot pool run {run.id}: it is a `{run.stage}` run, no evaluation.")
    parts = [load_evaluation(Finished(session.store, run)) for run in runs]
    alike = parts
    if not all(same_code(runs[0], run) for run in runs):
        alike = [_as_of_today(session, run, part) for run, part in zip(runs, parts, strict=True)]
    for part, other in combinations(alike, 2):
        if reason := _obstacle(part, other):
            raise UserError(f"Cannot pool runs {part.run} and {other.run}: {reason}.")
    return Pool(runs, parts)


def stale_seeds(run: Run, evaluations: Sequence[Run]) -> str | None:
    """A warning, if an earlier evaluation outside its study played this arm on any of its seeds."""
    for earlier in evaluations:
        siblings = run.parent is not None and earlier.parent == run.parent
        same_arm = earlier.tags[Tag.ARM] == run.tags[Tag.ARM]
        if not same_arm or siblings or earlier.started_ms >= run.started_ms:
            continue
        if shared := _overlap(earlier.tags[Tag.SEEDS], run.tags[Tag.SEEDS]):
            return (
                f"Run {run.id} is no fresh confirmation of {run.tags[Tag.ARM]}: "
                f"seeds {shared} were already used for it in run {earlier.id}."
            )
    return None


def _mean(ratios: Sequence[float | None]) -> float | None:
    return None if None in ratios else float(np.mean(np.array(ratios)))


def same_code(first: Run, second: Run) -> bool:
    """In format 1, the versions saw only some of the code, so the commit must agree too."""
    return first.versions == second.versions and (first.format != 1 or first.code == second.code)


def _as_of_today(session: Session, run: Run, part: EvaluateResult) -> EvaluateResult:
    try:
        return replace(part, setup=todays_setup(session, run))
    except UserError as error:
        raise UserError(f"Cannot pool run {run.id} with runs of other code. {error}") from error


def _obstacle(first: EvaluateResult, second: EvaluateResult) -> str | None:
    for key, checksum in first.setup.items():
        if checksum != second.setup[key]:
            return f"they differ in the {key}"
    if shared := _overlap(first.seeds, second.seeds):
        return f"seeds {shared} would count twice"
    if _open_ended(first) or _open_ended(second):
        return "a run that played until decided chose its own length, which biases a pooled mean"
    return None


def _open_ended(result: EvaluateResult) -> bool:
    return bool(result.until_decided or result.sprt)


def _overlap(first: str, second: str) -> str | None:
    shared = shared_seeds(parse_seeds(first), parse_seeds(second))
    return format_seeds(shared) if shared else None
