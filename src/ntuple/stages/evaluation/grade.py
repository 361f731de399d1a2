"""Score leaves on the decisions of a review."""

from dataclasses import asdict, dataclass
from itertools import combinations
from typing import Annotated, Any

import pandas as pd
from pydantic import Field

from ntuple.analysis.review.endings import read_endings
from ntuple.analysis.review.grading import ValuedGame, gains_of, picks_of, value_choices
from ntuple.analysis.review.table import GROUPS, loss_of
from ntuple.configs.schema import Config, Reference, parse
from ntuple.errors import UserError
from ntuple.game.rules import Rules
from ntuple.leaves.interface import Leaf
from ntuple.report.review import show_grades
from ntuple.sources.leaves import find_leaf
from ntuple.stages.evaluation.review import DECISIONS_FILE, endings_file
from ntuple.stages.framework.command import Command, from_json
from ntuple.stages.framework.job import Job
from ntuple.stages.framework.lifecycle import run_stage
from ntuple.stages.framework.plan import Plan, StageResult
from ntuple.stages.framework.session import Session
from ntuple.statistics.intervals import Interval
from ntuple.store.active import flatten
from ntuple.store.artifacts import Artifacts
from ntuple.store.tables import REVIEW

_MAX_LEAVES = 64


class GradeConfig(Config):
    review: Reference
    # A run stores each leaf as it was given, with the reference that finds it again.
    leaves: Annotated[list[Reference] | dict[str, Reference], Field(max_length=_MAX_LEAVES)]


@dataclass(frozen=True)
class KindGrade:
    kind: str
    loss: Interval


@dataclass(frozen=True)
class GradeRow:
    leaf: str  # as it was given
    loss: Interval  # against the choices that the rollouts prefer, in wins for a seat's game
    behind: Interval  # its loss less that of the first row
    kinds: list[KindGrade]


@dataclass(frozen=True)
class GradeContrast:
    first: str  # the better of the two
    second: str
    difference: Interval  # the second's loss less the first's
    differing: int  # decisions in which they choose otherwise


@dataclass(frozen=True)
class GradeResult(StageResult):
    review: str  # its UUID
    judge: str
    decisions: int
    rows: list[GradeRow]  # the best first
    contrasts: list[GradeContrast]

    def frame(self) -> pd.DataFrame:
        """One row for each leaf."""
        rows = pd.DataFrame([flatten(asdict(row)) for row in self.rows])
        return rows.drop(columns="kinds", errors="ignore")


def grade(config: GradeConfig, session: Session) -> GradeResult:
    store = session.store
    run = store.finished(config.review)
    if run.stage != "review":
        raise UserError(
            f"Run {run.id} is a `{run.stage}` run, and grade takes a `review` run. "
            "`ntuple review data=RUN` makes one from stored games."
        )
    reviewed = store.result(run)
    rules = parse(Rules, reviewed["rules"])
    given = config.leaves if isinstance(config.leaves, dict) else {n: n for n in config.leaves}
    if not given or len(given) < len(config.leaves):
        raise UserError("Name each leaf once, as in leaves=[default,neural].")
    sources = {name: find_leaf(store, reference, rules) for name, reference in given.items()}

    def work(job: Job) -> dict[str, Any]:
        leaves = [source.leaf for source in sources.values()]
        choices = _valued_choices(job, store.artifacts(run), rules, leaves)
        picks = {name: picks_of(choices, choices[index]) for index, name in enumerate(sources)}
        result = _grades(choices, picks, reviewed["seat_games"])
        for place, row in enumerate(result["rows"], 1):
            job.run.log_metrics(flatten({"loss": row["loss"]}), place)
        return {"review": run.id, "judge": reviewed["judge"], **result}

    references = {name: source.reference for name, source in sources.items()}
    pinned = GradeConfig(review=run.id, leaves=references)
    plan = Plan("grade", f"grade on the {run.name}", pinned, {"leaves": "leaf"})
    return run_stage(session, plan, work).result(GradeResult)


def _valued_choices(job: Job, review: Artifacts, rules: Rules, leaves: list[Leaf]) -> pd.DataFrame:
    """The review's table, with each leaf's values in a column named by its index."""
    table = REVIEW.read(review.path(DECISIONS_FILE))
    if table.empty:
        raise UserError("That review found no decisions to grade a leaf on.")
    positions = dict(zip(table["game"], table["position"], strict=True))
    games = (
        ValuedGame(number, rules, position, read_endings(review.path(endings_file(number))))
        for number, position in positions.items()
    )
    valued = []
    with job.session.progress.task(job.name, len(positions), "games", 0) as advance:
        for part in job.session.executor.map(value_choices, leaves, games):
            valued.append(part)
            advance(1)
    return table.merge(pd.concat(valued), on=["game", "move", "option"])


def _grades(choices: pd.DataFrame, picks: dict[str, pd.Series], seat_games: int) -> dict[str, Any]:
    def interval(gains: pd.DataFrame) -> dict[str, float]:
        return asdict(loss_of(gains, seat_games))

    def contrast(first: str, second: str) -> dict[str, Any]:
        shift = picks[first] - picks[second]
        difference = interval(gains_of(choices, shift))
        differing = choices["decision"][shift != 0].nunique()
        return {"first": first, "second": second, "difference": difference, "differing": differing}

    missed = {name: gains_of(choices, choices["preferred"] - own) for name, own in picks.items()}
    order = sorted(picks, key=lambda name: missed[name]["gain"].sum())
    rows = [
        {
            "leaf": name,
            "loss": interval(missed[name]),
            "behind": contrast(order[0], name)["difference"],
            "kinds": [
                {"kind": kind, "loss": interval(missed[name][missed[name]["kind"] == kind])}
                for kind in GROUPS["kind"]
            ],
        }
        for name in order
    ]
    contrasts = [contrast(*pair) for pair in combinations(order, 2)]
    return {"decisions": choices["decision"].nunique(), "rows": rows, "contrasts": contrasts}


COMMAND = Command(GradeConfig, grade, from_json(show_grades))
